#pragma once

#include <array>
#include <string_view>

#include "rewriter/fp/object.hpp"

namespace tiezip::fp {

// Those that take a pair come first, up to Apndr.
enum class Primitive : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Less,
  Greater,
  Eq,
  And,
  Or,
  Distl,
  Distr,
  Apndl,
  Apndr,
  Id,
  Atom,
  Null,
  Not,
  Length,
  Tl,
  Tlr,
  Rotl,
  Rotr,
  Trans
};

struct PrimitiveInfo {
  Primitive primitive;
  std::string_view name;
  std::string_view needs;  // what it takes; of anything else it gives ⊥
};

inline constexpr std::array<PrimitiveInfo, 23> kPrimitives = {{
    {Primitive::Add, "+", "a pair of numbers"},
    {Primitive::Subtract, "-", "a pair of numbers"},
    {Primitive::Multiply, "*", "a pair of numbers"},
    {Primitive::Divide, "/", "a pair of numbers, the second not 0"},
    {Primitive::Less, "less", "a pair of numbers"},
    {Primitive::Greater, "greater", "a pair of numbers"},
    {Primitive::Eq, "eq", "a pair"},
    {Primitive::And, "and", "a pair of truth values"},
    {Primitive::Or, "or", "a pair of truth values"},
    {Primitive::Distl, "distl", "a pair whose second item is a sequence"},
    {Primitive::Distr, "distr", "a pair whose first item is a sequence"},
    {Primitive::Apndl, "apndl", "a pair whose second item is a sequence"},
    {Primitive::Apndr, "apndr", "a pair whose first item is a sequence"},
    {Primitive::Id, "id", "an object"},
    {Primitive::Atom, "atom", "an object"},
    {Primitive::Null, "null", "an object"},
    {Primitive::Not, "not", "a truth value"},
    {Primitive::Length, "length", "a sequence"},
    {Primitive::Tl, "tl", "a sequence that is not empty"},
    {Primitive::Tlr, "tlr", "a sequence that is not empty"},
    {Primitive::Rotl, "rotl", "a sequence"},
    {Primitive::Rotr, "rotr", "a sequence"},
    {Primitive::Trans, "trans", "a sequence of sequences of one length"},
}};

constexpr const PrimitiveInfo& describe(Primitive primitive) {
  return kPrimitives[static_cast<std::size_t>(primitive)];
}
constexpr bool takes_pair(Primitive primitive) { return primitive <= Primitive::Apndr; }

// The value on an object other than ⊥. It spends from the budget for long objects.
Object value_of(Primitive primitive, const Object& x, Budget& budget);
// The same on <a, b>, for a primitive that takes a pair.
Object value_of(Primitive primitive, const Object& a, const Object& b, Budget& budget);

}  // namespace tiezip::fp
