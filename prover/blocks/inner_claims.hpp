#pragma once

#include "prover/blocks/task.hpp"

namespace tiezip {

// What a `have` or a `lemma` claims. The levels of the context stay fixed in the claims.
std::vector<Rule> claims_in(const Task& task, const ast::Move& move, const Context& context);

}  // namespace tiezip
