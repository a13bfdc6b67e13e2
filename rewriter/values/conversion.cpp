#include <cmath>

#include "rewriter/numbers/modular.hpp"
#include "rewriter/values/kernel.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

template <class From>
Rational exact(const From& value) {
  if constexpr (std::floating_point<From>) {
    return Rational::from_double(value);
  } else {
    return Rational(value);
  }
}

template <class From>
Integer whole(const From& value) {
  if constexpr (std::floating_point<From>) {
    return Integer::from_double(value);
  } else if constexpr (std::same_as<From, Rational>) {
    return value.truncate();
  } else {
    return Integer(value);
  }
}

// Rounds towards zero and saturates; NaN gives 0.
template <std::integral To, std::floating_point From>
To saturate(From value) {
  using Limits = std::numeric_limits<To>;
  if (std::isnan(value)) return 0;
  if (value <= static_cast<From>(Limits::min())) return Limits::min();
  return value >= static_cast<From>(Limits::max()) ? Limits::max() : static_cast<To>(value);
}

template <std::floating_point To, class From>
To nearest(const From& value) {
  if constexpr (std::is_arithmetic_v<From>) {
    return static_cast<To>(value);
  } else {
    return exact(value).template round_to<To>();
  }
}

// clang-format off
template <class Target, class From>
typename Target::Element convert(const From& value, std::uint64_t modulus) {
  using To = typename Target::Element;
  constexpr Base kBase = Target::kBase;
  constexpr bool kFromComplexFloat = requires { value.imag(); };
  if constexpr (kBase == Base::Mod) {
    const Rational fraction = exact(value);
    const Residue numerator = Residue::of(fraction.numerator(), modulus);
    return static_cast<To>((fraction.is_integer() ? numerator : numerator / Residue::of(fraction.denominator(), modulus)).value);
  }
  else if constexpr (std::same_as<To, From>) return value;
  else if constexpr (kBase == Base::Bool) return value != From{};
  else if constexpr (kBase == Base::Int) return whole(value);
  else if constexpr (kBase == Base::Rat) return exact(value);
  else if constexpr (kRealFloats.has(kBase)) return nearest<To>(value);
  else if constexpr (kBase == Base::Complex && kFromComplexFloat) return To(exact(value.real()), exact(value.imag()));
  else if constexpr (kBase == Base::Complex) return To(exact(value));
  else if constexpr (std::same_as<From, Cyclotomic>) return To(value.approximate());
  else if constexpr (kFromComplexFloat) return To(value);
  else if constexpr (kComplexFloats.has(kBase)) return To(nearest<typename To::value_type>(value));
  else if constexpr (std::floating_point<From>) return saturate<To>(value);
  else if constexpr (std::integral<From>) return static_cast<To>(value);
  else return static_cast<To>(whole(value).low_bits());
}
// clang-format on

template <class Target, class From>
void loop(const Kernel& kernel, void* results, const void* const* operands, std::size_t count) {
  const std::uint64_t modulus = kernel.result().modulus();
  auto* converted = static_cast<typename Target::Element*>(results);
  for (std::size_t i = 0; i < count; ++i)
    converted[i] = convert<Target>(static_cast<const From*>(operands[0])[i], modulus);
}

}  // namespace

Kernel::Loop conversion_loop(Type from, Type to) {
  return visit_storage(to, [&]<class Target>(Target) {
    return visit_storage(from, []<class Origin>(Origin) -> Kernel::Loop {
      if constexpr (Target::kBase != Base::Abstract && convertible_to(Target::kBase).has(Origin::kBase)) {
        return loop<Target, typename Origin::Element>;
      } else {
        return nullptr;
      }
    });
  });
}

}  // namespace tiezip
