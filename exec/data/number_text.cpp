#include "exec/data/number_text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <boost/algorithm/string/predicate.hpp>

#include "exec/data/fit.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

using Written = InputHint::Written;

// No type holds a number that is written with a larger exponent, short of the limit on exact ones.
constexpr int kLargestExponent = 100000;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_sign(char c) { return c == '+' || c == '-'; }
bool is_word(std::string_view text, std::string_view word) {
  return text.size() == word.size() && boost::iequals(text, word, std::locale::classic());
}
bool is_hex(std::string_view text) { return text.starts_with("0x") || text.starts_with("0X"); }

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

bool take(std::string_view& text, char c) {
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

// A real number, taken apart.
struct Real {
  Written kind = Written::Integer;
  bool is_negative = false;
  bool is_finite = true;
  int base = 10;
  std::string_view magnitude;  // all but the sign
  std::string_view whole;
  std::string_view decimals;  // or the denominator
  std::string_view exponent;
};

std::optional<Real> decimal(Real real, std::string_view rest) {
  real.kind = Written::Decimal;
  if (take(rest, '.')) real.decimals = take_digits(rest);
  if (real.whole.empty() && real.decimals.empty()) {
    real.is_finite = false;
    const auto is_spelled = [&](std::string_view word) { return is_word(real.magnitude, word); };
    return is_spelled("nan") || is_spelled("inf") || is_spelled("infinity") ? std::optional(real)
                                                                            : std::nullopt;
  }
  if (take(rest, 'e') || take(rest, 'E')) {
    const bool has_sign = take(rest, '+');
    real.exponent = rest;
    if (!has_sign) take(rest, '-');
    if (take_digits(rest).empty()) return std::nullopt;
  }
  return rest.empty() ? std::optional(real) : std::nullopt;
}

std::optional<Real> split_real(std::string_view text) {
  Real real;
  real.is_negative = take(text, '-');
  if (!real.is_negative) take(text, '+');
  while (take(text, ' ')) continue;
  real.magnitude = text;
  if (is_hex(text)) {
    real.base = 16;
    real.whole = text.substr(2);
    const bool is_valid =
        !real.whole.empty() && real.whole.find_first_not_of("0123456789abcdefABCDEF") == text.npos;
    return is_valid ? std::optional(real) : std::nullopt;
  }
  real.whole = take_digits(text);
  if (!real.whole.empty() && text.empty()) return real;
  if (real.whole.empty() || !take(text, '/')) return decimal(real, text);
  real.kind = Written::Fraction;
  real.decimals = take_digits(text);
  return text.empty() && real.decimals.find_first_not_of('0') != text.npos ? std::optional(real)
                                                                           : std::nullopt;
}

std::optional<std::array<Real, 2>> split_complex(std::string_view text) {
  if (text.size() < 2 || std::string_view("ijIJ").find(text.back()) == text.npos) return std::nullopt;
  text.remove_suffix(1);
  if (text.ends_with('*')) text.remove_suffix(1);
  if (text.empty()) return std::nullopt;
  std::size_t cut = text.size() - 1;
  while (cut > 0 && (!is_sign(text[cut]) || text[cut - 1] == 'e' || text[cut - 1] == 'E')) --cut;
  std::string_view first = cut == 0 ? "0" : text.substr(0, cut);
  while (first.ends_with(' ')) first.remove_suffix(1);
  std::string_view second = text.substr(cut);
  if (is_sign(second[0]) && second.find_first_not_of(' ', 1) == text.npos)
    second = second[0] == '-' ? "-1" : "1";
  const auto real = split_real(first);
  const auto imaginary = split_real(second);
  if (!real || !imaginary) return std::nullopt;
  return std::array{*real, *imaginary};
}

std::optional<Rational> exact(const Real& real) {
  if (!real.is_finite) return std::nullopt;
  Rational value;
  if (real.kind == Written::Decimal) {
    int exponent = 0;
    const auto read =
        std::from_chars(real.exponent.data(), real.exponent.data() + real.exponent.size(), exponent);
    if (read.ec == std::errc::result_out_of_range || exponent > kLargestExponent ||
        exponent < -kLargestExponent)
      return std::nullopt;
    const std::string digits = std::string(real.whole) + std::string(real.decimals);
    const std::ptrdiff_t shift = exponent - std::ssize(real.decimals);
    const Integer scale = Integer::from_digits("1" + std::string(std::abs(shift), '0'));
    value = shift < 0 ? Rational(Integer::from_digits(digits), scale) : Integer::from_digits(digits) * scale;
  } else {
    value = Integer::from_digits(real.whole, real.base);
    if (real.kind == Written::Fraction) value = value / Integer::from_digits(real.decimals);
  }
  return real.is_negative ? -value : value;
}

template <std::floating_point T>
std::optional<T> nearest(const Real& real) {
  T value = 0;
  const std::string_view text = real.magnitude;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), value);
  if (read.ec == std::errc() && read.ptr == text.data() + text.size())
    return real.is_negative ? -value : value;
  const std::optional<Rational> fraction = exact(real);
  if (!fraction) return std::nullopt;
  value = fraction->round_to<T>();
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

template <class S>
bool store_real(const Real& real, const Real* imaginary, Column& column, std::size_t index) {
  using Atom = typename S::Element;
  Atom& atom = *static_cast<Atom*>(column.data(index));
  if constexpr (kComplexFloats.has(S::kBase)) {
    using Part = typename Atom::value_type;
    const auto first = nearest<Part>(real);
    const auto second = imaginary ? nearest<Part>(*imaginary) : Part{0};
    atom = {first.value_or(0), second.value_or(0)};
    return first && second;
  } else {
    if (imaginary && exact(*imaginary) != Rational()) return false;
    if constexpr (kRealFloats.has(S::kBase)) {
      const auto value = nearest<Atom>(real);
      atom = value.value_or(0);
      return value.has_value();
    } else {
      const std::optional<Rational> value = exact(real);
      if (!value || (S::kBase == Base::Mod && real.kind == Written::Decimal && !value->is_integer()))
        return false;
      Column fraction(Base::Rat, 1);
      fraction.set(0, Value::of(*value));
      return fit_atoms(fraction, 1, column, index) == 1;
    }
  }
}

// The usual case, with no exact arithmetic.
template <class S>
bool store_plain_integer(std::string_view text, Column& column, std::size_t index) {
  using Atom = typename S::Element;
  if constexpr (Bases{kIntegers, Base::Rat, Base::Mod}.has(S::kBase)) {
    std::conditional_t<std::integral<Atom>, Atom, std::int64_t> value = 0;
    const auto read = std::from_chars(text.data(), text.data() + text.size(), value);
    if (read.ec != std::errc() || read.ptr != text.data() + text.size()) return false;
    if constexpr (S::kBase == Base::Mod) value %= column.type().modulus();
    *static_cast<Atom*>(column.data(index)) = value;
    return true;
  }
  return false;
}

}  // namespace

std::optional<Written> written_kind(std::string_view text) {
  if (const auto real = split_real(text)) return real->kind;
  if (split_complex(text)) return Written::Complex;
  return is_word(text, "true") || is_word(text, "false") ? std::optional(Written::Bool) : std::nullopt;
}

bool store_number(std::string_view text, Column& column, std::size_t index) {
  return visit_storage(column.type(), [&]<class S>(S) {
    if (store_plain_integer<S>(text, column, index)) return true;
    if (const auto real = split_real(text)) return store_real<S>(*real, nullptr, column, index);
    if (const auto parts = split_complex(text))
      return store_real<S>(parts->front(), &parts->back(), column, index);
    if (S::kBase == Base::Bool) column.set(index, Value::of(is_word(text, "true")));
    return S::kBase == Base::Bool;
  });
}

}  // namespace tiezip
