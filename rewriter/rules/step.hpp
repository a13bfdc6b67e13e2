#pragma once

#include "rewriter/rules/rule.hpp"

namespace tiezip {

// The way down to a subterm, by the index of an operand at each turn.
using Position = std::vector<std::size_t>;

// No term if there is no such position.
Term subterm_at(Term term, std::span<const std::size_t> position);
Term replace_at(TermStore& store, Term term, std::span<const std::size_t> position, Term replacement);

enum class Reason {
  Axiom,       // of powerlists, named by `rule`
  Definition,  // a clause of the function `rule`
  Fact,        // the hypothesis or lemma `rule`
  Arithmetic,  // one operator on constants: see compute()
  Algebra,     // the two have one pointwise normal form: see prover/kernel/algebra.hpp
  Evaluation,  // of a term whose levels are all known and whose variables are all scalars
};

enum class Direction { Forward, Backward };

// One line of a calculation: the subterm `from`, at `position`, becomes `to`.
struct Step {
  Reason reason = Reason::Algebra;
  std::string rule;
  Direction direction = Direction::Forward;
  Position position;
  Term from;
  Term to;
};

// Such as `definition of rev` or `L3, backwards`.
std::string justification_of(const Step& step);

// Throws IllTyped unless the step's `from` stands at its position and has the type of `to`.
Term take_step(TermStore& store, Term term, const Step& step);
Term take_steps(TermStore& store, Term term, std::span<const Step> steps);

// The steps that lead back.
std::vector<Step> reversed(std::span<const Step> steps);
// Adds steps that were made for the subterm at `position`.
void append_at(std::vector<Step>& steps, const Position& position, std::span<const Step> inner);

// What an unconditional rule makes of the whole of `term`, lifting it if need be. No term if it does not
// match, or leaves a variable of the result open.
Term rewrite(TermStore& store, const Rule& rule, Direction direction, Term term);

}  // namespace tiezip
