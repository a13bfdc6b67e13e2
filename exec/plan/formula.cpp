#include "exec/plan/formula.hpp"

#include <fmt/core.h>

#include "exec/plan/guard_powers.hpp"
#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/numbers/modular.hpp"
#include "rewriter/templates/local.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

constexpr std::uint64_t kWorkOfOutline = 100000;

class Inliner {
 public:
  Inliner(TermStore& store, int level, bool is_outline = false)
      : store_(store), level_(level), is_outline_(is_outline), evaluator_(store, budget_) {
    if (is_outline) budget_ = budget_.limited_to(kWorkOfOutline);
  }

  Formula run(std::span<const Abstraction> locals) {
    std::vector<Term> inputs;
    for (const Term list : locals.front().parameters) inputs.push_back(input(list.type().element()));
    std::vector<Term> outputs;
    for (const Abstraction& local : locals) {
      const Term element = element_term(store_, local.body, [&](Term leaf) {
        const auto parameter = std::ranges::find(local.parameters, leaf);
        if (parameter != local.parameters.end()) return inputs[parameter - local.parameters.begin()];
        return positional(leaf, local.parameters.front().level());
      });
      std::ranges::copy(atoms_of(store_, evaluator_.evaluate(element), element.type()),
                        std::back_inserter(outputs));
    }
    if (is_outline_) {
      std::ranges::fill(formula_.inputs, Type(Base::I64));
      for (Term& output : outputs) output = outline_of(output);
    }
    guard_powers(store_, outputs);
    std::unordered_map<Term, std::size_t> places;
    for (const Term term : subterms(outputs)) {
      formula_.code.push_back(instruction(term, places));
      places[term] = formula_.code.size() - 1;
    }
    for (const Term output : outputs) formula_.outputs.push_back(places.at(output));
    return std::move(formula_);
  }

 private:
  // A variable that no spec can name.
  Term stand_in(Instruction::Form form, Type atom, std::size_t index) {
    const Term variable = store_.variable(fmt::format("#{}.{}", static_cast<int>(form), index), atom);
    stand_ins_[variable] = {.form = form, .type = atom, .index = index};
    return variable;
  }

  // An input stays one, and anything else becomes a sum of what it reads.
  Term outline_of(Term output) {
    Term sum = store_.integer(1, Base::I64);
    for (const Term variable : variables_of(output)) {
      if (!stand_ins_.contains(variable)) continue;
      const Instruction leaf = stand_ins_.at(variable);
      const bool is_input = leaf.form == Instruction::Form::Input;
      const Term read = is_input ? stand_in(leaf.form, Base::I64, leaf.index)
                                 : stand_in(Instruction::Form::Position, Base::I64, 0);
      if (is_input && variable == output) return read;
      sum = store_.apply(Op::Add, {sum, read});
    }
    return sum;
  }

  Term input(Type scalar) {
    if (scalar.is_atom()) {
      formula_.inputs.push_back(scalar);
      return stand_in(Instruction::Form::Input, scalar, formula_.inputs.size() - 1);
    }
    std::vector<Term> parts;
    for (const Type part : scalar.parts()) parts.push_back(input(part));
    return store_.tuple(parts);
  }

  Term positional(Term leaf, Level own) {
    const Type atom = leaf.type().element();
    switch (leaf.kind()) {
      case Kind::Iota: return stand_in(Instruction::Form::Position, atom, 0);
      case Kind::Roots: return stand_in(Instruction::Form::Root, atom, level_);
      case Kind::Twiddles: return stand_in(Instruction::Form::Root, atom, level_ + 1);
      case Kind::Len: {
        const Level counted = leaf[0].level();
        const int level = counted.offset + (counted.is_constant() ? 0 : level_ - own.offset);
        return store_.integer(shift_left(Integer(1), level), atom);
      }
      default: throw std::logic_error("an adjuster is not local");
    }
  }

  Instruction instruction(Term term, const std::unordered_map<Term, std::size_t>& places) const {
    if (term.is(Kind::Constant)) return {.type = term.type(), .constant = term.value()};
    if (term.is(Kind::Apply)) {
      Instruction apply{.form = Instruction::Form::Apply, .type = term.type(), .op = term.op()};
      for (const Term operand : term.operands()) apply.operands.push_back(places.at(operand));
      return apply;
    }
    const auto known = stand_ins_.find(term);
    if (known == stand_ins_.end()) throw std::logic_error("an adjuster uses a name that has no value");
    const Instruction& leaf = known->second;
    if (leaf.form == Instruction::Form::Root && leaf.type.base() == Base::Mod)
      root_of_unity(leaf.type.modulus(), static_cast<int>(leaf.index));
    return leaf;
  }

  TermStore& store_;
  int level_;
  bool is_outline_;
  Budget budget_;
  Evaluator evaluator_;
  Formula formula_;
  std::unordered_map<Term, Instruction> stand_ins_;
};

}  // namespace

Formula inline_locals(TermStore& store, std::span<const Abstraction> locals, int level) {
  return Inliner(store, level).run(locals);
}

Formula outline_locals(TermStore& store, std::span<const Abstraction> locals, int level) {
  return Inliner(store, level, true).run(locals);
}

std::vector<Term> atoms_of(TermStore& store, const Value& value, Type scalar) {
  if (scalar.is_atom()) return {store.constant(value, scalar)};
  std::vector<Term> atoms;
  for (std::size_t i = 0; i < scalar.parts().size(); ++i)
    std::ranges::copy(atoms_of(store, value.items()[i], scalar.parts()[i]), std::back_inserter(atoms));
  return atoms;
}

bool is_identity(const Formula& formula) {
  if (formula.outputs.size() != formula.inputs.size()) return false;
  for (std::size_t i = 0; i < formula.outputs.size(); ++i) {
    const Instruction& output = formula.code[formula.outputs[i]];
    if (output.form != Instruction::Form::Input || output.index != i) return false;
  }
  return true;
}

bool reads_position(const Formula& formula) {
  return std::ranges::any_of(formula.code, [](const Instruction& instruction) {
    return instruction.form == Instruction::Form::Position || instruction.form == Instruction::Form::Root;
  });
}

void swap_inputs(Formula& formula) {
  const std::size_t count = formula.inputs.size();
  for (Instruction& instruction : formula.code) {
    if (instruction.form == Instruction::Form::Input)
      instruction.index = (instruction.index + count / 2) % count;
  }
}

void swap_outputs(Formula& formula) {
  std::rotate(formula.outputs.begin(), formula.outputs.begin() + std::ssize(formula.outputs) / 2,
              formula.outputs.end());
}

Formula slice(const Formula& formula, std::size_t first, std::size_t count) {
  const auto outputs = std::span(formula.outputs).subspan(first, count);
  std::vector<bool> is_used(formula.code.size());
  for (const std::size_t output : outputs) is_used[output] = true;
  for (std::size_t i = formula.code.size(); i-- > 0;) {
    if (!is_used[i]) continue;
    for (const std::size_t operand : formula.code[i].operands) is_used[operand] = true;
  }
  Formula part{.inputs = formula.inputs, .position_bits = formula.position_bits};
  std::vector<std::size_t> places(formula.code.size());
  for (std::size_t i = 0; i < formula.code.size(); ++i) {
    if (!is_used[i]) continue;
    places[i] = part.code.size();
    part.code.push_back(formula.code[i]);
    for (std::size_t& operand : part.code.back().operands) operand = places[operand];
  }
  for (const std::size_t output : outputs) part.outputs.push_back(places[output]);
  return part;
}

std::vector<Type> output_types(const Formula& formula) {
  std::vector<Type> types;
  types.reserve(formula.outputs.size());
  for (const std::size_t output : formula.outputs) types.push_back(formula.code[output].type);
  return types;
}

}  // namespace tiezip
