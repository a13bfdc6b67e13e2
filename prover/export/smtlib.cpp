#include "prover/export/smtlib.hpp"

#include <utility>

#include <fmt/format.h>

#include "prover/levels/hypotheses.hpp"
#include "prover/levels/instance.hpp"
#include "prover/smt/solver.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/print.hpp"

namespace tiezip {
namespace {

constexpr int kHighestLevel = 10;

// The user's text cannot end the comment.
std::string comment(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
  return "; " + text + "\n";
}

std::string text_of(const Proposition& proposition) {
  const auto text = [](Term term) { return to_source(term, {.limit = 1000}); };
  std::string prefix;
  for (const Term variable : proposition.bound)
    prefix += (prefix.empty() ? "forall " : " ") + variable.name();
  if (!prefix.empty()) prefix += ", ";
  for (const Proposition& premise : proposition.premises) prefix += "(" + text_of(premise) + ") => ";
  return prefix + text(proposition.left) + (proposition.right ? " = " + text(proposition.right) : "");
}

std::string heading(const Statement& statement, const Levels& levels) {
  std::string text = statement.name;
  for (const Term variable : statement.variables) {
    if (variable.type().is_list())
      text += fmt::format(", {} at level {}", variable.name(), level_at(variable.level(), levels));
  }
  return "\n" + comment(text);
}

int first_height_to_check(TermStore& store, const Statement& statement, Budget& budget) {
  if (const std::optional<int> height = first_open_height(store, statement, kHighestLevel, budget))
    return *height;
  throw Error(
      fmt::format("the hypotheses of `{}` hold at no level up to {}, so the script would check nothing",
                  statement.name, kHighestLevel),
      "export the proof in another format");
}

}  // namespace

std::string to_smtlib(TermStore& store, std::span<const Statement> statements, Budget& budget,
                      int top_level) {
  std::string script =
      comment("Each question asserts that a claim fails at one level, so each answer must be unsat.") +
      comment("$p@3.0 is part 0 of element 3 of the list p.");
  bool is_first = true;
  for (const Statement& statement : statements) {
    script +=
        "\n" + comment(fmt::format("{}, at the type {}", statement.name, statement.element.to_string()));
    for (const Proposition& hypothesis : statement.hypotheses)
      script += comment("  if   " + text_of(hypothesis));
    for (const Proposition& goal : statement.goals) script += comment("  show " + text_of(goal));
    const LevelSpace space(statement.variables);
    const int top = std::max(top_level, first_height_to_check(store, statement, budget));
    for (int height = 0; height <= top; ++height) {
      space.for_each(height, [&](const Levels& levels) {
        // Unlike push and pop, a reset needs no option of the solver.
        script += heading(statement, levels) + (std::exchange(is_first, false) ? "" : "(reset)\n");
        script += negation_in_smtlib(instantiate(store, statement, levels, budget).formula, budget);
        return true;
      });
    }
  }
  return script;
}

}  // namespace tiezip
