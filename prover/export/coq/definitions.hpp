#pragma once

#include "prover/export/coq/printer.hpp"

namespace tiezip::coq {

// The clause as an equation for all its variables and levels.
Rule clause_rule(TermStore& store, const Function& function, const Clause& clause);

// The lemma that states clause `index` of a list function.
std::string clause_name(Printer& printer, const Function& function, std::size_t index);

// Defines each function that the printer has named, and those that they call. A list function is a recursion
// on one of its levels, and each of its clauses follows as a lemma. Throws Error if no one level will do.
std::string definitions(TermStore& store, Printer& printer);

}  // namespace tiezip::coq
