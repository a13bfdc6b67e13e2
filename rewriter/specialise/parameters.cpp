#include "rewriter/specialise/parameters.hpp"

#include <fmt/core.h>

#include "rewriter/specialise/coverage.hpp"
#include "rewriter/specialise/misfit.hpp"
#include "rewriter/typing/inference.hpp"

namespace tiezip {
namespace {

using ast::Expr;
using ast::TypeExpr;

const Expr* part_of(const Expr* pattern, std::size_t index) {
  return pattern && pattern->is(Expr::Form::Tuple) ? &pattern->parts[index] : nullptr;
}

const Expr* pattern_at(const ast::Clause& clause, std::size_t index) {
  return index < clause.patterns.size() ? &clause.patterns[index] : nullptr;
}

class PatternMaker {
 public:
  PatternMaker(TermStore& store, const ast::Clause& clause) : store_(store) {
    for (const Expr& pattern : clause.patterns)
      for_each_name(pattern, [&](const Expr& name) { names_.reserve(name.name); });
  }

  Term parameter(Type type, const Expr* written) {
    if (type.is_scalar()) return leaves.emplace_back(variable(type, written));
    if (type.is_list()) return leaves.emplace_back(list(type, written));
    std::vector<Term> parts;
    for (std::size_t i = 0; i < type.parts().size(); ++i)
      parts.push_back(parameter(type.parts()[i], part_of(written, i)));
    return store_.tuple(parts);
  }

  std::vector<Term> leaves;

 private:
  Term variable(Type type, const Expr* written) {
    const bool is_named = written && written->is(Expr::Form::Name);
    return store_.variable(is_named ? written->name : names_.fresh(type.is_list() ? "p" : "x"),
                           unsolved(type));
  }

  Term list(Type type, const Expr* written) {
    if (!written || !is_list_pattern(*written)) return variable(type, written);
    if (written->is(Expr::Form::List)) return items(type.element(), written->parts);
    const Term left = list(type, &written->parts[1]);
    return store_.join(written->parts[0].constructor, left, list(type, &written->parts[2]));
  }

  Term items(Type element, std::span<const Expr> written) {
    if (written.size() == 1) return store_.single(variable(element, written.data()));
    const Term left = items(element, written.first(written.size() / 2));
    return store_.join(Constructor::Tie, left, items(element, written.subspan(written.size() / 2)));
  }

  TermStore& store_;
  NameSupply names_;
};

std::size_t lists_in(const Operand& argument) {
  if (argument.term) return levels_in({&argument.term, 1}).size();
  std::size_t count = 0;
  for (const Operand& inner : argument.closure->arguments) count += lists_in(inner);
  return count;
}

void mark_matched(const Expr* pattern, Type type, std::size_t& next, std::set<std::size_t>& matched) {
  if (type.is_list()) {
    if (pattern && has_list_pattern(*pattern)) matched.insert(next);
    ++next;
  } else if (!type.is_scalar()) {
    for (std::size_t i = 0; i < type.parts().size(); ++i)
      mark_matched(part_of(pattern, i), type.parts()[i], next, matched);
  }
}

// The written types of the call's arguments and then of its result, or null where none is written.
std::vector<const TypeExpr*> written_types(const Closure& call) {
  const std::optional<TypeExpr>& signature = call.definition->definition->signature;
  std::vector<const TypeExpr*> types;
  const TypeExpr* rest = signature ? &*signature : nullptr;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const bool is_written = rest && rest->form == TypeExpr::Form::Function;
    types.push_back(is_written ? rest->parts.data() : nullptr);
    rest = is_written ? &rest->parts[1] : nullptr;
  }
  types.push_back(rest);
  return types;
}

void require_lists(TermStore& store, const TypeExpr& written, Term term, const Span& span) {
  if (written.form == TypeExpr::Form::List && !term.type().is_list()) throw list_needed(term, span);
  if (written.form != TypeExpr::Form::Tuple) return;
  for (std::size_t i = 0; i < written.parts.size(); ++i) {
    require_lists(store, written.parts[i], term.is(Kind::Tuple) ? term[i] : store.field(term, i), span);
  }
}

}  // namespace

void require_declared_lists(TermStore& store, const Closure& call, std::span<const Operand> arguments) {
  const std::vector<const TypeExpr*> written = written_types(call);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (written[i] && arguments[i].term)
      require_lists(store, *written[i], arguments[i].term, arguments[i].span);
  }
}

std::string NameSupply::fresh(const std::string& stem) {
  std::string name = stem;
  for (int number = 2; !taken_.insert(name).second; ++number) name = stem + std::to_string(number);
  return name;
}

Parameters parameters_for(TermStore& store, const Closure& call, const ast::Clause& clause) {
  PatternMaker maker(store, clause);
  const auto unnamed = [&](const Operand& captured) {
    return maker.parameter(captured.term.type(), nullptr);
  };
  std::vector<Operand> arguments = call.arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Operand& argument = arguments[i];
    if (argument.closure) {
      argument.closure = std::make_shared<Closure>(map_terms(*argument.closure, unnamed));
    } else {
      argument.term = maker.parameter(argument.term.type(), pattern_at(clause, i));
    }
  }
  return {std::move(arguments), std::move(maker.leaves)};
}

std::vector<std::size_t> matched_lists(const Closure& call) {
  std::set<std::size_t> matched;
  for (const ast::Clause& clause : call.definition->definition->clauses) {
    std::size_t next = 0;
    for (std::size_t i = 0; i < clause.patterns.size(); ++i) {
      if (call.arguments[i].closure) {
        next += lists_in(call.arguments[i]);
      } else {
        mark_matched(&clause.patterns[i], call.arguments[i].term.type(), next, matched);
      }
    }
  }
  return {matched.begin(), matched.end()};
}

std::vector<std::optional<ast::LevelExpr>> declared_levels(const Closure& call, Term result) {
  const std::vector<const TypeExpr*> written = written_types(call);
  std::vector<std::optional<ast::LevelExpr>> levels;
  bool is_as_written = written.back() != nullptr;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const Operand& argument = call.arguments[i];
    if (argument.closure) levels.resize(levels.size() + lists_in(argument));
    const bool agrees = argument.closure ? is_scalar_function(*argument.closure) && lists_in(argument) == 0
                                         : collect_declared(written[i], argument.term.type(), levels);
    is_as_written = is_as_written && agrees;
  }
  if (collect_declared(written.back(), result.type(), levels) || !is_as_written) return levels;
  const Error error(written.back()->span,
                    fmt::format("the clauses of `{}` give {}, which is not this shape",
                                call.definition->definition->name, unsolved(result.type()).to_string()),
                    "make the signature and the clauses agree");
  throw Misfit(error, {result});
}

}  // namespace tiezip
