#pragma once

#include "exec/plan/general/graph.hpp"

namespace tiezip::general {

// The nodes that these outputs need, in an order in which they can run. A turn holds independent calls of one
// signature, or the operators of one map whose values others read, or views and joins. Each node comes as
// late as it can, so that maps fuse and calls meet.
std::vector<Row> turns_of(const Graph& graph, const Row& outputs);

}  // namespace tiezip::general
