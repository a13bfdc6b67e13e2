#pragma once

#include <unordered_map>

#include "rewriter/specialise/draft.hpp"

namespace tiezip {

// The levels of the lists among a function's parameters, and then of those in its result.
using LevelSignature = std::vector<Level>;
using LevelSignatures = std::unordered_map<const Function*, LevelSignature>;
using VariableLevels = std::unordered_map<Term, Level>;

struct CaseLevels {
  LevelSignature assumed;  // the function's signature at the level of the case
  LevelSignature found;    // what the case's demands make of it
  VariableLevels variables;
};

// Unifies the levels in one case, taking `signatures` for the functions that are not finished. Throws Misfit.
CaseLevels solve_case(const Draft& draft, const DraftCase& each, const LevelSignatures& signatures);

}  // namespace tiezip
