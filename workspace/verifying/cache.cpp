#include "workspace/verifying/cache.hpp"

#include <fstream>

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <nlohmann/json.hpp>

#include "prover/smt/solver.hpp"
#include "rewriter/base/digest.hpp"
#include "rewriter/base/files.hpp"

namespace tiezip {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counterexample::Entry, name, value, is_definition)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counterexample, values, sides)

static void to_json(Json& json, const ClaimResult& result) {
  const Finding& finding = result.finding;
  json = {{"line", result.line},        {"name", result.name},  {"kind", result.kind},
          {"verdict", finding.verdict}, {"type", finding.type}, {"reason", finding.reason},
          {"stuck", finding.stuck}};
  if (finding.checked_to) json["checked_to"] = *finding.checked_to;
  if (finding.counterexample) json["counterexample"] = *finding.counterexample;
}

static void from_json(const Json& json, ClaimResult& result) {
  result = {.line = json.at("line"),
            .name = json.at("name"),
            .kind = json.at("kind"),
            .finding = {.verdict = json.at("verdict"),
                        .type = json.at("type"),
                        .reason = json.at("reason"),
                        .stuck = json.at("stuck")},
            .is_cached = true};
  if (json.contains("checked_to")) result.finding.checked_to = json.at("checked_to").get<int>();
  if (json.contains("counterexample"))
    result.finding.counterexample = json.at("counterexample").get<Counterexample>();
}

namespace {

constexpr int kVersion = 1;
constexpr std::size_t kLargestFile = std::size_t{1} << 30;

// The program, or the shared library that a user has linked this code into.
const char* file_of_this_code() {
  Dl_info symbol{};
  link_map* object = nullptr;
  ::dladdr1(&kVersion, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  return object && *object->l_name ? object->l_name : "/proc/self/exe";
}

// Piece by piece, for fresh memory to hold all of it would take most of a cached run's time.
std::string digest_of_program() {
  std::ifstream program(file_of_this_code(), std::ios::binary);
  std::string piece(std::size_t{1} << 16, 0);
  std::string digests;
  while (program.read(piece.data(), std::ssize(piece)).gcount() > 0)
    digests += digest(std::string_view(piece).substr(0, program.gcount()));
  if (!program.eof()) throw std::runtime_error("the program cannot read itself");
  return digest(digests);
}

const std::string& program_identity() {
  static const std::string identity = digest_of_program() + solver_version();
  return identity;
}

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace

// A file has one entry for each level, so that editing it does not make the cache grow.
VerifyCache::VerifyCache(const std::filesystem::path& file, const Spec& spec, int max_level) {
  const std::optional<std::filesystem::path> folder = cache_folder("verify");
  if (!folder) return;
  try {
    key_ = digest(fmt::format("{} {} {}", program_identity(), spec.fingerprint, max_level));
    path_ =
        *folder / fmt::format("{}-{}.json",
                              digest(std::filesystem::absolute(file).lexically_normal().string()), max_level);
    load();
  } catch (const std::runtime_error&) {
    entries_.clear();
  } catch (const Json::exception&) {
    entries_.clear();
  }
}

void VerifyCache::load() {
  if (!std::filesystem::is_regular_file(path_)) return;
  const Json stored = Json::parse(read_file(path_, kLargestFile));
  // The results are kept as text, so that they are checked before they are taken apart.
  const std::string results = stored.at("results");
  if (stored.at("version") == kVersion && stored.at("checksum") == digest(key_ + results))
    Json::parse(results).get_to(entries_);
}

const std::vector<ClaimResult>* VerifyCache::find(const std::string& declaration) const {
  const auto entry = entries_.find(declaration);
  return entry == entries_.end() ? nullptr : &entry->second;
}

void VerifyCache::add(const std::string& declaration, const std::vector<ClaimResult>& results) {
  const auto is_open = [](const ClaimResult& result) {
    return result.finding.is_cut_short || result.finding.verdict == Verdict::Unknown;
  };
  if (path_.empty() || std::ranges::any_of(results, is_open)) return;
  has_changed_ = entries_.try_emplace(declaration, results).second || has_changed_;
}

void VerifyCache::save() const {
  if (!has_changed_) return;
  const std::string results = text_of(entries_);
  try {
    write_file(path_,
               text_of({{"version", kVersion}, {"checksum", digest(key_ + results)}, {"results", results}}));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next run does the work again
  }
}

}  // namespace tiezip
