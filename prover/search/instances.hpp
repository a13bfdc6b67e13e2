#pragma once

#include "prover/search/theory.hpp"

namespace tiezip::search {

// Values for all the variables of `fact` with which the list terms in it become some of those in `terms`. The
// ones that meet the most come first.
std::vector<Bindings> instances_of(Theory& theory, const Rule& fact, std::span<const Term> terms);

}  // namespace tiezip::search
