#pragma once

#include <optional>

#include "prover/export/coq/decidable.hpp"
#include "prover/export/coq/printer.hpp"

namespace tiezip::coq {

// A tactic that proves an equation of atoms from the facts in Coq's context, with no split into cases.
std::optional<std::string> decision(TermStore& store, Printer& printer, std::vector<Equation> facts,
                                    Equation goal, std::span<const Term> nonzero, Budget& budget);

}  // namespace tiezip::coq
