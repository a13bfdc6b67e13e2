#include "prover/export/function_groups.hpp"

#include <map>

#include "rewriter/base/components.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {

std::vector<std::vector<const Function*>> function_groups(std::vector<const Function*> functions) {
  std::map<const Function*, std::size_t> indices;
  std::erase_if(functions,
                [&](const Function* function) { return !indices.emplace(function, indices.size()).second; });
  std::vector<std::vector<std::size_t>> callees;
  while (callees.size() < functions.size()) {
    const Function& caller = *functions[callees.size()];
    callees.emplace_back();
    for (const Clause& clause : caller.clauses) {
      for (const Term call : subterms(clause.body)) {
        if (!call.is(Kind::Call)) continue;
        const auto [entry, is_new] = indices.emplace(&call.function(), functions.size());
        if (is_new) functions.push_back(&call.function());
        callees.back().push_back(entry->second);
      }
    }
  }
  std::vector<std::vector<const Function*>> groups;
  for (const auto& component : components_of(callees)) {
    groups.emplace_back();
    for (const std::size_t member : component) groups.back().push_back(functions[member]);
  }
  return groups;
}

bool is_recursive(std::span<const Function* const> group) {
  const auto is_own_call = [&](Term term) { return term.is(Kind::Call) && &term.function() == group[0]; };
  return group.size() > 1 || std::ranges::any_of(group[0]->clauses, [&](const Clause& clause) {
           return std::ranges::any_of(subterms(clause.body), is_own_call);
         });
}

}  // namespace tiezip
