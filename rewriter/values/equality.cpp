#include <algorithm>
#include <cmath>

#include "rewriter/values/value.hpp"

namespace tiezip {
namespace {

using Widest = std::complex<double>;

template <class Test>
bool all_atoms(const Value& a, const Value& b, Type type, Test&& test) {
  if (type.is_atom()) return test(a, b, type);
  if (a.items().size() != b.items().size()) return false;
  for (std::size_t i = 0; i < a.items().size(); ++i) {
    if (!all_atoms(a.items()[i], b.items()[i], type.is_list() ? type.element() : type.parts()[i], test))
      return false;
  }
  return true;
}

Widest widen(const Value& value, Type atom) { return convert(value, atom, Base::C128).as<Widest>(); }

bool same_bits(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

}  // namespace

bool same(const Value& a, const Value& b, Type type) {
  return all_atoms(a, b, type, [](const Value& x, const Value& y, Type atom) {
    if (x == y) return true;
    if (!atom.is_in(kFloats)) return false;
    const Widest u = widen(x, atom);
    const Widest v = widen(y, atom);
    return same_bits(u.real(), v.real()) && same_bits(u.imag(), v.imag());
  });
}

bool close(const Value& a, const Value& b, Type type) {
  double largest = 0;
  all_atoms(a, b, type, [&](const Value& x, const Value& y, Type atom) {
    if (!atom.is_in(kFloats)) return true;
    for (const double magnitude : {std::abs(widen(x, atom)), std::abs(widen(y, atom))}) {
      if (std::isfinite(magnitude)) largest = std::max(largest, magnitude);
    }
    return true;
  });
  return all_atoms(a, b, type, [&](const Value& x, const Value& y, Type atom) {
    if (same(x, y, atom)) return true;
    const double tolerance = atom.is_in({Base::F32, Base::C64}) ? 1e-4 : 1e-9;
    return atom.is_in(kFloats) && std::abs(widen(x, atom) - widen(y, atom)) <= tolerance * largest;
  });
}

}  // namespace tiezip
