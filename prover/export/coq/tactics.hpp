#pragma once

#include <optional>

#include "prover/export/coq/printer.hpp"
#include "rewriter/base/budget.hpp"

namespace tiezip::coq {

// A closed fact about scalars. It may also assume that some of its variables are not 0.
struct Identity {
  Rule rule;
  std::vector<Term> nonzero;
};

// Its statement: the variables, then what is not 0, then the premises.
std::string statement_of(Printer& printer, const Identity& identity);

// A tactic that proves the statement, if Coq has one that is sure to.
std::optional<std::string> tactic_for(TermStore& store, Printer& printer, const Identity& identity,
                                      Budget& budget);

}  // namespace tiezip::coq
