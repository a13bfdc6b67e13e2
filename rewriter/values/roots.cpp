#include "rewriter/values/roots.hpp"

#include <algorithm>
#include <bit>
#include <numbers>

#include "rewriter/numbers/floating.hpp"
#include "rewriter/numbers/modular.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

using Precise = std::complex<long double>;

Precise precise_root(int order_level, std::size_t power) {
  return std::polar(1.0L, std::ldexp(-2 * std::numbers::pi_v<long double> * power, -order_level));
}

// The first quarter turn is a product of two short tables; the rest is that quarter, turned.
template <class T>
void fill_complex(int order_level, std::complex<T>* powers, std::size_t count) {
  const std::size_t quarter = order_level < 2 ? 1 : std::size_t{1} << (order_level - 2);
  const std::size_t computed = std::min(count, quarter);
  std::vector<Precise> fine(std::size_t{1} << std::bit_width(computed) / 2);
  for (std::size_t i = 0; i < fine.size(); ++i) fine[i] = precise_root(order_level, i);
  for (std::size_t start = 0; start < computed; start += fine.size()) {
    const Precise coarse = precise_root(order_level, start);
    for (std::size_t i = start; i < std::min(computed, start + fine.size()); ++i) {
      powers[i] = std::complex<T>(multiply(coarse, fine[i - start]));
    }
  }
  if (count > 0) powers[0] = 1;
  for (std::size_t i = computed; i < count; ++i) {
    const std::complex<T> before = powers[i - quarter];
    if (order_level >= 2) {
      powers[i] = {before.imag() + T{0}, T{0} - before.real()};
    } else {
      powers[i] = order_level == 1 ? -before.real() : before.real();
    }
  }
}

}  // namespace

void fill_roots(Type atom, int order_level, void* powers, std::size_t count) {
  visit_storage(atom, [&]<class S>(S) {
    auto* elements = static_cast<typename S::Element*>(powers);
    if constexpr (kComplexFloats.has(S::kBase)) {
      fill_complex(order_level, elements, count);
    } else if constexpr (S::kBase == Base::Complex) {
      for (std::size_t i = 0; i < count; ++i) elements[i] = Cyclotomic::root(order_level, i);
    } else if constexpr (S::kBase == Base::Mod) {
      const Residue root = root_of_unity(atom.modulus(), order_level);
      Residue power{1, atom.modulus()};
      for (std::size_t i = 0; i < count; ++i, power = power * root) elements[i] = power.value;
    } else {
      throw std::logic_error("this type has no roots of unity");
    }
  });
}

}  // namespace tiezip
