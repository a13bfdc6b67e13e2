#pragma once

#include "exec/native/kernel_text.hpp"

namespace tiezip::native {

// Arithmetic on residues that are reduced only when they must be. KernelText::bound() says below which
// multiple of the modulus a vector lies.

inline constexpr int kLoosest = 4;

// Whether it is a modP whose words have room for that multiple.
bool may_be_loose(Type type);

// Below at most `bound` times the modulus, which is 1, 2 or kLoosest. A value of another type stays as it is.
Name reduced(KernelText& text, Type type, Name name, int bound = 1);

Name loose_sum(KernelText& text, Type type, Name a, Name b, bool subtracts);
Name loose_product(KernelText& text, Type type, const Name& a, const Name& multiplier);

}  // namespace tiezip::native
