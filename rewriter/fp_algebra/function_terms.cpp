#include "rewriter/fp_algebra/function_terms.hpp"

#include <fmt/core.h>

#include "rewriter/fp/parser.hpp"
#include "rewriter/fp/print.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::fp {
namespace {

struct Brackets {
  std::string_view open, after_first, between, close;
};

Brackets brackets_of(Form form) {
  switch (form) {
    case Form::Construct: return {"[", ", ", ", ", "]"};
    case Form::Condition: return {"(", " -> ", "; ", ")"};
    case Form::Insert: return {"(in ", "", "", ")"};
    case Form::ApplyToAll: return {"(aa ", "", "", ")"};
    case Form::While: return {"(while ", "; ", "", ")"};
    default: return {"", ":", "", ""};
  }
}

}  // namespace

const Function& FunctionTerms::function_for(const Expr& function) {
  const std::size_t arity = function.form == Form::Compose ? 2 : function.parts.size();
  const std::string name = function.form <= Form::Call
                               ? to_source(function)
                               : fmt::format("form {} of {}", static_cast<int>(function.form), arity);
  const Function*& known = functions_[name];
  if (known) return *known;
  std::vector<Type> parameters(arity, type_);
  parameters.emplace_back(Base::Int);
  known = &store_.add_function({.name = name, .parameters = parameters, .result = type_, .is_opaque = true});
  heads_[known] = {function.form, function.primitive, function.index, {}, function.constant, function.name};
  return *known;
}

Term FunctionTerms::convert(const Expr& function, bool is_pattern) {
  if (is_pattern && function.form == Form::Call) return store_.variable(function.name, type_);
  std::vector<Term> operands;
  operands.reserve(function.parts.size() + 1);
  for (const Expr& part : function.parts) operands.push_back(convert(part, is_pattern));
  if (function.form == Form::Compose) return composed(operands);
  const Function& head = function_for(function);
  if (!keeps_places_) {
    operands.push_back(nowhere());
  } else if (is_pattern) {
    operands.push_back(store_.variable("place of " + head.name, Base::Int));
  } else {
    operands.push_back(store_.integer(std::ssize(places_), Base::Int));
    places_.push_back(&function);
  }
  return store_.call(head, operands);
}

Term FunctionTerms::body_of(Term call) {
  const std::size_t index = head(call).index;
  if (index == kUndefinedName) return {};
  if (!bodies_.contains(index)) bodies_[index] = term_of(program_.definitions[index].body);
  return bodies_[index];
}

bool FunctionTerms::is_closed(Term term) const {
  return std::ranges::none_of(
      subterms(term), [&](Term part) { return is(part, Form::Call) && head(part).index == kUndefinedName; });
}

Expr FunctionTerms::expr_of(Term term, Budget& budget) const {
  budget.spend();
  Expr function = head(term);
  if (function.form == Form::Compose) {
    for (const Term stage : stages(term)) function.parts.push_back(expr_of(stage, budget));
    function.span = function.parts[0].span;
    return function;
  }
  const Expr* const original = places_[*place(term).value().as<Integer>().to_int64()];
  if (original) function.span = original->span;
  // A test that gives no truth value is itself the place of a ⊥, so it stays as it was written.
  if (original && (function.form == Form::Condition || function.form == Form::While))
    function.parts.push_back(original->parts[0]);
  for (const Term part : parts(term).subspan(function.parts.size()))
    function.parts.push_back(expr_of(part, budget));
  return function;
}

std::vector<Term> FunctionTerms::stages(Term term) const {
  std::vector<Term> all;
  for (; is(term, Form::Compose); term = term[1]) all.push_back(term[0]);
  all.push_back(term);
  return all;
}

Term FunctionTerms::composed(std::span<const Term> functions) {
  if (functions.empty()) return store_.call(function_for({}), {nowhere()});
  Term whole = functions.back();
  if (functions.size() == 1) return whole;
  const Function& compose = function_for({.form = Form::Compose});
  for (std::size_t i = functions.size() - 1; i-- > 0;) {
    const std::vector<Term> before = stages(functions[i]);
    for (std::size_t j = before.size(); j-- > 0;) whole = store_.call(compose, {before[j], whole, nowhere()});
  }
  return whole;
}

PrintedTerm FunctionTerms::printed(Term term, std::size_t limit) const {
  PrintedTerm out;
  print(term, {}, limit, out);
  if (out.text.size() > limit) out.text += "…";
  return out;
}

void FunctionTerms::print(Term term, PrintedPart part, std::size_t limit, PrintedTerm& out) const {
  const std::size_t index = out.parts.size();
  part.range.begin = out.text.size();
  out.parts.push_back(part);
  if (head(term).form <= Form::Call) {
    out.text += term.function().name;
  } else {
    const Brackets brackets = brackets_of(head(term).form);
    out.text += brackets.open;
    for (std::size_t i = 0; i < parts(term).size() && out.text.size() <= limit; ++i) {
      if (i > 0) out.text += i == 1 ? brackets.after_first : brackets.between;
      print(term[i], {.parent = index, .operand = i}, limit, out);
    }
    if (out.text.size() <= limit) out.text += brackets.close;
  }
  out.parts[index].range.end = out.text.size();
}

}  // namespace tiezip::fp
