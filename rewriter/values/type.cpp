#include "rewriter/values/type.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <mutex>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "rewriter/base/error.hpp"
#include "rewriter/numbers/integer.hpp"

namespace tiezip {
namespace {

const std::vector<TypeNode>& plain_atoms() {
  static const std::vector<TypeNode> nodes = [] {
    std::vector<TypeNode> made;
    for (const char* name : {"bool", "int", "rat", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64",
                             "f32", "f64", "c64", "c128", "", "complex"}) {
      made.push_back({static_cast<Base>(made.size()), true, 0, name, {}});
    }
    return made;
  }();
  return nodes;
}

struct NodeOrder {
  bool operator()(const TypeNode& a, const TypeNode& b) const {
    return std::tie(a.base, a.name, a.parts) < std::tie(b.base, b.name, b.parts);
  }
};

}  // namespace

std::string Level::to_string() const {
  if (is_constant()) return std::to_string(offset);
  if (is_unsolved()) return "?";
  const std::string name = variable < 3 ? std::string(1, "nmk"[variable]) : fmt::format("n{}", variable);
  return offset == 0 ? name : fmt::format("{}+{}", name, offset);
}

Type::Type(Base base) : node_(&plain_atoms().at(static_cast<std::size_t>(base))) {}

Type Type::intern(TypeNode node) {
  static std::mutex mutex;
  static std::set<TypeNode, NodeOrder> nodes;
  const std::scoped_lock lock(mutex);
  return {&*nodes.insert(std::move(node)).first, {}, false};
}

Type Type::modular(std::uint64_t prime) {
  return intern({Base::Mod, true, prime, fmt::format("mod{}", prime), {}});
}

Type Type::abstract(const std::string& name) { return intern({Base::Abstract, true, 0, name, {}}); }

Type Type::tuple(std::vector<Type> parts) {
  const bool is_scalar = std::ranges::all_of(parts, &Type::is_scalar);
  return intern({Base::Tuple, is_scalar, 0, "", std::move(parts)});
}

std::optional<Type> Type::named(std::string_view name) {
  for (const TypeNode& node : plain_atoms()) {
    if (node.name == name && !name.empty()) return Type(node.base);
  }
  if (!name.starts_with("mod") || name.size() == 3 || name.find_first_not_of("0123456789", 3) != name.npos) {
    return std::nullopt;
  }
  std::uint64_t modulus = 0;
  std::from_chars(name.data() + 3, name.data() + name.size(), modulus);
  if (!Integer(modulus).is_prime()) {
    throw Error(fmt::format("the modulus of {:.60} is not a prime below 2^64", name),
                "use a prime, as in mod998244353, or a wrapping type such as u32");
  }
  return modular(modulus);
}

std::vector<Type> Type::leaves() const {
  if (!is_tuple()) return {*this};
  std::vector<Type> all;
  for (const Type part : parts()) std::ranges::copy(part.leaves(), std::back_inserter(all));
  return all;
}

int Type::width() const { return 8 << (static_cast<int>(base()) - static_cast<int>(Base::I8)) % 4; }

std::string Type::to_string() const {
  if (is_list_) {
    std::string list = "[" + element().to_string() + "]";
    if (level_.is_unsolved()) return list;
    const bool is_sum = !level_.is_constant() && level_.offset != 0;
    return list + (is_sum ? "^(" + level_.to_string() + ")" : "^" + level_.to_string());
  }
  if (is_atom()) return node_->name;
  std::vector<std::string> names;
  for (const Type part : parts()) names.push_back(part.to_string());
  return fmt::format("({})", fmt::join(names, ", "));
}

}  // namespace tiezip
