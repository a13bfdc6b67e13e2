#include "exec/passes/formula_terms.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "rewriter/terms/traversal.hpp"

namespace tiezip {

std::vector<Term> terms_of(TermStore& store, const Formula& formula, std::span<const Term> inputs,
                           const std::string& position) {
  using enum Instruction::Form;
  std::vector<Term> terms;
  const auto terms_at = [&](const std::vector<std::size_t>& places) {
    std::vector<Term> found(places.size());
    std::ranges::transform(places, found.begin(), [&](std::size_t place) { return terms[place]; });
    return found;
  };
  const auto term_of = [&](const Instruction& instruction) {
    const std::vector<Term> operands = terms_at(instruction.operands);
    switch (instruction.form) {
      case Input: return inputs[instruction.index];
      case Constant: return store.constant(instruction.constant, instruction.type);
      case Position: return store.variable(position, instruction.type);
      case Root:
        return store.variable(fmt::format("{}_root{}", position, instruction.index), instruction.type);
      default:
        return instruction.op == Op::Convert ? store.convert(operands[0], instruction.type)
                                             : store.apply(instruction.op, operands);
    }
  };
  terms.reserve(formula.code.size());
  for (const Instruction& instruction : formula.code) terms.push_back(term_of(instruction));
  return terms_at(formula.outputs);
}

std::optional<Formula> formula_from(std::span<const Term> inputs, std::span<const Term> outputs) {
  const auto input_of = [&](Term term) -> std::size_t {
    return std::ranges::find(inputs, term) - inputs.begin();
  };
  const auto is_computed = [&](Term term) { return input_of(term) == inputs.size(); };
  Formula formula;
  for (const Term input : inputs) formula.inputs.push_back(input.type());
  std::unordered_map<Term, std::size_t> places;
  for (const Term term : subterms(outputs, is_computed)) {
    Instruction instruction{.type = term.type()};
    if (term.is(Kind::Constant)) {
      instruction.constant = term.value();
    } else if (!is_computed(term)) {
      instruction.form = Instruction::Form::Input;
      instruction.index = input_of(term);
    } else if (term.is(Kind::Apply)) {
      instruction.form = Instruction::Form::Apply;
      instruction.op = term.op();
      for (const Term operand : term.operands()) instruction.operands.push_back(places.at(operand));
    } else {
      return std::nullopt;
    }
    places[term] = formula.code.size();
    formula.code.push_back(std::move(instruction));
  }
  for (const Term output : outputs) formula.outputs.push_back(places.at(output));
  return formula;
}

}  // namespace tiezip
