#include "rewriter/fp/primitives.hpp"

#include <algorithm>

#include "rewriter/base/error.hpp"

namespace tiezip::fp {
namespace {

using enum Primitive;

Rational exact_result(Primitive primitive, const Rational& a, const Rational& b) try {
  if (primitive == Add || primitive == Subtract) return primitive == Add ? a + b : a - b;
  return primitive == Multiply ? a * b : a / b;
} catch (const Error& too_long) {
  // Its remedy, a type of fixed size, is none in FP.
  throw Error(too_long.what(), "look for a loop that never ends");
}

Object exact_arithmetic(Primitive primitive, const Object& first, const Object& second, Budget& budget) {
  if (!first.is_number() || !second.is_number()) return {};
  const Rational a = first.number();
  const Rational b = second.number();
  for (const Rational* each : {&a, &b})
    budget.spend((each->numerator().bit_length() + each->denominator().bit_length()) / 64);
  if (primitive == Less || primitive == Greater) return Object::boolean(primitive == Less ? a < b : a > b);
  if (primitive == Divide && b.is_zero()) return {};
  return Object::number(exact_result(primitive, a, b));
}

Object distribute(const Object& one, const Object& many, bool one_is_first, Budget& budget) {
  if (!many.is_sequence()) return {};
  budget.spend(many.size());
  return Object::tabulate(many.size(), [&](std::size_t i) {
    return one_is_first ? Object::pair(one, many[i]) : Object::pair(many[i], one);
  });
}

Object transpose(const Object& x, Budget& budget) {
  if (x.size() == 0) return x.is_sequence() ? x : Object();
  const std::size_t width = x[0].size();
  const auto fits = [&](const Object& row) { return row.is_sequence() && row.size() == width; };
  if (!std::ranges::all_of(x.items(), fits)) return {};
  budget.spend(x.size() * width);
  return Object::tabulate(width, [&](std::size_t j) {
    return Object::tabulate(x.size(), [&](std::size_t i) { return x[i][j]; });
  });
}

Object rotate(const Object& x, bool leftwards) {
  if (x.size() == 0) return x.is_sequence() ? x : Object();
  const std::size_t rest = x.size() - 1;
  return leftwards ? x.slice(1, rest).with_last(x[0]) : x.slice(0, rest).with_first(x[rest]);
}

[[gnu::noinline]] Object general_value(Primitive primitive, const Object& a, const Object& b,
                                       Budget& budget) {
  switch (primitive) {
    case Eq: return Object::boolean(same(a, b, budget));
    case And:
    case Or:
      if (!a.is_boolean() || !b.is_boolean()) return {};
      return a.is_true() == (primitive == Or) ? a : b;
    case Distl: return distribute(a, b, true, budget);
    case Distr: return distribute(b, a, false, budget);
    case Apndl: return b.is_sequence() ? b.with_first(a) : Object();
    case Apndr: return a.is_sequence() ? a.with_last(b) : Object();
    default: return exact_arithmetic(primitive, a, b, budget);
  }
}

}  // namespace

Object value_of(Primitive primitive, const Object& a, const Object& b, Budget& budget) {
  if (a.is_small() && b.is_small()) {
    std::int64_t result = 0;
    if ((primitive == Add && !__builtin_add_overflow(a.small(), b.small(), &result)) ||
        (primitive == Multiply && !__builtin_mul_overflow(a.small(), b.small(), &result)) ||
        (primitive == Subtract && !__builtin_sub_overflow(a.small(), b.small(), &result)))
      return Object::integer(result);
    if (primitive == Less) return Object::boolean(a.small() < b.small());
    if (primitive == Greater) return Object::boolean(a.small() > b.small());
    if (primitive == Eq) return Object::boolean(a.small() == b.small());
  }
  return general_value(primitive, a, b, budget);
}

Object value_of(Primitive primitive, const Object& x, Budget& budget) {
  switch (primitive) {
    case Id: return x;
    case Atom: return Object::boolean(x.size() == 0);
    case Null: return Object::boolean(x.is_sequence() && x.size() == 0);
    case Not: return x.is_boolean() ? Object::boolean(!x.is_true()) : Object();
    case Length: return x.is_sequence() ? Object::integer(x.size()) : Object();
    case Tl:
    case Tlr: return x.size() > 0 ? x.slice(primitive == Tl ? 1 : 0, x.size() - 1) : Object();
    case Rotl:
    case Rotr: return rotate(x, primitive == Rotl);
    case Trans: return transpose(x, budget);
    default: return x.size() == 2 ? value_of(primitive, x[0], x[1], budget) : Object();
  }
}

}  // namespace tiezip::fp
