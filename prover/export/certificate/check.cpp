#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "prover/export/certificate.hpp"
#include "prover/export/certificate/report.hpp"
#include "prover/export/certificate/tables.hpp"
#include "prover/kernel/kernel.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/base/nesting.hpp"

namespace tiezip {
namespace {

using namespace certificate;
using namespace inference;

constexpr std::size_t kMostValues = 4'000'000;
constexpr int kDeepestPremise = 100;

// Replays the theorems in order. Each may cite those before it.
class Replay {
 public:
  Replay(const Json& certificate, Budget& budget) : kernel_(store_, budget), tables_(store_, certificate) {}
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  // A long chain of citations must not be freed by recursion.
  ~Replay() {
    while (!theorems_.empty()) theorems_.pop_back();
  }

  std::string run(const Json& certificate) {
    ShownNames names;
    for (const Json& entry : items_of(certificate.at("theorems"))) {
      const std::string name = names.fresh(entry.at("name").get<std::string>());
      try {
        theorems_.push_back(kernel_.certify(name, each(entry.at("claims"), &Replay::rule),
                                            each(entry.at("proofs"), &Replay::proof)));
      } catch (const Rejected& fault) {
        throw Rejected(fmt::format("in {}, {}", name, fault.what()));
      }
    }
    const std::vector<Theorem> conclusions = each(certificate.at("conclusions"), &Replay::theorem);
    if (conclusions.empty()) throw Rejected("it concludes nothing");
    return report_on(store_, conclusions);
  }

 private:
  template <class Item>
  std::vector<Item> each(const Json& json, Item (Replay::*read)(const Json&)) {
    std::vector<Item> items;
    for (const Json& item : items_of(json)) items.push_back((this->*read)(item));
    return items;
  }

  static std::string text(const Json& json, const char* key) { return json.at(key).get<std::string>(); }
  Term term(const Json& json, const char* key) const { return tables_.term(json.at(key)); }
  Theorem theorem(const Json& place) { return theorems_[number_below(place, theorems_.size())]; }
  std::string variable_name(const Json& json) { return tables_.names.variable(json.get<std::string>()); }

  Rule rule(const Json& json) {
    const Nesting nesting(premise_depth_, kDeepestPremise, "a premise");
    Rule rule{.name = text(json, "name"),
              .variables = tables_.terms(json.at("variables")),
              .premises = each(json.at("premises"), &Replay::rule),
              .left = term(json, "left"),
              .right = term(json, "right")};
    for (const Json& level : items_of(json.at("levels"))) {
      if (rule.binds(Level::of_variable(level_variable_from(level))))
        throw Rejected("a level is bound twice");
      rule.levels.push_back(level_variable_from(level));
    }
    return rule;
  }

  Step step(const Json& json) {
    Step step{.reason = static_cast<Reason>(word_among(json.at("reason"), kReasons)),
              .rule = text(json, "rule"),
              .direction = json.at("backward").get<bool>() ? Direction::Backward : Direction::Forward,
              .from = term(json, "from"),
              .to = term(json, "to")};
    for (const Json& operand : items_of(json.at("position")))
      step.position.push_back(number_below(operand, kMostValues));
    return step;
  }

  Use use(const Json& json) {
    Use use{.fact = text(json, "fact"), .name = text(json, "name")};
    for (const Json& pair : items_of(json.at("terms")))
      use.bindings.terms.emplace_back(tables_.term(pair.at(0)), tables_.term(pair.at(1)));
    for (const Json& pair : items_of(json.at("levels")))
      use.bindings.levels.emplace_back(level_variable_from(pair.at(0)), level_from(pair.at(1)));
    return use;
  }

  Inference inference(const Json& json) {
    const std::string_view by = kInferences[word_among(json.at("by"), kInferences)];
    if (by == "calculate")
      return Calculate{each(json.at("left"), &Replay::step), each(json.at("right"), &Replay::step)};
    if (by == "congruence") return Congruence{};
    if (by == "solver") return Solver{json.at("facts").get<std::vector<std::string>>()};
    if (by == "induction")
      return Induction{level_variable_from(json.at("level")), tables_.terms(json.at("generalised")),
                       text(json, "hypothesis")};
    if (by == "split") {
      return Split{term(json, "variable"),
                   static_cast<Constructor>(word_among(json.at("constructor"), kConstructors)),
                   each(json.at("names"), &Replay::variable_name)};
    }
    if (by == "cases") return Cases{term(json, "condition"), text(json, "name")};
    if (by == "have") return Have{rule(json.at("lemma"))};
    if (by == "use") return use(json);
    if (by == "cite") return Cite{theorem(json.at("theorem"))};
    return Decompose{text(json, "fact")};
  }

  // Takes a proof from the front of `inferences`.
  Proof take_proof(std::span<const Json>& inferences) {
    const Nesting nesting(proof_depth_, limits::kTermDepth, "a proof");
    if (inferences.empty()) throw Rejected("a proof ends too soon");
    const Json& json = inferences.front();
    inferences = inferences.subspan(1);
    Proof proof{inference(json)};
    for (std::size_t count = number_below(json.at("subproofs"), kMostValues); count > 0; --count)
      proof.subproofs.push_back(take_proof(inferences));
    return proof;
  }

  Proof proof(const Json& json) {
    std::span<const Json> inferences = items_of(json);
    Proof proof = take_proof(inferences);
    if (!inferences.empty()) throw Rejected("a proof goes on after its end");
    return proof;
  }

  TermStore store_;
  ProofKernel kernel_;
  Tables tables_;
  std::vector<Theorem> theorems_;
  int premise_depth_ = 0;
  int proof_depth_ = 0;
};

Json parse(std::string_view text) {
  const char* remedy =
      "`tiezip export proof FILE CLAIM --format json` writes a certificate; `tiezip verify` checks a spec";
  const auto starts_value = [](char c) { return c == ',' || c == '[' || c == '{'; };
  if (static_cast<std::size_t>(std::ranges::count_if(text, starts_value)) > kMostValues)
    throw Error(fmt::format("the certificate holds more than the limit of {} values", kMostValues));
  Json json = parse_json(text, "the certificate", remedy);
  if (!json.contains("format") || !json["format"].is_string() || json["format"].get<std::string>() != kFormat)
    throw Error("this JSON is not a certificate", remedy);
  if (json["version"] != kVersion)
    throw Error(fmt::format("the certificate's version is unknown; this tiezip reads version {}", kVersion),
                remedy);
  return json;
}

}  // namespace

std::string check_certificate(std::string_view text, Budget& budget) {
  const Json certificate = parse(text);
  try {
    return Replay(certificate, budget).run(certificate);
  } catch (const Json::exception& fault) {
    throw Rejected("it is malformed: " + printable(cause_of(fault)));
  } catch (const IllTyped& fault) {
    throw Rejected(printable(fault.what()));
  } catch (const Rejected& fault) {
    throw Rejected(printable(fault.what()));
  }
}

}  // namespace tiezip
