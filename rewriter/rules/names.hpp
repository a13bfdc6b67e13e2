#pragma once

#include <set>

#include "rewriter/rules/rule.hpp"

namespace tiezip {

// The variables and level variables that are fixed in some terms or rules.
struct FreeNames {
  std::set<Term> variables;
  std::set<int> levels;

  void add(Term term);
  void add(const Rule& rule);
  bool meets(const FreeNames& other) const;
};

template <class... Parts>
FreeNames free_names(const Parts&... parts) {
  FreeNames names;
  (names.add(parts), ...);
  return names;
}

// What the rule itself binds.
FreeNames bound_names(const Rule& rule);

// Replaces fixed variables and levels. Bound ones are renamed where they would capture.
Rule substitute(TermStore& store, const Rule& rule, const Bindings& bindings);

}  // namespace tiezip
