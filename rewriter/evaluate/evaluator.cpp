#include "rewriter/evaluate/evaluator.hpp"

#include <map>
#include <optional>

#include <boost/container/small_vector.hpp>

#include "rewriter/base/limits.hpp"
#include "rewriter/base/nesting.hpp"
#include "rewriter/evaluate/by_need.hpp"
#include "rewriter/evaluate/lists.hpp"
#include "rewriter/evaluate/weight.hpp"
#include "rewriter/terms/traversal.hpp"
#include "rewriter/values/kernel.hpp"

namespace tiezip {
namespace {

using Operands = std::span<const Value* const>;
using OperandList = boost::container::small_vector<const Value*, 4>;

// A subterm of a clause, with what can be worked out before its first evaluation.
struct Step {
  Term term;
  std::vector<std::size_t> operands;
  std::optional<Kernel> kernel;
  Value zero;
};

// The subterms of a clause, operands first. A frame holds a value for each.
struct Program {
  std::vector<Step> steps;
  std::vector<std::size_t> roots;  // the patterns, then the body

  explicit Program(std::span<const Term> terms) {
    std::unordered_map<Term, std::size_t> places;
    for (const Term term : subterms(terms)) {
      Step step{term};
      std::vector<Type> types;
      for (const Term operand : term.operands()) {
        step.operands.push_back(places.at(operand));
        types.push_back(operand.type().element());
      }
      if (term.is(Kind::Apply) && !term.is(Op::If)) {
        step.kernel.emplace(term.op(), types, term.type().element());
        step.zero = Value::zero(term.type().element());
      }
      places[term] = steps.size();
      steps.push_back(std::move(step));
    }
    for (const Term term : terms) roots.push_back(places.at(term));
  }
};

struct ProgramFrame {
  const Program& program;
  std::vector<std::optional<Value>> values;

  explicit ProgramFrame(const Program& program) : program(program), values(program.steps.size()) {}
};

bool applies(const Clause& clause, Operands arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Type type = clause.patterns[i].type();
    if (!type.is_list()) continue;
    const int level = level_of(*arguments[i]);
    if (type.level().is_constant() ? level != type.level().offset : level < type.level().offset) return false;
  }
  return true;
}

// A partial call gets this much work at once. Most end within it, and need no term.
constexpr std::uint64_t kEagerWork = 2000;

bool any_atom(const Value& value, bool (*test)(const Value&)) {
  return value.has_items()
             ? std::ranges::any_of(value.items(), [&](const Value& item) { return any_atom(item, test); })
             : test(value);
}

bool is_symbolic(const Value& atom) { return atom.term() != nullptr; }
bool is_unknown(const Value& atom) { return atom.term() && atom.term()->has_variables; }
bool is_put_off(const Value& atom) { return atom.term() && !atom.term()->has_variables; }

bool any_atom(Operands values, bool (*test)(const Value&)) {
  return std::ranges::any_of(values, [&](const Value* value) { return any_atom(*value, test); });
}

// `value` with each atom that was put off replaced, from left to right.
Value replace_put_off(const Value& value, const std::function<Value(const Value&)>& replace) {
  if (!value.has_items()) return is_put_off(value) ? replace(value) : value;
  std::vector<Value> items;
  items.reserve(value.items().size());
  for (const Value& item : value.items()) items.push_back(replace_put_off(item, replace));
  return Value::of_items(std::move(items));
}

}  // namespace

class Evaluator::Machine {
 public:
  Machine(TermStore& store, Budget& budget) : store_(store), budget_(budget) {}

  Interpretations interpretations;

  void run_partial_functions(Shortcut shortcut) { by_need_.emplace(interpretations, std::move(shortcut)); }

  // A partial call that does not end at once is put off as a term, and so is all that uses it. This works out
  // those terms that are left in a result: the others were not needed.
  template <class Evaluate>
  Value completed(Evaluate evaluate) {
    const std::size_t before = put_off_;
    Value value = evaluate();
    if (put_off_ == before) return value;
    std::vector<Term> terms;
    replace_put_off(value, [&](const Value& atom) {
      terms.emplace_back(atom.term());
      return atom;
    });
    const std::vector<Value> values = by_need_->evaluate(terms, budget_);
    return replace_put_off(value, [next = values.begin()](const Value& /*atom*/) mutable { return *next++; });
  }

  Value evaluate(Term term, const Assignment& variables) {
    const Program& program = roots_.try_emplace(term, std::span(&term, 1)).first->second;
    ProgramFrame frame(program);
    for (std::size_t i = 0; i < program.steps.size(); ++i) {
      const Term subterm = program.steps[i].term;
      if (const auto given = variables.find(subterm); given != variables.end())
        frame.values[i] = given->second;
    }
    return value_of(frame, program.roots.back());
  }

  Value call(const Function& function, Operands arguments) {
    budget_.spend();
    if (function.is_opaque) return call_opaque(function, arguments);
    const auto clause =
        std::ranges::find_if(function.clauses, [&](const Clause& c) { return applies(c, arguments); });
    if (clause == function.clauses.end())
      throw std::logic_error(function.name + " is called at a level it lacks");
    ProgramFrame frame(program_of(*clause));
    for (std::size_t i = 0; i < arguments.size(); ++i) bind(frame, frame.program.roots[i], *arguments[i]);
    value_of(frame, frame.program.roots.back());
    return std::move(*frame.values[frame.program.roots.back()]);
  }

 private:
  const Program& program_of(const Clause& clause) {
    if (const auto known = clauses_.find(&clause); known != clauses_.end()) return known->second;
    std::vector<Term> terms = clause.patterns;
    terms.push_back(clause.body);
    return clauses_.try_emplace(&clause, terms).first->second;
  }

  void bind(ProgramFrame& frame, std::size_t place, Value value) {
    const Step& step = frame.program.steps[place];
    if (step.term.is(Kind::Single)) bind(frame, step.operands[0], value.items()[0]);
    if (step.term.is(Kind::Join)) {
      budget_.spend(value.items().size());
      for (const std::size_t side : {0, 1})
        bind(frame, step.operands[side], half_of_list(step.term.constructor(), side, value));
    }
    frame.values[place] = std::move(value);
  }

  const Value& value_of(ProgramFrame& frame, std::size_t place) {
    std::optional<Value>& value = frame.values[place];
    if (value) return *value;
    const Nesting nesting(depth_, limits::kTermDepth, "evaluation");
    value = compute(frame, frame.program.steps[place]);
    return *value;
  }

  Value compute(ProgramFrame& frame, const Step& step) {
    const Term term = step.term;
    if (term.is(Op::If) && !term.is_lifted()) {
      const Value& condition = value_of(frame, step.operands[0]);
      if (!condition.term()) return value_of(frame, step.operands[condition.as<bool>() ? 1 : 2]);
    }
    OperandList operands;
    for (const std::size_t place : step.operands) operands.push_back(&value_of(frame, place));
    if (term.is_lifted()) return element_by_element(step, operands);
    return compute(step, term.type(), {operands.data(), operands.size()});
  }

  Value element_by_element(const Step& step, const OperandList& operands) {
    OperandList elements = operands;
    std::size_t length = 0;
    for (std::size_t k = 0; k < operands.size(); ++k) {
      if (step.term[k].type().is_list()) length = operands[k]->items().size();
    }
    std::vector<Value> items;
    items.reserve(length);
    for (std::size_t i = 0; i < length; ++i) {
      for (std::size_t k = 0; k < operands.size(); ++k) {
        if (step.term[k].type().is_list()) elements[k] = &operands[k]->items()[i];
      }
      items.push_back(compute(step, step.term.type().element(), {elements.data(), elements.size()}));
    }
    return Value::of_items(std::move(items));
  }

  Value compute(const Step& step, Type type, Operands operands) {
    const Term term = step.term;
    switch (term.kind()) {
      case Kind::Variable: return symbolic_value(store_, term);
      case Kind::Constant: return term.value();
      case Kind::Apply:
        return step.kernel ? operate(step, operands) : choose(*operands[0], *operands[1], *operands[2], type);
      case Kind::Call: return call(term.function(), operands);
      case Kind::Tuple:
      case Kind::Single: return Value::of_items(copy_of(operands));
      case Kind::Field: return operands[0]->items()[term.index()];
      case Kind::First: return operands[0]->items().front();
      case Kind::Last: return operands[0]->items().back();
      case Kind::Len: return number(type, operands[0]->items().size());
      default: return make_list(term, operands);
    }
  }

  Value make_list(Term term, Operands operands) {
    const Value& list = *operands.back();
    budget_.spend(list.items().size());
    switch (term.kind()) {
      case Kind::Join: return join_lists(term.constructor(), *operands[0], list);
      case Kind::Half: return half_of_list(term.constructor(), term.index(), list);
      case Kind::Fill: return Value::of_items(std::vector(list.items().size(), *operands[0]));
      case Kind::Inv: return invert_list(list);
      default: break;
    }
    const std::tuple key(term.kind(), level_of(list), term.type().element());
    if (!positions_.contains(key)) positions_[key] = std::apply(positions, key);
    return positions_[key];
  }

  Value operate(const Step& step, Operands operands) {
    if (std::ranges::any_of(operands, &Value::term)) {
      budget_.spend(4);
      boost::container::small_vector<Term, 2> terms;
      for (std::size_t i = 0; i < operands.size(); ++i) {
        terms.push_back(store_.constant(*operands[i], step.term[i].type().element()));
      }
      return symbolic(store_.rebuild(step.term, {terms.data(), terms.size()}));
    }
    const std::array<const void*, 2> stored{operands.front()->data(), operands.back()->data()};
    Value result = step.zero;
    (*step.kernel)(result.data(), stored.data(), 1);
    budget_.spend(weight_of(result, step.kernel->result()));
    return result;
  }

  Value choose(const Value& condition, const Value& yes, const Value& no, Type type) {
    budget_.spend();
    if (!condition.term()) return condition.as<bool>() ? yes : no;
    if (type.is_atom()) {
      if (yes == no) return yes;
      return symbolic(store_.apply(
          Op::If, {Term(condition.term()), store_.constant(yes, type), store_.constant(no, type)}));
    }
    std::vector<Value> items;
    for (std::size_t i = 0; i < yes.items().size(); ++i) {
      items.push_back(choose(condition, yes.items()[i], no.items()[i],
                             type.is_list() ? type.element() : type.parts()[i]));
    }
    return Value::of_items(std::move(items));
  }

  Value call_opaque(const Function& function, Operands arguments) {
    const bool can_run = by_need_ && !any_atom(arguments, is_unknown);
    const bool waits = can_run && any_atom(arguments, is_symbolic);
    if (const auto meaning = interpretations.find(&function); meaning != interpretations.end() && !waits) {
      return meaning->second(copy_of(arguments));
    }
    if (can_run && !waits && function.is_partial) {
      if (std::optional<Value> value = call_briefly(function, arguments)) return std::move(*value);
    }
    if (can_run) ++put_off_;
    std::vector<Term> terms;
    for (std::size_t i = 0; i < arguments.size(); ++i)
      terms.push_back(store_.constant(*arguments[i], function.parameters[i]));
    return symbolic(store_.call(function, terms));
  }

  // Its value may not be needed, so a limit that it passes is no error yet.
  std::optional<Value> call_briefly(const Function& function, Operands arguments) {
    Budget brief = budget_.limited_to(kEagerWork);
    std::optional<Value> value;
    try {
      value = by_need_->call(function, copy_of(arguments), brief);
    } catch (const Stopped& stopped) {
      if (stopped.reason() != StopReason::Work) throw;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it comes again if the value is needed
    }
    budget_.spend(brief.spent());
    return value;
  }

  // What has been put off is worked out before it grows too deep for a term.
  Value symbolic(Term scalar) {
    if (by_need_ && !scalar.has_variables() && scalar.depth() > limits::kTermDepth / 2)
      return by_need_->evaluate({&scalar, 1}, budget_).front();
    return symbolic_value(store_, scalar);
  }

  static std::vector<Value> copy_of(Operands operands) {
    std::vector<Value> values;
    values.reserve(operands.size());
    for (const Value* operand : operands) values.push_back(*operand);
    return values;
  }

  TermStore& store_;
  Budget& budget_;
  int depth_ = 0;
  std::optional<ByNeed> by_need_;
  std::size_t put_off_ = 0;
  std::unordered_map<Term, Program> roots_;
  std::unordered_map<const Clause*, Program> clauses_;
  std::map<std::tuple<Kind, int, Type>, Value> positions_;
};

Evaluator::Evaluator(TermStore& store, Budget& budget) : machine_(std::make_unique<Machine>(store, budget)) {}
Evaluator::~Evaluator() = default;

void Evaluator::interpret(const Function& opaque, Interpretation meaning) {
  machine_->interpretations[&opaque] = std::move(meaning);
}

Evaluator& Evaluator::run_partial_functions(Shortcut shortcut) {
  machine_->run_partial_functions(std::move(shortcut));
  return *this;
}

Value Evaluator::evaluate(Term term, const Assignment& variables) {
  return machine_->completed([&] { return machine_->evaluate(term, variables); });
}

Value Evaluator::call(const Function& function, std::span<const Value> arguments) {
  std::vector<const Value*> operands;
  for (const Value& argument : arguments) operands.push_back(&argument);
  return machine_->completed([&] { return machine_->call(function, operands); });
}

Value symbolic_value(TermStore& store, Term scalar) {
  if (!scalar.type().is_scalar()) throw std::logic_error("a list variable has no value");
  if (scalar.type().is_atom()) return Value::symbolic(scalar.node());
  std::vector<Value> parts;
  for (std::size_t i = 0; i < scalar.type().parts().size(); ++i)
    parts.push_back(symbolic_value(store, store.field(scalar, i)));
  return Value::of_items(std::move(parts));
}

}  // namespace tiezip
