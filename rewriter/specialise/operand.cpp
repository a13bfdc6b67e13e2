#include "rewriter/specialise/operand.hpp"

#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/modules/prelude.hpp"

namespace tiezip {
namespace {

bool any_closure(const Closure& closure, bool (*test)(const Closure&)) {
  return test(closure) || std::ranges::any_of(closure.arguments, [&](const Operand& argument) {
           return argument.closure && any_closure(*argument.closure, test);
         });
}

void spend_size(const Closure& closure, std::size_t& left) {
  if (left > 0) --left;
  for (const Operand& argument : closure.arguments) {
    if (argument.closure && left > 0) spend_size(*argument.closure, left);
  }
}

void append_key(const Closure& closure, std::string& key) {
  const auto append = [&](Type type, std::size_t arity) {
    key += fmt::format(" {:x}/{}", unsolved(type).hash(), arity);
  };
  key += fmt::format("({} {} {}", closure.builtin ? closure.builtin->name() : "",
                     static_cast<const void*>(closure.definition), static_cast<const void*>(closure.opaque));
  append(closure.type.result, closure.type.arity);
  for (const Settled& type : closure.type_arguments) append(type.result, type.arity);
  for (const Operand& argument : closure.arguments) {
    if (argument.closure) {
      append_key(*argument.closure, key);
    } else {
      append(argument.term.type(), argument.term.type().is_list() ? 1 : 0);
    }
  }
  key += ')';
}

Spelling spelling_of(Type type) {
  if (type.is_scalar() || type.is_list()) return {.form = Spelling::Form::Hole};
  Spelling tuple{.form = Spelling::Form::Tuple};
  for (const Type part : type.parts()) tuple.parts.push_back(spelling_of(part));
  return tuple;
}

Spelling head_of(const Closure& closure) {
  if (closure.builtin) return {.text = closure.builtin->name()};
  if (closure.opaque) return closure.opaque->spelling.parts[0];
  return {.text = shown_name(*closure.definition->definition),
          .origin = closure.definition->definition->span};
}

}  // namespace

Type unsolved(Type type) {
  return map_levels(type, [](Level) { return Level::unsolved(); });
}

void require_bounded(const Closure& closure, const Span& span) {
  std::size_t left = limits::kFunctionArgumentSize;
  spend_size(closure, left);
  if (left > 0) return;
  throw Error(
      span,
      fmt::format("a function argument grows past the limit of {} parts", limits::kFunctionArgumentSize),
      "a recursive call must pass its function arguments on without wrapping them");
}

std::string key_of(const Closure& closure) {
  std::string key;
  append_key(closure, key);
  return key;
}

Spelling spelling_of(const Closure& closure) {
  std::vector<Spelling> parts = {head_of(closure)};
  for (const Operand& argument : closure.arguments) {
    parts.push_back(argument.closure ? spelling_of(*argument.closure) : spelling_of(argument.term.type()));
  }
  const auto fold = [&](Spelling::Form form, std::ptrdiff_t count) {
    if (std::ssize(parts) <= count) return;
    parts[0] = {.form = form, .parts = {parts.begin() + 1, parts.begin() + 1 + count}};
    parts.erase(parts.begin() + 1, parts.begin() + 1 + count);
  };
  if (closure.builtin == Builtin{.form = Builtin::Form::Composition}) fold(Spelling::Form::Composition, 2);
  if (closure.builtin == Builtin{.op = Op::If}) fold(Spelling::Form::Choice, 3);
  if (parts.size() == 1) return parts[0];
  return {.form = Spelling::Form::Application, .parts = std::move(parts)};
}

bool is_scalar_function(const Closure& closure) {
  return !any_closure(closure, [](const Closure& part) {
    return (part.builtin && part.builtin->works_on_lists()) ||
           (part.definition && part.definition->group->uses_lists);
  });
}

bool has_tuple_of_lists(const Closure& closure) {
  return any_closure(closure, [](const Closure& part) {
    return std::ranges::any_of(part.arguments, [](const Operand& argument) {
      return argument.term && !argument.term.type().element().is_scalar();
    });
  });
}

bool has_opaque(const Closure& closure) {
  return any_closure(closure, [](const Closure& part) { return part.opaque != nullptr; });
}

Closure map_terms(const Closure& closure, const std::function<Term(const Operand&)>& change) {
  Closure changed = closure;
  for (Operand& argument : changed.arguments) {
    if (argument.closure) {
      argument.closure = std::make_shared<Closure>(map_terms(*argument.closure, change));
    } else {
      argument.term = change(argument);
    }
  }
  return changed;
}

}  // namespace tiezip
