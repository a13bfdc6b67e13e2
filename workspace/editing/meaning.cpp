#include "workspace/editing/meaning.hpp"

#include <algorithm>

#include "rewriter/modules/prelude.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/syntax/lexer.hpp"
#include "rewriter/terms/print.hpp"
#include "rewriter/terms/traversal.hpp"
#include "rewriter/typing/inference.hpp"
#include "workspace/explain.hpp"

namespace tiezip {
namespace {

bool holds(const Span& span, std::size_t offset) { return span.begin <= offset && offset <= span.end; }

Location place_of(const Span& span) { return span.source->locate(span.begin, span.end); }

struct WrittenName {
  std::string text;
  std::size_t begin = 0;
};

std::optional<WrittenName> name_at(const std::string& text, std::size_t offset) {
  const std::size_t start = offset == 0 ? 0 : text.find_last_of("\r\n", offset - 1) + 1;
  const Source line("", text.substr(start, text.find_first_of("\r\n", start) - start));
  for (const Token& token : tokenise(line)) {
    if (token.form == Token::Form::Name && holds(token.span, offset - start))
      return WrittenName{token.text, start + token.span.begin};
  }
  return std::nullopt;
}

const ast::Variable* binder_in(const ast::Proposition& proposition, const WrittenName& name) {
  for (const ast::Proposition& premise : proposition.premises) {
    if (!holds(premise.span, name.begin)) continue;
    if (const ast::Variable* inner = binder_in(premise, name)) return inner;
  }
  const auto found = std::ranges::find(proposition.bound, name.text, &ast::Variable::name);
  return found == proposition.bound.end() ? nullptr : &*found;
}

std::string type_among(std::span<const Term> variables, const std::string& name) {
  for (const Term each : variables) {
    if (each.is(Kind::Variable) && each.name() == name) return each.type().to_string();
  }
  return "";
}

std::string type_in(const Clause& clause, const std::string& name) {
  const auto binding = std::ranges::find(clause.bindings, name, &Binding::name);
  if (binding != clause.bindings.end()) return binding->term.type().to_string();
  return type_among(subterms(clause.patterns), name);
}

std::string type_among(std::span<const Function* const> functions, const std::string& name) {
  for (const Function* each : functions) {
    if (each->is_quantified() && each->name == name) return signature_of(*each);
  }
  return "";
}

class Resolver {
 public:
  Resolver(const Spec& spec, WrittenName name) : spec_(spec), name_(std::move(name)) {}

  std::optional<NameMeaning> resolve() {
    for (const ast::Definition& definition : spec_.file.definitions) {
      for (const ast::Clause& clause : definition.clauses) {
        if (!holds(clause.span, name_.begin)) continue;
        if (const std::optional<Span> binder = local_binder(clause))
          return NameMeaning{name_.text, local_type(definition, clause), "a variable of this clause",
                             place_of(*binder)};
      }
    }
    for (const ast::Claim& claim : spec_.file.claims) {
      if (!holds(claim.span, name_.begin)) continue;
      if (const ast::Variable* variable = binder_in(claim.proposition, name_))
        return NameMeaning{name_.text, variable_type(claim), "a variable of this theorem",
                           place_of(variable->span)};
    }
    if (const auto definitions = definitions_named(spec_, name_.text); !definitions.empty())
      return defined(*definitions[0]);
    if (std::optional<NameMeaning> found = theorem()) return found;
    return built_in();
  }

 private:
  // A binding is seen by those after it and by the body, which is written before them all.
  std::optional<Span> local_binder(const ast::Clause& clause) const {
    std::optional<Span> binder;
    const auto note = [&](const ast::Expr& each) {
      if (each.name == name_.text) binder = each.span;
    };
    if (clause.patterns.empty() ? name_.begin < clause.body.span.begin
                                : name_.begin < clause.patterns[0].span.begin)
      return std::nullopt;
    for (const ast::Expr& pattern : clause.patterns) for_each_name(pattern, note);
    if (name_.begin < clause.body.span.begin) return binder;
    for (const ast::Binding& binding : clause.bindings) {
      if (holds(binding.value.span, name_.begin)) break;
      for_each_name(binding.pattern, note);
      if (holds(binding.pattern.span, name_.begin)) break;
    }
    return binder;
  }

  std::string local_type(const ast::Definition& definition, const ast::Clause& written) {
    const std::optional<Abstraction> function = specialiser_.generic(definition);
    if (!function) return "";
    const std::vector<const Function*> called = functions_run_by({&function->body, 1});
    std::string type;
    // The last case that a clause gives is the one for all higher levels.
    for (const Function* each : called) {
      for (const Clause& clause : each->equations()) {
        if (clause.span.source == written.span.source && clause.span.begin == written.span.begin)
          type = type_in(clause, name_.text);
      }
      if (!type.empty()) return type;
    }
    return type_among(called, name_.text);
  }

  std::string variable_type(const ast::Claim& claim) {
    const Statement statement = specialiser_.statement(claim);
    for (const Proposition& hypothesis : statement.hypotheses) {
      const bool is_own = std::ranges::count(claim.proposition.bound, name_.text, &ast::Variable::name) > 0;
      if (std::string type = type_among(hypothesis.bound, name_.text); !is_own && !type.empty()) return type;
    }
    return type_among(statement.variables, name_.text) + type_among(statement.functions, name_.text);
  }

  NameMeaning defined(const ast::Definition& definition) {
    if (is_in_prelude(definition.span)) return {name_.text, "", "a template"};
    NameMeaning meaning{name_.text, "", "a definition", place_of(definition.span)};
    const std::optional<Abstraction> function = specialiser_.generic(definition);
    if (!function) return meaning;
    meaning.type = type_of(*function);
    if (std::ranges::any_of(function->parameters, [](Term each) { return each.type().is_list(); }))
      meaning.kind = "a function of class " + std::string(name_of(analyse(store_, *function).function_class));
    return meaning;
  }

  std::optional<NameMeaning> theorem() const {
    std::optional<NameMeaning> nearest;
    for (const Spec* home : spec_.closure()) {
      for (const ast::Claim& claim : home->file.claims) {
        if (claim.name == name_.text)
          nearest = {name_.text, std::string(claim.proposition.span.text()), "a theorem",
                     place_of(claim.span)};
      }
    }
    return nearest;
  }

  std::optional<NameMeaning> built_in() {
    try {
      const std::optional<Builtin> builtin = find_builtin(name_.text);
      if (!builtin) return std::nullopt;
      if (builtin->form == Builtin::Form::Conversion)
        return NameMeaning{name_.text, "", "a type, or the conversion to it"};
      return NameMeaning{name_.text, type_of(specialiser_.generic_function(name_.text)), "built in"};
    } catch (const Error&) {
      return NameMeaning{name_.text, "", "built in"};
    }
  }

  const Spec& spec_;
  WrittenName name_;
  TermStore store_;
  Specialiser specialiser_{spec_, store_, Purpose::Proving};
};

}  // namespace

std::optional<NameMeaning> meaning_at(const Spec& spec, std::size_t offset) {
  if (offset > spec.source->text().size()) return std::nullopt;
  for (std::size_t i = 0; i < spec.imports.size(); ++i) {
    if (holds(spec.file.imports[i].span, offset))
      return NameMeaning{spec.file.imports[i].path, "", "an import", spec.imports[i]->source->locate(0, 0)};
  }
  std::optional<WrittenName> name = name_at(spec.source->text(), offset);
  return name ? Resolver(spec, std::move(*name)).resolve() : std::nullopt;
}

}  // namespace tiezip
