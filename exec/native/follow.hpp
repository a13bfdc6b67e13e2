#pragma once

#include "exec/native/bundle.hpp"

namespace tiezip::native {

// The position that a formula reads on a batch of lists of that level.
Index position_in(const Formula& formula, int level, Batch batch);
// An index into one list, as one into a batch of lists of `read_level`.
Index over_batch(const Index& index, int read_level, Batch batch);

// A procedure with no route as views, maps and joins, whose number grows with its length. Returns its
// results.
std::vector<Flow::Id> follow(Flow& flow, const Plan& plan, std::size_t procedure, Batch batch,
                             std::vector<Flow::Id> row);

}  // namespace tiezip::native
