#pragma once

#include "exec/plan/plan.hpp"
#include "rewriter/terms/abstraction.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// Inlines local terms (see local.hpp) whose lists have that level. The inputs are the atoms of the first
// one's parameters, which the others share by position; the outputs are the atoms of each body in turn.
Formula inline_locals(TermStore& store, std::span<const Abstraction> locals, int level);

// A formula on i64 whose outputs read what theirs do, and which is good for counting rounds alone. Scalars
// and functions may have no value, and roots of unity may be lacking. Throws Stopped if a constant is very
// large.
Formula outline_locals(TermStore& store, std::span<const Abstraction> locals, int level);

// A term for each atom of a value, which may be symbolic.
std::vector<Term> atoms_of(TermStore& store, const Value& value, Type scalar);

// Whether it gives its inputs as they are.
bool is_identity(const Formula& formula);

bool reads_position(const Formula& formula);

// Of an exchange: makes it take its two elements the other way round, or give them so.
void swap_inputs(Formula& formula);
void swap_outputs(Formula& formula);

// The code for `count` of the outputs, from `first` on. The inputs stay.
Formula slice(const Formula& formula, std::size_t first, std::size_t count);

std::vector<Type> output_types(const Formula& formula);

}  // namespace tiezip
