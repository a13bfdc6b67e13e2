#include "prover/blocks/inner_claims.hpp"

#include <utility>

#include "rewriter/rules/names.hpp"

namespace tiezip {
namespace {

// With the least level variables that are free, as the search chooses them. The context's lists of those
// levels, which the claim does not mention, are then out of the way in its proof.
Rule renumbered(TermStore& store, Rule claim) {
  std::set<int> taken = free_names(claim).levels;
  Bindings numbers;
  int next = 0;
  for (const int level : std::exchange(claim.levels, {})) {
    while (!taken.insert(next).second) ++next;
    numbers.levels.emplace_back(level, Level::of_variable(next));
  }
  claim = substitute(store, claim, numbers);
  for (const auto& [old, level] : numbers.levels) claim.levels.push_back(level.variable);
  return claim;
}

}  // namespace

std::vector<Rule> claims_in(const Task& task, const ast::Move& move, const Context& context) {
  const BlockSetting& setting = task.setting();
  Statement statement = setting.specialiser.statement(move.claim, context, setting.statement.element);
  statement.name = move.name;
  const std::size_t own = statement.variables.size();
  std::ranges::copy(context.variables, std::back_inserter(statement.variables));
  std::vector<Rule> claims = claims_of(task.store(), statement);
  for (Rule& claim : claims) {
    claim.variables.resize(own);
    for (const Term fixed : context.variables) std::erase(claim.levels, fixed.level().variable);
    for (Rule& premise : claim.premises) premise.name = move.name + "." + premise.name;
    claim = renumbered(task.store(), std::move(claim));
  }
  return claims;
}

}  // namespace tiezip
