#include "rewriter/templates/source_writer.hpp"

#include <fmt/format.h>

#include "rewriter/templates/local.hpp"
#include "rewriter/terms/unfold.hpp"
#include "rewriter/typing/inference.hpp"

namespace tiezip {
namespace {

constexpr std::size_t kWhole = std::numeric_limits<std::size_t>::max();

std::string parenthesised(const std::string& text) {
  return text.find(' ') == std::string::npos ? text : "(" + text + ")";
}

}  // namespace

SharedText shared_source(Term term, PrintOptions options,
                         const std::function<std::string(std::size_t)>& name_of_binding) {
  std::unordered_map<Term, int> uses;
  const std::vector<Term> all = subterms(term);
  for (const Term parent : all) {
    for (const Term operand : parent.operands()) ++uses[operand];
  }
  std::unordered_map<Term, std::string> names;
  options.limit = kWhole;
  options.abbreviate = [&](Term subterm) { return names.contains(subterm) ? names[subterm] : ""; };
  SharedText shared;
  for (const Term subterm : all) {
    if (uses[subterm] < 2 || subterm.depth() < 3) continue;
    const std::string name = name_of_binding(names.size() + 1);
    shared.bindings.push_back(name + " = " + to_source(subterm, options));
    names[subterm] = name;
  }
  shared.text = to_source(term, options);
  return shared;
}

SourceWriter::SourceWriter(const Spec& spec, TermStore& store, const Abstraction& function, bool fixes_types)
    : spec_(spec), store_(store) {
  std::string types;
  for (const Function* callee : functions_run_by({&function.body, 1})) {
    if (!callee->is_quantified()) continue;
    parameters_.push_back(callee->name);
    types += "(" + signature_of(*callee) + ") -> ";
  }
  for (const Term parameter : function.parameters) {
    if (!parameter.type().is_scalar()) continue;
    parameters_.push_back(parameter.name());
    types += parameter.type().to_string() + " -> ";
  }
  if (fixes_types) parameter_types_ = types;
  options_.limit = kWhole;
  options_.rename = [this](const std::string& name, const Span& origin) {
    return origin.source || std::ranges::count(parameters_, name) > 0 ? name : builtin(name);
  };
}

std::string SourceWriter::builtin(const std::string& name) const {
  return spec_.scope.contains(name) ? std::string(kBuiltinPrefix) + name : name;
}

std::string SourceWriter::parameter_name(std::string stem) const {
  while (spec_.scope.contains(stem) || std::ranges::count(parameters_, stem) > 0) stem += '\'';
  return stem;
}

std::string SourceWriter::fresh_name(const std::string& stem) {
  std::string name = stem;
  int& number = last_numbers_.try_emplace(stem, 1).first->second;
  while (parameter_name(name) != name || !defined_.insert(name).second)
    name = stem + std::to_string(++number);
  return name;
}

bool SourceWriter::is_visible(const Spelling& spelling) const {
  if (spelling.origin.source) {
    const auto meanings = definitions_named(spec_, spelling.text);
    return meanings.size() == 1 && meanings[0]->span.source == spelling.origin.source &&
           std::ranges::count(parameters_, spelling.text) == 0;
  }
  return std::ranges::all_of(spelling.parts, [&](const Spelling& part) { return is_visible(part); });
}

Abstraction SourceWriter::writable(const Abstraction& adjuster) {
  const Replacer unfold_hidden = [&](Term term) {
    const Term body =
        term.is(Kind::Call) && !is_visible(term.function().spelling) ? unfold(store_, term) : Term();
    return body ? transform(store_, body, {}, unfold_hidden) : body;
  };
  Abstraction result;
  Substitution renamed;
  for (const Term parameter : adjuster.parameters) {
    renamed[parameter] =
        result.parameters.emplace_back(store_.variable(parameter_name(parameter.name()), parameter.type()));
  }
  result.body = substitute(store_, transform(store_, adjuster.body, {}, unfold_hidden), renamed);
  return result;
}

std::string SourceWriter::applied(const std::string& name) const {
  return parameters_.empty() ? name : fmt::format("{} {}", name, fmt::join(parameters_, " "));
}

// Such as `(+)` or `low op`, where the body is just that on the parameters. Empty otherwise.
std::string SourceWriter::partial_application(const Abstraction& adjuster) const {
  const Term body = adjuster.body;
  const std::size_t count = adjuster.parameters.size();
  if (!body.is_lifted() || body.operands().size() < count ||
      !std::ranges::equal(body.operands().last(count), adjuster.parameters))
    return "";
  const auto first = body.operands().first(body.operands().size() - count);
  if (!std::ranges::all_of(first, [](Term operand) {
        return operand.is(Kind::Variable) ? operand.type().is_scalar() : !operand.has_variables();
      }))
    return "";
  if (body.is(Kind::Call)) {
    const auto is_hole = [](const Spelling& part) { return part.form == Spelling::Form::Hole; };
    const std::span<const Spelling> parts = body.function().spelling.parts;
    return parts.size() > count && std::ranges::all_of(parts.last(count), is_hole)
               ? to_source(body.function(), first, options_)
               : "";
  }
  if (!body.is(Kind::Apply) || !first.empty() || body.is(Op::Convert) || body.is(Op::Negate)) return "";
  return builtin(Builtin{.op = body.op()}.name());
}

std::string SourceWriter::adjuster_text(const Abstraction& adjuster, const std::string& stem,
                                        std::string& helpers) {
  for (std::size_t i = 0; i < adjuster.parameters.size(); ++i) {
    if (is_projection(store_, adjuster, i))
      return builtin(adjuster.parameters.size() == 1 ? "id" : fmt::format("pi{}", i));
  }
  const Abstraction written = writable(adjuster);
  if (const std::string text = partial_application(written); !text.empty()) return parenthesised(text);
  const std::string name = applied(fresh_name(stem));
  helpers += name;
  for (const Term parameter : written.parameters) helpers += " " + parameter.name();
  const SharedText body = shared_source(
      written.body, options_, [&](std::size_t number) { return parameter_name(fmt::format("u{}", number)); });
  helpers += " = " + body.text + "\n";
  if (!body.bindings.empty()) helpers += fmt::format("  where {}\n", fmt::join(body.bindings, "\n        "));
  return parenthesised(name);
}

std::string SourceWriter::define(const Family& family) {
  std::vector<std::string> names;
  for (const Member& member : family.members) names.push_back(fresh_name(member.name));
  const auto name_of = [&](const FamilyCall& callee) {
    return callee.form == FamilyCall::Form::Member
               ? names[callee.member]
               : builtin(callee.form == FamilyCall::Form::Id ? "id" : "inv");
  };
  const auto callee_text = [&](const FamilyCall& callee) {
    return callee.form == FamilyCall::Form::Member ? parenthesised(applied(name_of(callee)))
                                                   : name_of(callee);
  };
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Member& member = family.members[i];
    if (parameter_types_) {
      source_ += fmt::format("{} : {}[{}] -> [{}]\n", names[i], *parameter_types_,
                             member.t.parameters[0].type().element().to_string(), family.output.to_string());
    }
    std::string helpers;
    const auto adjuster = [&](const Abstraction& which, char letter) {
      return adjuster_text(which, names[i] + "_" + letter, helpers);
    };
    const std::array arguments{adjuster(member.t, 't'), callee_text(member.f0),  callee_text(member.f1),
                               adjuster(member.g, 'g'), adjuster(member.h, 'h'), adjuster(member.k, 'k'),
                               adjuster(member.j, 'j')};
    source_ += fmt::format(
        "{} = {} {} {}\n{}", applied(names[i]), builtin(member.split == member.join ? "HDF" : "CDF"),
        member.split == Constructor::Tie ? "(|)" : "(><)", fmt::join(arguments, " "), helpers);
  }
  return name_of(family.root);
}

std::string SourceWriter::define_composition(const std::string& stem, const std::string& outer,
                                             const std::string& inner) {
  if (outer == builtin("id")) return inner;
  if (inner == builtin("id")) return outer;
  const auto text = [&](const std::string& name) { return defined_.contains(name) ? applied(name) : name; };
  const std::string name = fresh_name(stem);
  source_ += fmt::format("{} = {} . {}\n", applied(name), text(outer), text(inner));
  return name;
}

}  // namespace tiezip
