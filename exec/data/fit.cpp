#include "exec/data/fit.hpp"

#include <cmath>

#include "exec/data/table.hpp"
#include "rewriter/values/kernel.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

// The first `count` atoms at `atoms`, converted as the language does.
template <class T>
std::vector<T> converted(const void* atoms, std::size_t count, Type from, Type to) {
  std::vector<T> results(count);
  Kernel(Op::Convert, {&from, 1}, to)(results.data(), &atoms, count);
  return results;
}

template <class Test>
std::size_t leading(std::size_t count, Test test) {
  std::size_t i = 0;
  while (i < count && test(i)) ++i;
  return i;
}

std::size_t leading_finite(const void* atoms, std::size_t count, Type type, std::size_t skipped = 0) {
  if (!type.is_in(kFloats)) return count;
  return visit_storage(type, [&]<class S>(S) {
    std::size_t i = skipped;
    if constexpr (kFloats.has(S::kBase)) {
      const auto* numbers = static_cast<const typename S::Element*>(atoms);
      while (i < count && std::isfinite(std::real(numbers[i])) && std::isfinite(std::imag(numbers[i]))) ++i;
    }
    return i;
  });
}

std::size_t before_overflow(const Column& from, std::size_t count, const void* results, Type to) {
  for (std::size_t i = 0;; ++i) {
    i = leading_finite(results, count, to, i);
    if (i == count || leading_finite(from.data(i), 1, from.type()) == 1) return i;
  }
}

template <class Exact>
std::size_t before_change(const Column& from, std::size_t count, const void* results, Type to, Base exact) {
  const auto before = converted<Exact>(from.data(), count, from.type(), exact);
  const auto after = converted<Exact>(results, count, to, exact);
  return leading(count, [&](std::size_t i) { return before[i] == after[i]; });
}

std::size_t before_missing_residue(const Column& from, std::size_t count, std::uint64_t modulus) {
  const auto fractions = converted<Rational>(from.data(), count, from.type(), Base::Rat);
  return leading(count, [&](std::size_t i) {
    return fractions[i].is_integer() ||
           (from.type() == Base::Rat && !floor_modulo(fractions[i].denominator(), modulus).is_zero());
  });
}

std::size_t fit_real_parts(const Column& from, std::size_t count, Column& to, std::size_t place) {
  const auto numbers = converted<std::complex<double>>(from.data(), count, from.type(), Base::C128);
  count = leading(count, [&](std::size_t i) { return numbers[i].imag() == 0; });
  Column reals(Base::F64, count);
  for (std::size_t i = 0; i < count; ++i) static_cast<double*>(reals.data())[i] = numbers[i].real();
  return fit_atoms(reals, count, to, place);
}

}  // namespace

std::size_t fit_atoms(const Column& from, std::size_t count, Column& to, std::size_t place) {
  const Type source = from.type();
  const Type target = to.type();
  if (source == target) {
    copy_atoms(from, 0, to, place, count);
    return count;
  }
  if (source.is_in(kComplexes) && !target.is_in(kComplexes)) return fit_real_parts(from, count, to, place);
  const void* atoms = from.data();
  Kernel(Op::Convert, {&source, 1}, target)(to.data(place), &atoms, count);
  if (target.is_in(kFloats)) return before_overflow(from, count, to.data(place), target);
  count = leading_finite(atoms, count, source);
  const bool is_whole = source.is_in({Base::Bool, kIntegers});
  if (target.base() == Base::Mod)
    return is_whole ? count : before_missing_residue(from, count, target.modulus());
  if (is_whole) return before_change<Integer>(from, count, to.data(place), target, Base::Int);
  return before_change<Rational>(from, count, to.data(place), target, Base::Rat);
}

}  // namespace tiezip
