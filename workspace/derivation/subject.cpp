#include "workspace/derivation/subject.hpp"

#include <fmt/core.h>

#include "rewriter/base/budget.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/templates/source_writer.hpp"
#include "rewriter/terms/traversal.hpp"
#include "workspace/derivation/spec_text.hpp"

namespace tiezip::derivation {
namespace {

using enum Subject::Form;

constexpr std::array<std::pair<Subject::Form, std::string_view>, 2> kGenerated = {
    {{Decomposition, "decomposition of "}, {CrossHomogeneous, "cross_homogeneous of "}}};

// Finds the factors of a spec's functions.
class Factoriser {
 public:
  struct Factored {
    Abstraction function;
    Factors factors;
  };

  explicit Factoriser(const Spec& spec) : spec_(spec), specialiser_(spec, store, Purpose::Proving) {}

  // Nothing unless it names a family.
  std::optional<Factored> operator()(const std::string& name) {
    const auto known = spec_.scope.find(name);
    if (known == spec_.scope.end() || known->second.size() != 1) return std::nullopt;
    const std::optional<Abstraction> function = specialiser_.generic(*known->second[0]);
    if (!function) return std::nullopt;
    const Analysis analysis = analyse(store, *function);
    if (!is_family(analysis.function_class)) return std::nullopt;
    return Factored{*function, analysis.calls[0].factors};
  }

  TermStore store;

 private:
  const Spec& spec_;
  Specialiser specialiser_;
};

// With `annotates`, each list whose elements are of one fixed type says so.
std::string variables_in(Term term, bool annotates) {
  std::string text;
  for (const Function* function : functions_run_by({&term, 1})) {
    if (function->is_quantified()) text += " " + function->name;
  }
  for (const Term variable : variables_of(term)) {
    const Type element = variable.type().element();
    text += annotates && variable.type().is_list() && element.base() != Base::Abstract
                ? fmt::format(" ({} : [{}])", variable.name(), element.to_string())
                : " " + variable.name();
  }
  return text;
}

NewTheorem about_expression(const Spec& spec, const std::string& expression) {
  TermStore store;
  Specialiser specialiser(spec, store, Purpose::Proving);
  const Term term = specialiser.open_expression(expression);
  NewTheorem theorem{
      .name = "derived", .variables = variables_in(term, false), .left = to_source(term), .right = "result"};
  while (spec.scope.contains(theorem.right) || theorem.variables.find(theorem.right) != std::string::npos)
    theorem.right += '\'';
  return theorem;
}

NewTheorem about_factors(const Spec& spec, const Subject& subject) {
  Factoriser factorise(spec);
  const auto factored = factorise(subject.text);
  const bool is_cross = subject.form == CrossHomogeneous;
  if (!factored || (is_cross && !factored->factors.homogeneous)) {
    throw Error(fmt::format("`{}` is no {}", subject.text, is_cross ? "CDF" : "HDF, CDF or mixed family"),
                "`tiezip explain` says what it is");
  }
  const auto& [function, factors] = *factored;
  const Term list = *std::ranges::find_if(function.parameters, &Type::is_list, &Term::type);
  SourceWriter writer(spec, factorise.store, function);
  const auto call = [&](const Family& family, const std::string& argument) {
    const std::string name = writer.define(family);
    return (family.root.form == FamilyCall::Form::Member ? writer.applied(name) : name) + " " + argument;
  };
  std::string down = "(" + call(factors.down, list.name()) + ")";
  if (factors.permutation) down = "(" + call(*factors.permutation, down) + ")";
  NewTheorem theorem{.name = subject.text + (is_cross ? "_cross_homogeneous" : "_decomposition"),
                     .variables = variables_in(function.body, true),
                     .left = is_cross ? "inv " + down : to_source(function.body),
                     .right = is_cross ? call(*factors.homogeneous, list.name()) : call(factors.up, down)};
  theorem.definitions = writer.source();
  return theorem;
}

}  // namespace

std::string Subject::name() const {
  for (const auto& [generated, prefix] : kGenerated) {
    if (form == generated) return std::string(prefix) + text;
  }
  return text;
}

Subject subject_named(const Spec& spec, std::string name) {
  name = one_line(name);
  if (theorem_in(spec, name)) return {Theorem, name};
  for (const auto& [form, prefix] : kGenerated) {
    if (name.starts_with(prefix)) return {form, name.substr(prefix.size())};
  }
  for (const Spec* home : spec.closure()) {
    if (theorem_in(*home, name) && !spec.scope.contains(name))
      throw Error(fmt::format("`{}` is stated in {}", name, home->source->name()),
                  "open that file to derive it");
  }
  return {Factoriser(spec)(name) ? Decomposition : Expression, name};
}

std::vector<Subject> claims_to_derive(const Spec& spec, Budget& budget) {
  std::vector<Subject> subjects;
  for (const ast::Claim& claim : spec.file.claims) {
    if (claim.form == ast::Claim::Form::Theorem) subjects.push_back({Theorem, claim.name});
  }
  Factoriser factorise(spec);
  for (const ast::Definition& definition : spec.file.definitions) {
    budget.check();
    const auto factored = factorise(definition.name);
    if (factored) subjects.push_back({Decomposition, definition.name});
    if (factored && factored->factors.homogeneous) subjects.push_back({CrossHomogeneous, definition.name});
  }
  return subjects;
}

NewTheorem theorem_about(const Spec& spec, const Subject& subject) {
  return subject.form == Expression ? about_expression(spec, subject.text) : about_factors(spec, subject);
}

}  // namespace tiezip::derivation
