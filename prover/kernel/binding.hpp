#pragma once

#include "prover/kernel/proof.hpp"
#include "rewriter/rules/names.hpp"

namespace tiezip {

// The goal of proving `rule` among the variables and facts of `context`. Those that clash with what it binds
// are left out.
Goal open_rule(const Goal& context, const Rule& rule);

}  // namespace tiezip
