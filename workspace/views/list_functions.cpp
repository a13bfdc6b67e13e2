#include "workspace/views/list_functions.hpp"

#include <algorithm>

#include <boost/range/adaptor/reversed.hpp>

#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {

std::vector<std::string> functions_to_offer(const Spec& spec, Budget& budget) {
  TermStore store;
  Specialiser specialiser(spec, store, Purpose::Proving);
  std::vector<std::string> names;
  const std::vector<const Spec*> homes = spec.closure();
  for (const Spec* home : homes | boost::adaptors::reversed) {
    if (home == spec.prelude.get()) continue;
    std::vector<std::string> needing_more;
    for (const ast::Definition& definition : home->file.definitions) {
      budget.check();
      const auto meanings = spec.scope.find(definition.name);
      if (meanings == spec.scope.end() || meanings->second != std::vector{&definition}) continue;
      const std::optional<Abstraction> function = specialiser.generic(definition);
      if (function && !definition.is_partial &&
          std::ranges::none_of(function->parameters, &Type::is_list, &Term::type))
        continue;
      const bool is_ready = function &&
                            std::ranges::all_of(function->parameters, &Type::is_list, &Term::type) &&
                            std::ranges::none_of(functions_of({&function->body, 1}), &Function::is_opaque);
      (is_ready ? names : needing_more).push_back(definition.name);
    }
    names.insert(names.end(), needing_more.begin(), needing_more.end());
  }
  return names;
}

}  // namespace tiezip
