#pragma once

#include "prover/kernel/proof.hpp"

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

// The goal of proving `rule` among the variables and facts of `context`. Those that clash with what it binds are
// left out.
Goal open_rule(const Goal& context, const Rule& rule);

// Every side of the rule and of its premises.
std::vector<Term> terms_of(const Rule& rule);

}  // namespace tiezip
