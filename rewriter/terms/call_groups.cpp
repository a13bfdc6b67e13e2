#include "rewriter/terms/call_groups.hpp"

#include "rewriter/terms/traversal.hpp"

namespace tiezip {

std::optional<int> call_groups(const Function& function) {
  if (!function.is_recursive) return std::nullopt;
  int most = 0;
  for (const Clause& clause : function.clauses) {
    std::unordered_map<Term, int> chains;
    for (const Term term : subterms(clause.body)) {
      int chain = 0;
      for (const Term operand : term.operands()) chain = std::max(chain, chains[operand]);
      if (term.is(Kind::Call) && term.function().is_recursive) {
        const Function& callee = term.function();
        const auto leads_back = [&](const Clause& other) {
          return std::ranges::count(functions_of({&other.body, 1}), &function) > 0;
        };
        if (std::ranges::any_of(callee.clauses, leads_back)) ++chain;
      }
      most = std::max(most, chains[term] = chain);
    }
  }
  return most;
}

}  // namespace tiezip
