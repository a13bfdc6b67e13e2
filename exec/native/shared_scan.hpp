#pragma once

#include "exec/native/frame.hpp"

namespace tiezip::native {

// A loop with running totals, in a way that threads can share: for each of them the totals of some blocks and
// the scan of those, and then the blocks again, each with what comes before it. Empty if that would not pay.
std::optional<NodeId> write_shared_scan(Program& program, Frame& frame, Loop loop);

}  // namespace tiezip::native
