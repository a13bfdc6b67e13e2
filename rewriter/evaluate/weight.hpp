#pragma once

#include "rewriter/values/value.hpp"

namespace tiezip {

// The work of making an atom, which is about the words that it takes. Exact numbers cost in proportion to
// their size.
inline std::uint64_t weight_of(const Value& atom, Type type) {
  switch (type.base()) {
    case Base::Int: return 1 + static_cast<const Integer*>(atom.data())->bit_length() / 64;
    case Base::Rat: {
      const auto& fraction = *static_cast<const Rational*>(atom.data());
      return 2 + (fraction.numerator().bit_length() + fraction.denominator().bit_length()) / 16;
    }
    case Base::Complex: return 2 + 2 * static_cast<const Cyclotomic*>(atom.data())->summands().size();
    default: return 1;
  }
}

}  // namespace tiezip
