#pragma once

#include "prover/kernel/algebra.hpp"
#include "rewriter/rules/step.hpp"

// Ways of looking at terms that the parts of the search share.
namespace tiezip::search {

struct Equation {
  Term left;
  Term right;
  friend auto operator<=>(const Equation&, const Equation&) = default;
};

// The symbols in the term when it is written out, or some large number. Fill and lengths count as little.
std::size_t size_of(Term term);
inline std::size_t size_of(const Equation& equation) {
  return size_of(equation.left) + size_of(equation.right);
}

bool occurs(Term part, Term whole);
bool is_truth_value(Term term);

// Whether the term is a scalar operator or function, lifted or not, on scalars or lists.
bool is_operation(Term term);
// The largest subterms that look into a list or make one, left to right. No variable is among them.
std::vector<Term> atoms_of(std::span<const Term> terms);

// A nest of one associative operator. A difference counts as a sum, and a negation as a product.
struct Nest {
  Term head;  // any term with that operator
  std::vector<Term> items;
  bool is_commutative = false;
};
std::optional<Nest> nest_of(TermStore& store, const Algebra& algebra, Term term);
// There must be an item.
Term combine(TermStore& store, Term head, std::span<const Term> items);

// The smallest equations that give `equation` by congruence, or by cancelling the common items of two nests.
std::vector<Equation> differences(TermStore& store, const Algebra& algebra, Equation equation);

}  // namespace tiezip::search
