#include "rewriter/values/value.hpp"

#include <string_view>

#include "rewriter/values/kernel.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {

Value Value::of_items(std::vector<Value> items) {
  Value value;
  value.content_ = std::make_shared<const std::vector<Value>>(std::move(items));
  return value;
}

Value Value::symbolic(const TermNode* term) {
  Value value;
  value.content_ = term;
  return value;
}

Value Value::zero(Type scalar) {
  if (scalar.is_atom()) return visit_storage(scalar, []<class S>(S) { return of(typename S::Element{}); });
  std::vector<Value> parts;
  for (const Type part : scalar.parts()) parts.push_back(zero(part));
  return of_items(std::move(parts));
}

Value Value::load(Type atom, const void* element) {
  return visit_storage(atom,
                       [&]<class S>(S) { return of(*static_cast<const typename S::Element*>(element)); });
}

void Value::store(Type atom, void* element) const {
  visit_storage(atom,
                [&]<class S>(S) { *static_cast<typename S::Element*>(element) = as<typename S::Element>(); });
}

bool operator==(const Value& a, const Value& b) {
  return a.content_ == b.content_ || (a.has_items() && b.has_items() && a.items() == b.items());
}

std::size_t Value::hash() const {
  return std::visit(
      []<class T>(const T& stored) -> std::size_t {
        if constexpr (std::same_as<T, Bits>) {
          return std::hash<std::string_view>()({reinterpret_cast<const char*>(&stored), sizeof stored});
        } else if constexpr (std::same_as<T, Items>) {
          std::size_t hash = 0;
          for (const Value& item : *stored) hash = hash * 1000003 + item.hash();
          return hash;
        } else if constexpr (std::is_pointer_v<T>) {
          return std::hash<T>()(stored);
        } else {
          return stored.hash();
        }
      },
      content_);
}

Value apply(Op op, std::span<const Type> types, std::span<const Value> operands, Type result) {
  std::array<const void*, 3> stored{};
  for (std::size_t i = 0; i < operands.size(); ++i) stored[i] = operands[i].data();
  Value value = Value::zero(result);
  Kernel(op, types, result)(value.data(), stored.data(), 1);
  return value;
}

Value convert(const Value& value, Type from, Type to) {
  return apply(Op::Convert, {&from, 1}, {&value, 1}, to);
}

Value number(Type atom, const Rational& real, const Rational& imaginary) {
  switch (atom.base()) {
    case Base::Abstract: return Value::of(real.floor());
    case Base::Complex: return Value::of(Cyclotomic(real, imaginary));
    case Base::C64: return Value::of(std::complex(real.round_to<float>(), imaginary.round_to<float>()));
    case Base::C128: return Value::of(std::complex(real.round_to<double>(), imaginary.round_to<double>()));
    default: return convert(Value::of(real), Base::Rat, atom);
  }
}

}  // namespace tiezip
