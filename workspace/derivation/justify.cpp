#include "workspace/derivation/justify.hpp"

#include <fmt/format.h>

#include "prover/blocks/alias.hpp"
#include "prover/blocks/calculation.hpp"
#include "prover/blocks/tidy.hpp"
#include "prover/kernel/scalar_view.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/syntax/lexer.hpp"
#include "rewriter/syntax/parser.hpp"
#include "rewriter/terms/print.hpp"
#include "rewriter/terms/traversal.hpp"
#include "workspace/derivation/shown.hpp"
#include "workspace/derivation/spec_text.hpp"

namespace tiezip::derivation {
namespace {

using Names = std::vector<std::string>;

constexpr std::uint64_t kWorkOfOneTry = 30000;
constexpr std::size_t kMostPairedDefinitions = 3;

// The sets of reasons to try.
std::vector<Names> candidates_for(const OpenGoal& open, std::span<const Term> ends) {
  Names rules;
  for (const Function* function : functions_of(ends)) {
    if (!function->clauses.empty() && !alias_of(*function) && std::ranges::count(rules, function->name) == 0)
      rules.push_back(function->name);
  }
  const std::size_t paired = std::min(rules.size(), kMostPairedDefinitions);
  rules.insert(rules.end(), kAxiomNames.begin(), kAxiomNames.end());
  const Names facts = open.citable();
  rules.insert(rules.end(), facts.begin(), facts.end());
  std::vector<Names> candidates;
  for (const std::string& rule : rules) candidates.push_back({rule});
  candidates.push_back({"algebra"});
  for (const std::string& rule : rules) candidates.push_back({rule, "algebra"});
  for (const std::string& definition : std::span(rules).first(paired)) {
    for (const char* axiom : {"L0", "L3"}) candidates.push_back({definition, axiom});
  }
  candidates.insert(candidates.end(), {{"simplification"}, {"simplification", "algebra"}, {"evaluation"}});
  for (const std::string& fact : facts) candidates.push_back({fact, "simplification"});
  return candidates;
}

bool leads_there(const OpenGoal& open, const Names& names, Term from, Term to) {
  const auto has = [&](const char* name) { return std::ranges::count(names, name) > 0; };
  Reasons reasons{
      .algebra = has("algebra"), .evaluation = has("evaluation"), .simplification = has("simplification")};
  for (const std::string& name : names) {
    if (name != "algebra") reasons.built_in.insert(name);
    std::ranges::move(open.task().warrants(name), std::back_inserter(reasons.warrants));
  }
  Budget budget = open.desk().budget().limited_to(kWorkOfOneTry);
  try {
    return find_hops(open.desk().kernel(), open.goal(), reasons, from, to, budget).has_value();
  } catch (const Stopped& stopped) {
    if (stopped.reason() != StopReason::Work) throw;
    return false;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

bool justify(const OpenGoal& open, Side side, std::string typed,
             const std::function<bool(const std::string&)>& take) {
  typed = one_line(typed);
  if (typed.starts_with('=')) typed = one_line(typed.substr(1));
  const Source& source = open.desk().keep(typed);
  if (std::ranges::any_of(tokenise(source), [](const Token& token) { return token.is_word("by"); }))
    return take(typed);
  TermStore& store = open.desk().store();
  const Goal& goal = open.goal();
  const Term from = tidy(store, side == Side::Left ? goal.left : goal.right);
  const Term to = tidy(store, open.task().term(parse_expression(source), from.type()));
  if (to.type() != from.type())
    throw Error(fmt::format("this line has the type {}, but the one before has {}", to.type().to_string(),
                            from.type().to_string()));
  if (to == from) throw Error("this is the same as the line before");
  const std::string term = to_source(as_written(store, to, goal));
  const auto take_by = [&](const Names& names) {
    return take(fmt::format("{}  by {}", term, fmt::join(names, ", ")));
  };
  for (const Names& names : candidates_for(open, std::array{from, to})) {
    if (leads_there(open, names, from, to) && take_by(names)) return true;
  }
  Names by_solver{"solver"};
  for (const Rule& fact : goal.facts) {
    if (goal.fact(fact.name) == &fact && has_scalar_view(fact)) by_solver.push_back(fact.name);
  }
  return take_by(by_solver) || take_by({"auto"});
}

}  // namespace tiezip::derivation
