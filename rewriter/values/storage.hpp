#pragma once

#include <complex>
#include <stdexcept>
#include <type_traits>

#include "rewriter/numbers/cyclotomic.hpp"
#include "rewriter/values/type.hpp"

namespace tiezip {

// Names the C++ type in which an atom of some base is kept, in a Value and in an array alike.
template <Base B, class T>
struct Storage {
  static constexpr Base kBase = B;
  using Element = T;
};

// Calls `visitor` with the Storage of an atom. A modP is its least residue, in 32 bits if P allows.
// Any integer may stand for an element of an abstract type.
template <class Visitor>
decltype(auto) visit_storage(Type atom, Visitor&& visitor) {
  switch (atom.base()) {
    case Base::Bool: return visitor(Storage<Base::Bool, bool>{});
    case Base::Int: return visitor(Storage<Base::Int, Integer>{});
    case Base::Rat: return visitor(Storage<Base::Rat, Rational>{});
    case Base::I8: return visitor(Storage<Base::I8, std::int8_t>{});
    case Base::I16: return visitor(Storage<Base::I16, std::int16_t>{});
    case Base::I32: return visitor(Storage<Base::I32, std::int32_t>{});
    case Base::I64: return visitor(Storage<Base::I64, std::int64_t>{});
    case Base::U8: return visitor(Storage<Base::U8, std::uint8_t>{});
    case Base::U16: return visitor(Storage<Base::U16, std::uint16_t>{});
    case Base::U32: return visitor(Storage<Base::U32, std::uint32_t>{});
    case Base::U64: return visitor(Storage<Base::U64, std::uint64_t>{});
    case Base::F32: return visitor(Storage<Base::F32, float>{});
    case Base::F64: return visitor(Storage<Base::F64, double>{});
    case Base::C64: return visitor(Storage<Base::C64, std::complex<float>>{});
    case Base::C128: return visitor(Storage<Base::C128, std::complex<double>>{});
    case Base::Mod:
      if (atom.modulus() >> 32 == 0) return visitor(Storage<Base::Mod, std::uint32_t>{});
      return visitor(Storage<Base::Mod, std::uint64_t>{});
    case Base::Complex: return visitor(Storage<Base::Complex, Cyclotomic>{});
    case Base::Abstract: return visitor(Storage<Base::Abstract, Integer>{});
    case Base::Tuple: break;
  }
  throw std::logic_error("a tuple is kept part by part");
}

inline std::size_t storage_bytes(Type atom) {
  return visit_storage(atom, []<class S>(S) { return sizeof(typename S::Element); });
}

}  // namespace tiezip
