#include <chrono>
#include <cstdio>
#include <regex>

#include <fmt/core.h>

#include "rewriter/base/deep_stack.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/evaluate/lists.hpp"
#include "rewriter/rules/normaliser.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/terms/traversal.hpp"
#include "workspace/specs.hpp"

namespace tiezip::bench {
namespace {

constexpr const char* kEquations =
#include "bench/rewriting/powerlists.maude.inc"
    ;
constexpr int kRounds = 5;
constexpr std::size_t kProbe = 5;

struct Timed {
  double seconds = 0;
  std::string probed;  // element kProbe of the result
};

// A new store each time, so that nothing is remembered from an earlier round.
Timed time_ours(const Spec& spec, const std::string& outer, const std::string& inner, int level) {
  TermStore store;
  Budget budget;
  const Abstraction function =
      Specialiser(spec, store, Purpose::Running).function(outer + " . " + inner, Base::Int);
  const Term input =
      store.constant(positions(Kind::Iota, level, Base::Int), Type::list(Base::Int, Level::constant(level)));
  const Term term = substitute(store, function.body, {{function.parameters[0], input}});
  RuleBook book(store);
  const auto start = std::chrono::steady_clock::now();
  const Term normal = Normaliser(book, budget).normal(term);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  const Value value = Evaluator(store, budget).evaluate(normal);
  const auto is_left_over = [](Term part) { return part.is(Kind::Call) || part.is(Kind::Inv); };
  if (value != Evaluator(store, budget).evaluate(term) ||
      std::ranges::any_of(subterms(normal), is_left_over)) {
    throw Error("the normal form is wrong");
  }
  return {seconds.count(), to_source(value.items()[kProbe], Base::Int)};
}

// By Maude's own clock, without its start or the building of the input.
Timed time_maude(const std::string& outer, const std::string& inner, int level) {
  const std::string command = fmt::format(
      "maude -no-banner -no-advise -batch <<'END'\n{0}"
      "red at(input({1}), {1}, 0) .\nred at({2}({3}(input({1}))), {1}, {4}) .\nquit\nEND",
      kEquations, level, outer, inner, kProbe);
  // The text is all ours, and unlike fork this leaves our pages alone.
  // NOLINTNEXTLINE(bugprone-command-processor)
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> maude(::popen(command.c_str(), "r"), ::pclose);
  Timed last;
  std::cmatch match;
  for (std::array<char, 256> line{}; maude && std::fgets(line.data(), line.size(), maude.get());) {
    if (std::regex_search(line.data(), match, std::regex(R"(\((\d+)ms real\))")))
      last.seconds = std::stod(match[1]) / 1000;
    if (std::regex_search(line.data(), match, std::regex(R"(result \w+: (\d+))"))) last.probed = match[1];
  }
  return last;
}

void compare(const Spec& spec, const std::string& outer, const std::string& inner, int level) {
  std::vector<double> ours;
  std::vector<double> theirs;
  for (int round = 0; round < kRounds; ++round) {
    const Timed our = time_ours(spec, outer, inner, level);
    const Timed their = time_maude(outer, inner, level);
    if (our.probed != their.probed) throw Error("Maude's result differs");
    ours.push_back(our.seconds);
    theirs.push_back(their.seconds);
  }
  std::ranges::sort(ours);
  std::ranges::sort(theirs);
  fmt::print("| `{} ({} p)` | {} | {:.1f} | {:.0f} | {:.2f} |\n", outer, inner, level,
             ours[kRounds / 2] * 1000, theirs[kRounds / 2] * 1000, theirs[kRounds / 2] / ours[kRounds / 2]);
}

}  // namespace
}  // namespace tiezip::bench

int main(int argc, char** argv) try {
  const int level = argc > 1 ? std::stoi(argv[1]) : 18;
  tiezip::on_deep_stack([&] {
    const auto spec = tiezip::open_spec(tiezip::library_folder() / "permutations.pwl");
    fmt::print("| term | n | ours, ms | Maude, ms | Maude over ours |\n|---|--:|--:|--:|--:|\n");
    tiezip::bench::compare(*spec, "inv", "inv", level);
    tiezip::bench::compare(*spec, "rev", "rr", level);
  });
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
