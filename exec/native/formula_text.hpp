#pragma once

#include <array>
#include <functional>

#include "exec/native/factor.hpp"
#include "exec/native/kernel_text.hpp"
#include "exec/plan/plan.hpp"

namespace tiezip::native {

// The positions at which a formula is applied to one vector: a part that is known for each lane, plus one
// that moves with the kernel's loop. The functions are empty when nothing moves.
struct Positions {
  std::vector<std::uint64_t> known;
  Type counter;  // an integer type that holds their sum
  std::function<std::string()> moving;
  // The factor at the whole position, as a multiplier.
  std::function<Name(const Factor&)> multiplier;
};

// What a formula may do for throughput, where it is one of many that are independent.
struct Liberties {
  bool leaves_residues_loose = false;  // see loose.hpp
  bool subtracts_aside = false;        // real floats, in the multipliers
  bool fuses_butterflies = false;      // complex ones
  bool leaves_masks_wide = false;      // a bool result, as wide as what was compared
};

// Writes the formula on vectors and returns its outputs.
std::vector<Name> write_formula(KernelText& text, const Formula& formula, const std::vector<Name>& inputs,
                                const Positions& positions, Liberties liberties = {});

// a + w b and a - w b, where w is the factor at position 1.
std::array<Name, 2> write_butterfly(KernelText& text, const Name& a, const Name& b, const Factor& factor,
                                    Liberties liberties);
// Likewise w times a vector.
Name write_product(KernelText& text, const Name& name, const Factor& factor, Liberties liberties);
Name write_product(KernelText& text, Type type, const Name& name, const Name& multiplier,
                   Liberties liberties);

}  // namespace tiezip::native
