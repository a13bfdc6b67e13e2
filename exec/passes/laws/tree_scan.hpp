#pragma once

#include "exec/passes/laws/induction.hpp"

namespace tiezip {

// Whether the subject does the very operations of a scan that `is_tree`, at every index. The proof is an
// induction on the level: it must have callees with the same law on the halves of its lists.
bool computes_as_tree(const Subject& subject, const Scan& scan);

}  // namespace tiezip
