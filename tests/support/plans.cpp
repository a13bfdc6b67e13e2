#include "tests/support/plans.hpp"

#include <map>

#include "exec/data/input.hpp"
#include "exec/passes/pipeline.hpp"
#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/evaluate/lists.hpp"
#include "rewriter/specialise/specialiser.hpp"

namespace tiezip::test {
namespace {

using Atoms = std::vector<Value>;  // a column, or an element

Atoms values_of(const Column& column) {
  Atoms values(column.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = column.get(i);
  return values;
}

Column column_of(Type atom, const Atoms& values) {
  Column column(atom, values.size());
  for (std::size_t i = 0; i < values.size(); ++i) column.set(i, values[i]);
  return column;
}

// The index that has `side` in that bit, and `rest` in the others.
std::size_t index_in(std::size_t rest, int bit, std::size_t side) {
  const std::size_t run = std::size_t{1} << bit;
  return rest / run * 2 * run + side * run + rest % run;
}

template <class T>
std::vector<T> picked(const std::vector<T>& all, const std::vector<std::size_t>& places) {
  std::vector<T> some;
  some.reserve(places.size());
  for (const std::size_t place : places) some.push_back(all.at(place));
  return some;
}

class Interpreter {
 public:
  explicit Interpreter(const Plan& plan) : plan_(plan) {}

  std::vector<Atoms> call(const Routine& routine, const std::vector<Atoms>& inputs) {
    std::vector<Atoms> columns(routine.columns.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) columns[routine.inputs[i]] = inputs[i];
    for (const Operation& operation : routine.operations)
      std::visit([&](const auto& each) { perform(each, columns); }, operation);
    return picked(columns, routine.outputs);
  }

 private:
  using List = std::vector<Atoms>;

  void perform(const Stage& stage, std::vector<Atoms>& columns) {
    List list(std::size_t{1} << plan_.procedures[stage.procedure].level);
    for (std::size_t i = 0; i < list.size(); ++i) {
      for (const std::size_t column : stage.reads) list[i].push_back(columns[column].at(i));
    }
    run(stage.procedure, list);
    for (const Atoms& element : list) {
      for (std::size_t k = 0; k < stage.writes.size(); ++k) columns[stage.writes[k]].push_back(element.at(k));
    }
  }

  static void perform(const View& view, std::vector<Atoms>& columns) {
    for (std::size_t i = 0; i < std::size_t{1} << view.bits.size(); ++i) {
      std::size_t sum = 0;
      for (std::size_t b = 0; b < view.bits.size(); ++b)
        sum += view.bits[b] == View::kRepeat ? 0 : (i >> b & 1) << view.bits[b];
      columns[view.write].push_back(columns[view.read].at(view.origin ^ sum));
    }
  }

  static void perform(const Join& join, std::vector<Atoms>& columns) {
    columns[join.write].resize(2 * columns[join.low].size());
    for (std::size_t i = 0; i < columns[join.low].size(); ++i) {
      columns[join.write][index_in(i, join.bit, 0)] = columns[join.low][i];
      columns[join.write][index_in(i, join.bit, 1)] = columns[join.high].at(i);
    }
  }

  void perform(const CallGroup& group, std::vector<Atoms>& columns) {
    for (const CallGroup::Call& each : group.calls) {
      const std::vector<Atoms> results = call(plan_.routines[group.routine], picked(columns, each.reads));
      for (std::size_t i = 0; i < results.size(); ++i) columns[each.writes[i]] = results[i];
    }
  }

  void run(std::size_t procedure, List& list) {
    for (const PlanStep& step : plan_.procedures[procedure].steps)
      std::visit([&](const auto& each) { take(each, list); }, step);
  }

  void take(const MapStep& step, List& list) {
    for (std::size_t i = 0; i < list.size(); ++i) list[i] = compute(step.formula, list[i], i);
  }

  void take(const ExchangeStep& step, List& list) {
    for (std::size_t i = 0; i < list.size() / 2; ++i) {
      Atoms& low = list[index_in(i, step.bit, 0)];
      Atoms& high = list[index_in(i, step.bit, 1)];
      low.insert(low.end(), high.begin(), high.end());
      low = compute(step.formula, low, i);
      high.assign(low.begin() + std::ssize(low) / 2, low.end());
      low.resize(high.size());
    }
  }

  static void take(const PermuteStep& step, List& list) {
    const List old = list;
    for (std::size_t i = 0; i < old.size(); ++i) {
      std::size_t place = step.flips;
      for (std::size_t b = 0; b < step.source_bits.size(); ++b) place ^= (i >> step.source_bits[b] & 1) << b;
      list.at(place) = old[i];
    }
  }

  static void take(const RouteStep& step, List& list) {
    list = picked(list, {step.sources.begin(), step.sources.end()});
  }

  void take(const SplitStep& step, List& list) {
    for (const std::size_t side : {0, 1}) {
      List half(list.size() / 2);
      for (std::size_t i = 0; i < half.size(); ++i) half[i] = list[index_in(i, step.bit, side)];
      run(side == 0 ? step.low : step.high, half);
      for (std::size_t i = 0; i < half.size(); ++i) list[index_in(i, step.bit, side)] = half[i];
    }
  }

  Atoms compute(const Formula& formula, const Atoms& inputs, std::uint64_t position) {
    Atoms values;
    position = formula.position_read(position);
    const auto value_of = [&](const Instruction& instruction) {
      switch (instruction.form) {
        case Instruction::Form::Input: return inputs.at(instruction.index);
        case Instruction::Form::Constant: return instruction.constant;
        case Instruction::Form::Position: return convert(Value::of(position), Base::U64, instruction.type);
        case Instruction::Form::Root: return roots(instruction).items().at(position);
        default: break;
      }
      std::vector<Type> types;
      types.reserve(instruction.operands.size());
      for (const std::size_t operand : instruction.operands) types.push_back(formula.code[operand].type);
      return apply(instruction.op, types, picked(values, instruction.operands), instruction.type);
    };
    for (const Instruction& instruction : formula.code) values.push_back(value_of(instruction));
    return picked(values, formula.outputs);
  }

  const Value& roots(const Instruction& root) {
    const auto [known, is_new] = roots_.try_emplace({root.type, root.index});
    if (is_new) known->second = positions(Kind::Roots, static_cast<int>(root.index), root.type);
    return known->second;
  }

  const Plan& plan_;
  std::map<std::pair<Type, std::size_t>, Value> roots_;
};

// One column for each atom of a scalar, of a list, or of a tuple of those.
void add_columns(const Atoms& values, Type type, std::vector<Column>& columns) {
  if (type.is_list()) return add_columns(values[0].items(), type.element(), columns);
  if (type.is_atom()) return columns.push_back(column_of(type, values));
  for (std::size_t i = 0; i < type.parts().size(); ++i) {
    Atoms parts;
    for (const Value& value : values) parts.push_back(value.items()[i]);
    add_columns(parts, type.parts()[i], columns);
  }
}

}  // namespace

std::vector<Column> interpret(const Plan& plan, std::span<const Column> inputs) {
  std::vector<Atoms> given;
  for (const Column& input : inputs) given.push_back(values_of(input));
  std::vector<Column> outputs;
  for (const Atoms& values : Interpreter(plan).call(plan.main, given))
    outputs.push_back(column_of(plan.main.columns[plan.main.outputs[outputs.size()]].atom, values));
  return outputs;
}

PlanTrial plan_trial(const Spec& spec, const std::string& function, const std::string& type, int level,
                     std::uint64_t seed, bool forks_only_ties) {
  TermStore store;
  Specialiser specialiser(spec, store, Purpose::Running);
  const Abstraction whole =
      specialiser.function(function, type.empty() ? std::nullopt : std::optional(parse_scalar_type(type)));
  int least = std::numeric_limits<int>::max();
  for (const Term list : whole.parameters) least = std::min<int>(least, list.level().offset);
  PlanTrial trial;
  Assignment arguments;
  std::vector<int> levels;
  for (const Term list : whole.parameters) {
    levels.push_back(list.level().offset + (list.level().is_constant() ? 0 : std::max(level - least, 0)));
    Series series =
        random_input(levels.back(), seed, levels.size())->read(list.type().element(), no_progress);
    Atoms items(series.length);
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = series.get(i);
    arguments[list] = Value::of_items(std::move(items));
    std::ranges::move(series.columns, std::back_inserter(trial.inputs));
  }
  Budget budget;
  trial.plan = make_plan(store, whole, levels, budget,
                         {.validates_each_pass = true, .forks_only_ties = forks_only_ties});
  add_columns({Evaluator(store, budget).evaluate(whole.body, arguments)}, whole.body.type(), trial.expected);
  return trial;
}

bool are_same(std::span<const Column> found, std::span<const Column> expected) {
  return std::ranges::equal(found, expected, [](const Column& a, const Column& b) {
    if (a.type() != b.type() || a.size() != b.size()) return false;
    return (a.type().is_in(kComplexFloats) ? close : same)(
        Value::of_items(values_of(a)), Value::of_items(values_of(b)), Type::list(a.type(), {}));
  });
}

}  // namespace tiezip::test
