#pragma once

#include <array>
#include <cstring>
#include <memory>
#include <variant>

#include "rewriter/numbers/cyclotomic.hpp"
#include "rewriter/values/operators.hpp"

namespace tiezip {

struct TermNode;

// A value of the language. It does not know its Type: whoever holds it does.
class Value {
 public:
  Value() = default;
  // An atom, in the C++ type that storage.hpp gives for it.
  template <class T>
  static Value of(T atom) {
    Value value;
    if constexpr (std::is_trivially_copyable_v<T>) {
      std::memcpy(value.data(), &atom, sizeof atom);
    } else {
      value.content_ = std::move(atom);
    }
    return value;
  }
  // A tuple or a list.
  static Value of_items(std::vector<Value> items);
  // An atom that is known only as a term. See Evaluator.
  static Value symbolic(const TermNode* term);
  // 0 or false, or a tuple of them.
  static Value zero(Type scalar);
  // A copy of the stored atom at `element`.
  static Value load(Type atom, const void* element);

  template <class T>
  T as() const {
    if constexpr (std::is_trivially_copyable_v<T>) {
      T atom;
      std::memcpy(static_cast<void*>(&atom), data(), sizeof atom);
      return atom;
    } else {
      return std::get<T>(content_);
    }
  }
  bool has_items() const { return std::holds_alternative<Items>(content_); }
  const std::vector<Value>& items() const { return *std::get<Items>(content_); }
  // Null unless this is a symbolic atom.
  const TermNode* term() const {
    const auto* term = std::get_if<const TermNode*>(&content_);
    return term ? *term : nullptr;
  }

  // Where an atom is stored, for a Kernel.
  void* data() {
    return std::visit([](auto& stored) { return static_cast<void*>(&stored); }, content_);
  }
  const void* data() const { return const_cast<Value*>(this)->data(); }
  // Assigns an atom to the constructed `element`.
  void store(Type atom, void* element) const;

  // The same bits throughout, so NaNs may differ. same() is the language's equation.
  friend bool operator==(const Value& a, const Value& b);
  std::size_t hash() const;

 private:
  struct Bits {
    alignas(8) std::array<unsigned char, 16> bytes;
    friend bool operator==(const Bits&, const Bits&) = default;
  };
  using Items = std::shared_ptr<const std::vector<Value>>;

  std::variant<Bits, Integer, Rational, Cyclotomic, Items, const TermNode*> content_;
};

// One operator on concrete atoms. `result` is its result type.
Value apply(Op op, std::span<const Type> types, std::span<const Value> operands, Type result);
Value convert(const Value& value, Type from, Type to);
// The number real + imaginary * i in `atom`, as a literal takes it. In an abstract type it labels an element.
Value number(Type atom, const Rational& real, const Rational& imaginary = {});

// The = of theorems: on floats the same bits, with all NaNs alike.
bool same(const Value& a, const Value& b, Type type);
// The = of examples: on floats within 1e-9 (1e-4 at single precision) of the largest magnitude on either
// side.
bool close(const Value& a, const Value& b, Type type);

// In source syntax, such as [7, 4, 3, 1] or 1.5 - 2i. Floats read back to the same bits.
std::string to_source(const Value& value, Type type);

}  // namespace tiezip
