#include "rewriter/evaluate/routine.hpp"

#include "rewriter/flow/term_flow.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::by_need {
namespace {

using Form = Order::Form;

class Compiler {
 public:
  explicit Compiler(const Strictness& is_strict) : is_strict_(is_strict) {}

  Routine run(std::span<const Term> parameters, std::span<const Term> results) {
    for (const Term parameter : parameters) slot_of(parameter);
    std::unordered_set<Term> used;
    const auto note_use = [&](Term term) {
      if (!used.insert(term).second && !term.is(Kind::Constant)) slot_of(term);
    };
    std::ranges::for_each(results, note_use);
    const std::vector<Term> terms = subterms(results);
    if (results.size() == 1) find_operands(terms);
    for (const Term term : terms) {
      for (std::size_t i = 0; i < term.operands().size(); ++i) {
        note_use(term[i]);
        if (is_passed_unevaluated(term, i)) slot_of(term[i]);
      }
    }
    for (const Term result : results) push(result, results.size() == 1);
    routine_.exit = here();
    add(Form::Return);
    routine_.entries.resize(parameters.size());
    for (std::size_t slot = parameters.size(); slot < slotted_.size(); ++slot) {
      routine_.entries.push_back(here());
      compute(slotted_[slot], false);
      add(Form::Fill, slot);
    }
    return std::move(routine_);
  }

 private:
  bool is_passed_unevaluated(Term user, std::size_t operand) const {
    return user.is(Kind::Call) && !user[operand].is(Kind::Constant) && !is_strict_(user, operand);
  }

  std::uint32_t slot_of(Term term) {
    const auto [slot, is_new] = slots_.try_emplace(term, slotted_.size());
    if (is_new) slotted_.push_back(term);
    return slot->second;
  }

  std::uint32_t here() const { return static_cast<std::uint32_t>(routine_.code.size()); }

  std::size_t add(Form form, std::size_t index = 0) {
    routine_.code.push_back({form, static_cast<std::uint32_t>(index)});
    return routine_.code.size() - 1;
  }

  // Arms that end alike share their code, so that a call there still takes its caller's place.
  void push(Term term, bool is_result) {
    const auto slot = slots_.find(term);
    if (slot == slots_.end()) return compute(term, is_result);
    if (!is_result || operands_.contains(term) || term.is(Kind::Variable)) {
      add(Form::Load, slot->second);
    } else if (const auto [ending, is_new] = endings_.try_emplace(term, here()); !is_new) {
      add(Form::Jump, ending->second);
    } else {
      compute(term, true);
      add(Form::Return);
    }
  }

  // Finds the subterms whose values are of further use, and not merely the result.
  void find_operands(std::span<const Term> operands_first) {
    for (std::size_t i = operands_first.size(); i-- > 0;) {
      const Term term = operands_first[i];
      const bool passes_on = is_branch(term) && !operands_.contains(term);
      for (const Term operand : term.operands().first(passes_on ? 1 : term.operands().size()))
        operands_.insert(operand);
    }
  }

  void push_constant(const Value& value) {
    add(Form::Constant, routine_.constants.size());
    routine_.constants.push_back(value);
  }

  void compute(Term term, bool is_result) {
    if (term.is(Kind::Constant)) return push_constant(term.value());
    if (is_branch(term)) return branch(term, is_result);
    if (term.is(Kind::Call)) return call(term, is_result);
    std::vector<Type> types;
    for (const Term operand : term.operands()) {
      push(operand, false);
      types.push_back(operand.type());
    }
    if (term.is(Kind::Apply)) {
      add(Form::Operate, routine_.operations.size());
      routine_.operations.push_back(
          {{term.op(), types, term.type()}, types.size(), Value::zero(term.type())});
    } else if (term.is(Kind::Tuple)) {
      add(Form::Tuple, types.size());
    } else if (term.is(Kind::Field)) {
      add(Form::Field, term.index());
    } else {
      throw std::logic_error("a partial function meets a list, or a name that has no value");
    }
  }

  void branch(Term term, bool is_result) {
    push(term[0], false);
    const std::size_t to_else = add(Form::JumpUnless);
    term.is(Op::Or) ? push_constant(Value::of(true)) : push(term[1], is_result);
    const std::size_t to_end = add(is_result ? Form::Return : Form::Jump);
    routine_.code[to_else].index = here();
    term.is(Op::And) ? push_constant(Value::of(false)) : push(term.operands().back(), is_result);
    routine_.code[to_end].index = here();
  }

  void call(Term term, bool is_result) {
    CallSite site{&term.function()};
    for (std::size_t i = 0; i < term.operands().size(); ++i) {
      if (is_passed_unevaluated(term, i)) {
        site.slots.emplace_back(slots_.at(term[i]));
        continue;
      }
      push(term[i], false);
      site.slots.emplace_back();
      ++site.on_stack;
    }
    add(is_result && !term.function().is_quantified() ? Form::TailCall : Form::Call, routine_.sites.size());
    routine_.sites.push_back(std::move(site));
  }

  const Strictness& is_strict_;
  Routine routine_;
  std::vector<Term> slotted_;
  std::unordered_map<Term, std::uint32_t> slots_;
  std::unordered_set<Term> operands_;
  std::unordered_map<Term, std::uint32_t> endings_;
};

}  // namespace

Routine compile(std::span<const Term> parameters, std::span<const Term> results,
                const Strictness& is_strict) {
  return Compiler(is_strict).run(parameters, results);
}

}  // namespace tiezip::by_need
