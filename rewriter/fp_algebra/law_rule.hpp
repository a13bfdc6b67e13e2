#pragma once

#include "rewriter/fp_algebra/laws.hpp"
#include "rewriter/fp_algebra/shapes.hpp"

namespace tiezip::fp {

// One clause of a law's condition.
struct Proviso {
  enum class Claim : std::uint8_t { Total, TotalBeside, TotalAfter, Sequence, Nonempty, Truth };
  Claim claim = Claim::Total;
  Term function;
  Term other;  // after `beside` or `after`
};

// A law for one n and one s, or a definition.
struct LawRule {
  Rule rule;
  std::vector<Proviso> provisos;
};

LawRule rule_of(FunctionTerms& terms, const Law& law, std::size_t n, std::size_t s);

// Some first stages of a composition, and what a rule makes of them.
struct Fit {
  Term window;
  Term result;
  Term rest;          // the stages after the window, if there are any
  std::string unmet;  // what could not be shown of the condition, in words; empty if the rule applies
};

// The ways in which a rule fits the start of the flat `function`, however the compositions within it are
// grouped. The widest window comes first.
std::vector<Fit> fits_of(FunctionTerms& terms, const LawRule& rule, Direction direction, Term function,
                         Budget& budget);

}  // namespace tiezip::fp
