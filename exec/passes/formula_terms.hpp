#pragma once

#include "exec/plan/plan.hpp"
#include "rewriter/terms/term_store.hpp"

// Formulas as terms for the prover, and back.
namespace tiezip {

// A term for each output. What depends on the position is a variable whose name starts with `position`.
std::vector<Term> terms_of(TermStore& store, const Formula& formula, std::span<const Term> inputs,
                           const std::string& position = "here");

// The code that computes `outputs` from `inputs`, which may be any terms. Empty if it needs other variables.
std::optional<Formula> formula_from(std::span<const Term> inputs, std::span<const Term> outputs);

}  // namespace tiezip
