#pragma once

#include "exec/plan/plan.hpp"
#include "rewriter/terms/abstraction.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// Inlines local terms (see local.hpp) whose lists have that level. The inputs are the atoms of the first
// one's parameters, which the others share by position; the outputs are the atoms of each body in turn.
Formula inline_locals(TermStore& store, std::span<const Abstraction> locals, int level);

// A term for each atom of a value, which may be symbolic.
std::vector<Term> atoms_of(TermStore& store, const Value& value, Type scalar);

// Whether it gives its inputs as they are.
bool is_identity(const Formula& formula);

// The code for `count` of the outputs, from `first` on. The inputs stay.
Formula slice(const Formula& formula, std::size_t first, std::size_t count);

std::vector<Type> output_types(const Formula& formula);

}  // namespace tiezip
