#pragma once

#include <map>

#include "rewriter/rules/rule.hpp"

namespace tiezip::coq {

// A function's body as a tree of matches on its level variables.
struct Branch {
  std::vector<Term> parameters;  // at the levels that are known here
  int variable = 0;              // the one that is matched, if there are cases
  std::vector<Branch> cases;     // at 0 and at its successor; none in a leaf
  Term body;
  std::vector<Binding> names;
};

// Functions that call each other, in a form whose recursion Coq can see to end: in each branch, every call
// among them is at a lower value of the `falling` level variable. Calls that were not have been unfolded.
struct Recursion {
  std::map<const Function*, int> falling;
  std::map<const Function*, Branch> bodies;
};

// In the order of the parameters.
std::vector<int> level_variables(const Function& function);

// The value that a call gives to a level variable of its function.
Level level_in(Term call, int variable);

// The body of the clause with the parts of `operands` put in for the variables of its patterns.
Term clause_body(TermStore& store, const Clause& clause, std::span<const Term> operands);

// The body of a function, with no call unfolded.
Branch plain_body(TermStore& store, const Function& function);

// Each of the functions must have a level variable. `others` lie on the same cycles and have none.
// Throws Error if it finds no such form.
Recursion structural_recursion(TermStore& store, std::span<const Function* const> functions,
                               std::span<const Function* const> others);

// Functions that must be defined together.
struct Knot {
  std::vector<const Function*> functions;
  bool is_recursive = false;
};

// Unfolding can untie a recursion. Each knot comes after those that it calls.
std::vector<Knot> knots_of(const Recursion& recursion, std::span<const Function* const> functions);

}  // namespace tiezip::coq
