#include "exec/native/loose.hpp"

#include <fmt/core.h>

#include "rewriter/values/storage.hpp"

namespace tiezip::native {

bool may_be_loose(Type type) {
  return type.is_in(Base::Mod) && type.modulus() > 2 && type.modulus() >> (8 * storage_bytes(type) - 2) == 0;
}

Name reduced(KernelText& text, Type type, Name name, int bound) {
  while (text.bound(name) > bound) {
    const int half = (text.bound(name) + 1) / 2;
    name = text.bounded(text.call(type, fmt::format("below<{}>", half), {name}), half);
  }
  return name;
}

Name loose_sum(KernelText& text, Type type, Name a, Name b, bool subtracts) {
  while (text.bound(a) + text.bound(b) > kLoosest) {
    Name& larger = text.bound(a) > text.bound(b) ? a : b;
    larger = reduced(text, type, larger, kLoosest / 2);
  }
  const std::string function = subtracts ? fmt::format("subtract_loosely<{}>", text.bound(b)) : "add_loosely";
  return text.bounded(text.call(type, function, {a, b}), text.bound(a) + text.bound(b));
}

Name loose_product(KernelText& text, Type type, const Name& a, const Name& multiplier) {
  return text.bounded(text.call(type, "scale_loosely", {a, multiplier}), 2);
}

}  // namespace tiezip::native
