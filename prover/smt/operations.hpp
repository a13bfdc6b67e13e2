#pragma once

#include "prover/smt/atoms.hpp"

namespace tiezip::smt {

// The Apply `term` on the parts of its operands, with the meaning that Kernel gives it. Where Z3 has no
// theory for that, it is a stand-in.
Parts operate(Atoms& atoms, Term term, std::span<const Parts> operands);

}  // namespace tiezip::smt
