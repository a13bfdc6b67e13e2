#pragma once

#include "exec/native/loop.hpp"
#include "exec/native/program.hpp"
#include "exec/passes/laws/xor_move.hpp"

namespace tiezip::native {

// One trip along `to`, with a load and a few shuffles for each vector. Both columns are in natural order.
NodeId write_xor_move(Program& program, const XorMove& move, Type atom, const Location& from,
                      const Location& to);

}  // namespace tiezip::native
