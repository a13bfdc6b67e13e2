#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tiezip {

// Abstract is an element type that a claim leaves open. Nothing is known of it but equality.
enum class Base : std::uint8_t {
  Bool,
  Int,
  Rat,
  I8,
  I16,
  I32,
  I64,
  U8,
  U16,
  U32,
  U64,
  F32,
  F64,
  C64,
  C128,
  Mod,
  Complex,
  Abstract,
  Tuple
};

// A set of bases: what an operator accepts.
class Bases {
 public:
  constexpr Bases() = default;
  constexpr Bases(Base base) : bits_(1U << static_cast<unsigned>(base)) {}
  constexpr Bases(std::initializer_list<Bases> sets) {
    for (const Bases set : sets) bits_ |= set.bits_;
  }
  constexpr bool has(Base base) const { return !(*this & base).empty(); }
  constexpr bool empty() const { return bits_ == 0; }
  friend constexpr Bases operator&(Bases a, Bases b) {
    a.bits_ &= b.bits_;
    return a;
  }
  friend constexpr bool operator==(Bases, Bases) = default;

 private:
  std::uint32_t bits_ = 0;
};

inline constexpr Bases kSigned{Base::I8, Base::I16, Base::I32, Base::I64};
inline constexpr Bases kUnsigned{Base::U8, Base::U16, Base::U32, Base::U64};
inline constexpr Bases kMachineIntegers{kSigned, kUnsigned};
inline constexpr Bases kIntegers{Base::Int, kMachineIntegers};
inline constexpr Bases kRealFloats{Base::F32, Base::F64};
inline constexpr Bases kComplexFloats{Base::C64, Base::C128};
inline constexpr Bases kFloats{kRealFloats, kComplexFloats};
inline constexpr Bases kComplexes{kComplexFloats, Base::Complex};
inline constexpr Bases kReals{kIntegers, Base::Rat, kRealFloats};
inline constexpr Bases kFields{Base::Rat, kFloats, Base::Mod, Base::Complex};
inline constexpr Bases kNumbers{kIntegers, kFields};
inline constexpr Bases kWithRoots{kComplexes, Base::Mod};
inline constexpr Bases kOrdered{Base::Bool, kReals};
inline constexpr Bases kAtoms{Base::Bool, kNumbers, Base::Abstract};
inline constexpr Bases kFixedSize{Base::Bool, kMachineIntegers, kFloats, Base::Mod};

// A list's level: a variable plus a constant, or a constant. Variables range over all natural numbers and
// offsets are never negative, so n + 1 is any level but 0.
struct Level {
  static constexpr std::int16_t kNoVariable = -1;
  static constexpr std::int16_t kUnsolved = -2;  // only while a definition is being specialised

  std::int16_t variable = kNoVariable;
  std::int16_t offset = 0;

  static Level constant(int value) { return Level{}.plus(value); }
  static Level of_variable(int index, int offset = 0) {
    return Level{static_cast<std::int16_t>(index)}.plus(offset);
  }
  static Level unsolved() { return {kUnsolved}; }

  bool is_constant() const { return variable == kNoVariable; }
  bool is_unsolved() const { return variable == kUnsolved; }
  Level plus(int amount) const {
    return is_unsolved() ? *this : Level{variable, static_cast<std::int16_t>(offset + amount)};
  }
  std::string to_string() const;
  friend auto operator<=>(Level, Level) = default;
};

struct TypeNode {
  Base base;
  bool is_scalar;
  std::uint64_t modulus;
  std::string name;
  std::vector<class Type> parts;
};

// An atom, a tuple, or a list with its level. A scalar is an atom or a tuple of scalars. Cheap to copy.
class Type {
 public:
  Type() : Type(Base::Bool) {}
  // For every base but Mod, Abstract and Tuple.
  Type(Base base);
  static Type modular(std::uint64_t prime);
  static Type abstract(const std::string& name);
  static Type tuple(std::vector<Type> parts);
  static Type list(Type element, Level level) { return {element.node_, level, true}; }
  // The atom of that name, such as i64 or mod17. Throws Error for a modulus that is no prime below 2^64.
  static std::optional<Type> named(std::string_view name);

  bool is_list() const { return is_list_; }
  bool is_tuple() const { return !is_list_ && node_->base == Base::Tuple; }
  bool is_scalar() const { return !is_list_ && node_->is_scalar; }
  bool is_atom() const { return !is_list_ && node_->base != Base::Tuple; }
  bool is_in(Bases bases) const { return !is_list_ && bases.has(node_->base); }

  // Of a list, these three describe the element.
  Base base() const { return node_->base; }
  std::uint64_t modulus() const { return node_->modulus; }
  std::span<const Type> parts() const { return node_->parts; }

  // A list's element type; any other type itself.
  Type element() const { return {node_, {}, false}; }
  Level level() const { return level_; }
  // The atoms and lists that a tuple is made of, left to right; any other type alone.
  std::vector<Type> leaves() const;
  // Of a machine integer, in bits.
  int width() const;

  std::string to_string() const;
  std::size_t hash() const {
    return reinterpret_cast<std::size_t>(node_) +
           (is_list_ ? level_.variable * 4099 + level_.offset + 8192 : 0);
  }
  friend auto operator<=>(const Type&, const Type&) = default;

 private:
  Type(const TypeNode* node, Level level, bool is_list) : node_(node), level_(level), is_list_(is_list) {}
  static Type intern(TypeNode node);

  const TypeNode* node_;
  Level level_;
  bool is_list_ = false;
};

// `type` with the level of each list in it replaced.
template <class Change>
Type map_levels(Type type, Change&& change) {
  if (type.is_scalar()) return type;
  if (type.is_list()) return Type::list(type.element(), change(type.level()));
  std::vector<Type> parts;
  for (const Type part : type.parts()) parts.push_back(map_levels(part, change));
  return Type::tuple(std::move(parts));
}

}  // namespace tiezip
