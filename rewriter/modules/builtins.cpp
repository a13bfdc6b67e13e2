#include "rewriter/modules/builtins.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "rewriter/base/limits.hpp"

namespace tiezip {

const std::vector<std::pair<std::string, Builtin>>& named_builtins() {
  using enum Builtin::Form;
  static const auto table = [] {
    std::vector<std::pair<std::string, Builtin>> all = {
        {"id", {.form = Projection, .index = 0, .count = 1}},
        {"pi0", {.form = Projection, .index = 0, .count = 2}},
        {"pi1", {.form = Projection, .index = 1, .count = 2}},
        {"fst", {.form = Field, .index = 0, .count = 2}},
        {"snd", {.form = Field, .index = 1, .count = 2}},
        {"tuples", {.form = Tuples}},
        {"inv", {.form = Primitive, .kind = Kind::Inv}},
        {"first", {.form = Primitive, .kind = Kind::First}},
        {"last", {.form = Primitive, .kind = Kind::Last}},
        {"len", {.form = Primitive, .kind = Kind::Len}},
        {"iota", {.form = Primitive, .kind = Kind::Iota}},
        {"roots", {.form = Primitive, .kind = Kind::Roots}},
        {"twiddles", {.form = Primitive, .kind = Kind::Twiddles}},
        {"tie_left", {.form = Half, .constructor = tiezip::Constructor::Tie, .index = 0}},
        {"tie_right", {.form = Half, .constructor = tiezip::Constructor::Tie, .index = 1}},
        {"zip_left", {.form = Half, .constructor = tiezip::Constructor::Zip, .index = 0}},
        {"zip_right", {.form = Half, .constructor = tiezip::Constructor::Zip, .index = 1}},
        {"(|)", {.form = Constructor, .constructor = tiezip::Constructor::Tie}},
        {"(><)", {.form = Constructor, .constructor = tiezip::Constructor::Zip}},
        {"(.)", {.form = Composition}},
        {"nan", {.form = Special, .index = 0, .count = 0}},
        {"inf", {.form = Special, .index = 1, .count = 0}},
        {"nani", {.form = Special, .index = 0, .count = 1}},
        {"infi", {.form = Special, .index = 1, .count = 1}},
    };
    for (const tiezip::Operator& info : kOperators) {
      if (info.precedence == Precedence::Application && info.op != Op::Convert)
        all.emplace_back(info.name, Builtin{.op = info.op});
    }
    return all;
  }();
  return table;
}

std::string Builtin::name() const {
  for (const auto& [name, builtin] : named_builtins()) {
    if (builtin == *this) return name;
  }
  if (form == Form::Field) return fmt::format("part{}of{}", index + 1, count);
  return form == Form::Conversion ? type.to_string() : fmt::format("({})", describe(op).name);
}

std::optional<Builtin> find_builtin(std::string_view name) {
  if (name.starts_with(kBuiltinPrefix)) name.remove_prefix(kBuiltinPrefix.size());
  for (const auto& [known, builtin] : named_builtins()) {
    if (known == name) return builtin;
  }
  if (const auto type = Type::named(name)) return Builtin{.form = Builtin::Form::Conversion, .type = *type};
  Builtin field{.form = Builtin::Form::Field};
  const std::size_t of = name.find("of");
  if (!name.starts_with("part") || of == std::string_view::npos) return std::nullopt;
  std::from_chars(name.data() + 4, name.data() + of, field.index);
  std::from_chars(name.data() + of + 2, name.data() + name.size(), field.count);
  if (field.count > limits::kTypeSize) return std::nullopt;
  --field.index;
  return field.index < field.count && field.count > 2 && field.name() == name ? std::optional(field)
                                                                              : std::nullopt;
}

}  // namespace tiezip
