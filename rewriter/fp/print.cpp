#include "rewriter/fp/print.hpp"

#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "rewriter/fp/limits.hpp"

namespace tiezip::fp {
namespace {

std::string atom_text(const Object& atom) {
  if (atom.is_small()) return std::to_string(atom.small());
  if (atom.is_number()) return atom.number().to_string();
  if (atom.is_boolean()) return atom.is_true() ? "*t*" : "*f*";
  if (atom.is_string()) return atom.is_quoted() ? '"' + atom.text() + '"' : atom.text();
  return atom.is_bottom() ? "⊥" : "<>";
}

// Stops soon after `limit` bytes.
std::string text_of(const Object& object, std::size_t limit) {
  std::string text;
  std::vector<std::span<const Object>> open = {{&object, 1}};
  while (text.size() <= limit) {
    const Object& next = open.back().front();
    open.back() = open.back().subspan(1);
    if (next.size() > 0) {
      text += '<';
      open.push_back(next.items());
      continue;
    }
    text += atom_text(next);
    for (; open.back().empty(); text += '>') {
      open.pop_back();
      if (open.empty()) return text;
    }
    text += ", ";
  }
  return text;
}

std::string joined(const std::vector<Expr>& parts, std::string_view separator) {
  std::string text;
  for (const Expr& part : parts) text.append(text.empty() ? "" : separator).append(to_source(part));
  return text;
}

}  // namespace

std::string to_source(const Object& object) {
  std::string text = text_of(object, limits::kFpTextBytes);
  if (text.size() <= limits::kFpTextBytes) return text;
  throw Error(fmt::format("the object's text is longer than the limit of {} MiB", limits::kFpTextBytes >> 20),
              "ask for a part of it, with a selector");
}

std::string abridged(const Object& object, std::size_t length) {
  std::string text = text_of(object, length);
  if (text.size() <= length) return text;
  while ((text[length] & 0xC0) == 0x80) --length;
  return text.substr(0, length) + "...";
}

std::string to_source(const Expr& function) {
  const std::vector<Expr>& parts = function.parts;
  switch (function.form) {
    case Form::Primitive: return std::string(describe(function.primitive).name);
    case Form::Selector: return std::to_string(function.index);
    case Form::Constant: return "'" + to_source(function.constant) + "'";
    case Form::Call: return function.name;
    case Form::Compose: return joined(parts, ":");
    case Form::Construct: return "[" + joined(parts, ", ") + "]";
    case Form::Condition:
      return fmt::format("({} -> {}; {})", to_source(parts[0]), to_source(parts[1]), to_source(parts[2]));
    case Form::Insert: return "(in " + to_source(parts[0]) + ")";
    case Form::ApplyToAll: return "(aa " + to_source(parts[0]) + ")";
    case Form::While: break;
  }
  return "(while " + joined(parts, "; ") + ")";
}

std::string to_source(const Program& program) {
  std::string text;
  for (const Definition& definition : program.definitions)
    text += fmt::format("def {} = {} endef\n", definition.name, to_source(definition.body));
  return text;
}

}  // namespace tiezip::fp
