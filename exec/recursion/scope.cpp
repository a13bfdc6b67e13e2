#include "exec/recursion/scope.hpp"

#include <fmt/core.h>

#include "exec/native/formula_text.hpp"

namespace tiezip::recursion {

std::string class_for(Type atom) {
  if (atom == Base::Bool) return "Masks";
  return atom == Base::Int ? "Exact" : native::class_of(atom);
}

std::string declare_classes(std::span<const Type> atoms) {
  std::string text = "  Masks as_bool;\n  Exact as_int;\n";
  for (const Type atom : atoms) {
    if (!atom.is_in({Base::Bool, Base::Int}))
      text += fmt::format("  {} as_{};\n", class_for(atom), atom.to_string());
  }
  return text;
}

const Names* Scope::find(Term term) const {
  const auto known = names_.find(term);
  return known == names_.end() ? nullptr : &known->second;
}

const Names& Scope::compute(Term term, const std::function<Names(Term)>& operand_names) {
  std::vector<Names> operands;
  for (const Term operand : term.operands()) operands.push_back(operand_names(operand));
  Names names;
  if (term.is(Kind::Constant)) {
    names.push_back(text_.constant(term.type(), {&term.value(), 1}));
  } else if (term.is(Kind::Tuple)) {
    for (const Names& part : operands) names.insert(names.end(), part.begin(), part.end());
  } else if (term.is(Kind::Field)) {
    auto first = operands[0].begin();
    for (const Type before : term[0].type().parts().first(term.index())) first += std::ssize(before.leaves());
    names.assign(first, first + std::ssize(term.type().leaves()));
  } else {
    while (names.size() < operands.back().size()) names.push_back(operate(term, operands, names.size()));
  }
  return bind(term, std::move(names));
}

native::Name Scope::operate(Term term, const std::vector<Names>& operands, std::size_t atom) {
  Formula formula;
  Names inputs;
  Instruction apply{.form = Instruction::Form::Apply, .type = term.type().leaves()[atom], .op = term.op()};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::size_t part = term[i].type().is_atom() ? 0 : atom;
    const Type type = term[i].type().leaves()[part];
    formula.code.push_back(term[i].is(Kind::Constant)
                               ? Instruction{.type = type, .constant = term[i].value()}
                               : Instruction{.form = Instruction::Form::Input, .type = type, .index = i});
    formula.inputs.push_back(type);
    inputs.push_back(operands[i][part]);
    apply.operands.push_back(i);
  }
  formula.outputs = {formula.code.size()};
  formula.code.push_back(std::move(apply));
  return native::write_formula(text_, formula, inputs, {.known = {0}}).front();
}

}  // namespace tiezip::recursion
