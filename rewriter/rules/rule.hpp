#pragma once

#include <optional>

#include <boost/container/small_vector.hpp>

#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// For all `variables` and all values of the level variables `levels`, the premises imply left = right. Any
// other variable or level in it is fixed. Axioms, clauses, hypotheses and lemmas all have this form.
struct Rule {
  std::string name;
  std::vector<Term> variables;
  std::vector<int> levels;
  std::vector<Rule> premises;
  Term left;
  Term right;

  bool binds(Term variable) const { return std::ranges::find(variables, variable) != variables.end(); }
  bool binds(Level level) const { return std::ranges::find(levels, level.variable) != levels.end(); }
  bool is_quantified() const { return !variables.empty() || !levels.empty(); }
};

// The rule left = right, for all its variables and levels.
Rule general_rule(std::string name, Term left, Term right);

// Every side of the rule and of its premises.
std::vector<Term> terms_of(const Rule& rule);

// One fixed list of that type, about whose elements nothing is known. It stands where only a length matters,
// as in `len p`. It has the kind Variable, but is never bound and never replaced.
Term blank(TermStore& store, Type list);
bool is_blank(Term term);

// Whether only the length of operand `index` matters to the term.
bool is_length_operand(Term term, std::size_t index);
// Whether each element of the list `term` follows from its operands' elements at the same position.
bool is_pointwise(Term term);
// Whether the terms differ in their operands alone, or in that one is lifted.
bool same_head(Term a, Term b);
// `scalar` repeated to the level of `type`, if that is a list's and `scalar` is none.
Term fill_to(TermStore& store, Term scalar, Type type);

// What a bool or a [bool] is equal to when it holds.
Term truth_like(TermStore& store, Term condition);

// Values for some variables and level variables.
struct Bindings {  // NOLINT(bugprone-exception-escape): moving a small_vector does not grow it
  boost::container::small_vector<std::pair<Term, Term>, 4> terms;
  boost::container::small_vector<std::pair<int, Level>, 2> levels;

  // No term if it has none.
  Term find(Term variable) const;
  std::optional<Level> find(int level) const;
  Level operator()(Level level) const;
};

// Extends `bindings` so that `pattern`, a part of `rule`, becomes `term`. After a failure they are spoilt.
// n + 1 does not match a level that may be 0.
bool match(const Rule& rule, Term pattern, Term term, Bindings& bindings);
bool match(const Rule& rule, Type pattern, Type type, Bindings& bindings);
Term instantiate(TermStore& store, Term pattern, const Bindings& bindings);

// Whether the rule is an unconditional equation of scalars whose variables stand only under scalar operators.
// Such a rule holds of lists too, element by element.
bool lifts(const Rule& rule);
// For a rule that lifts: its variables may become lists.
bool match_lifted(const Rule& rule, Term pattern, Term term, Bindings& bindings);
// The scalar `pattern` with lists or scalars put in. Subterms that hold lists must have no bindings.
Term instantiate_lifted(TermStore& store, Term pattern, const Bindings& bindings);

// Whether left = right is an instance of the unconditional `rule`, lifted or not.
bool is_instance(const Rule& rule, Term left, Term right);

}  // namespace tiezip
