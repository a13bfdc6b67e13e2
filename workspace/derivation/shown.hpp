#pragma once

#include "workspace/derivation/desk.hpp"
#include "workspace/derivation/state.hpp"

namespace tiezip::derivation {

// As a block writes it.
Term as_written(TermStore& store, Term term, const Goal& goal);

// `after`, with the smallest parts marked in which it differs from `before`.
MarkedText marked(Term before, Term after);

std::vector<ShownCase> cases_of(Desk& desk, const Transcript& transcript);

}  // namespace tiezip::derivation
