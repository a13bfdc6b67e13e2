#include <cmath>

#include <fmt/format.h>

#include "rewriter/values/storage.hpp"
#include "rewriter/values/value.hpp"

namespace tiezip {
namespace {

template <std::floating_point T>
std::string shortest(T value) {
  return std::isnan(value) ? "nan" : fmt::format("{}", value);
}

template <std::floating_point T>
std::string atom_text(T value) {
  const std::string digits = shortest(value);
  return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

template <std::floating_point T>
std::string atom_text(std::complex<T> value) {
  // Adding 0 drops the sign of a zero, which no complex literal could bring back.
  return fmt::format("{} {} {}i", shortest(value.real() + T{0}), value.imag() < 0 ? '-' : '+',
                     shortest(std::abs(value.imag())));
}

std::string atom_text(const Cyclotomic& value) {
  const auto parts = value.rational_parts();
  if (!parts) return atom_text(value.approximate());
  const auto& [real, imaginary] = *parts;
  if (imaginary.is_zero()) return real.to_string();
  const std::string magnitude = abs(imaginary.numerator()).to_string() + "i" +
                                (imaginary.is_integer() ? "" : "/" + imaginary.denominator().to_string());
  if (real.is_zero()) return (imaginary.sign() < 0 ? "-" : "") + magnitude;
  return fmt::format("{} {} {}", real.to_string(), imaginary.sign() < 0 ? '-' : '+', magnitude);
}

std::string atom_text(const Integer& value) { return value.to_string(); }
std::string atom_text(const Rational& value) { return value.to_string(); }
std::string atom_text(std::integral auto value) { return fmt::format("{}", value); }

void append(std::string& text, const Value& value, Type type) {
  if (type.is_atom()) {
    text += visit_storage(type, [&]<class S>(S) { return atom_text(value.as<typename S::Element>()); });
    return;
  }
  text += type.is_list() ? '[' : '(';
  for (std::size_t i = 0; i < value.items().size(); ++i) {
    if (i > 0) text += ", ";
    append(text, value.items()[i], type.is_list() ? type.element() : type.parts()[i]);
  }
  text += type.is_list() ? ']' : ')';
}

}  // namespace

std::string to_source(const Value& value, Type type) {
  std::string text;
  append(text, value, type);
  return text;
}

}  // namespace tiezip
