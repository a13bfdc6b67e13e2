#include "exec/plan/validate.hpp"

#include <bit>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "exec/plan/editing.hpp"
#include "exec/plan/formula.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

using Types = std::vector<Type>;

bool is_plain_atom(Type type) { return type.is_in({Base::Bool, kNumbers}); }
bool is_level(int level) { return level >= 0 && level <= limits::kLevel; }
bool is_bit(int bit, int level) { return bit >= 0 && bit < level; }

template <class Number>
bool is_permutation_of(const std::vector<Number>& numbers, std::uint64_t count) {
  std::vector<bool> is_seen(numbers.size());
  for (const Number number : numbers) {
    if (static_cast<std::size_t>(number) >= numbers.size() || is_seen[number]) return false;
    is_seen[number] = true;
  }
  return numbers.size() == count;
}

bool holds_atom(const Value& value, Type atom) {
  if (atom.is_in(kFixedSize)) {
    // Read as bytes, since a bool that is neither 0 nor 1 must not be read as one.
    std::array<std::uint64_t, 2> words{};
    std::memcpy(words.data(), value.data(), storage_bytes(atom));
    const std::uint64_t end = atom == Base::Bool ? 2 : atom.modulus();
    return Value::of(words) == value && (!atom.is_in({Base::Bool, Base::Mod}) || words[0] < end);
  }
  try {
    visit_storage(atom, [&]<class S>(S) { value.as<typename S::Element>(); });
    return true;
  } catch (const std::bad_variant_access&) {
    return false;
  }
}

class Validator {
 public:
  explicit Validator(const Plan& plan) : plan_(plan) {}

  void run() {
    for (std::size_t i = 0; i < plan_.procedures.size(); ++i) {
      place_ = fmt::format("procedure {}", i);
      require(is_level(plan_.procedures[i].level), "its level is out of range");
      for (const PlanStep& step : plan_.procedures[i].steps)
        std::visit([&](const auto& each) { check(each, plan_.procedures[i].level, i); }, step);
    }
    for (const Routine& routine : plan_.routines) {
      place_ = fmt::format("routine {}", depths_.size());
      depths_.push_back(check(routine));
    }
    place_ = "the main routine";
    check(plan_.main);
    int longest = 0;
    for (const Slot& slot : slots(plan_.main, plan_.main.inputs)) longest = std::max(longest, slot.level);
    require(plan_.level == longest, "its longest input is not of the plan's level");
    require(plan_.failure.empty() || plan_.main.columns[plan_.main.outputs.back()] == Slot{Base::Bool, 0},
            "its last output cannot tell of a failure");
  }

 private:
  void require(bool condition, std::string_view fault) const {
    if (!condition) throw Error(fmt::format("the plan is not valid: in {}, {}", place_, fault));
  }

  bool is_well_typed(const Instruction& apply, const Formula& formula) {
    std::vector<Term> operands;
    operands.reserve(apply.operands.size());
    for (const std::size_t operand : apply.operands)
      operands.push_back(store_.variable("x", formula.code[operand].type));
    try {
      if (apply.op != Op::Convert)
        return apply.op < Op::Convert && store_.apply(apply.op, operands).type() == apply.type;
      return operands.size() == 1 && store_.convert(operands[0], apply.type).type() == apply.type;
    } catch (const IllTyped&) {
      return false;
    }
  }

  void check_instruction(const Formula& formula, std::size_t place, int position_level) {
    using enum Instruction::Form;
    const Instruction& instruction = formula.code[place];
    const Type type = instruction.type;
    require(is_plain_atom(type), "an instruction's type is no atom");
    require(std::ranges::all_of(instruction.operands, [&](std::size_t operand) { return operand < place; }),
            "an instruction reads a later one");
    require(instruction.form == Apply || instruction.operands.empty(), "a leaf has operands");
    switch (instruction.form) {
      case Input:
        return require(instruction.index < formula.inputs.size() && formula.inputs[instruction.index] == type,
                       "a formula has no such input");
      case Constant: return require(holds_atom(instruction.constant, type), "a constant is not of its type");
      case Position: return require(type.is_in(kNumbers), "a position is no number");
      case Root: {
        const int most = type.is_in(Base::Mod) ? std::countr_zero(type.modulus() - 1) : limits::kLevel + 1;
        return require(type.is_in(kWithRoots) && std::cmp_less_equal(instruction.index, most) &&
                           std::cmp_greater_equal(instruction.index, position_level) &&
                           std::cmp_less_equal(instruction.index, position_level + 1),
                       "a root of unity does not suit its type or level");
      }
      case Apply:
        return require(is_well_typed(instruction, formula), "an operator does not fit its operands");
    }
    require(false, "an instruction has no form");
  }

  void check_formula(const Formula& formula, int position_level) {
    require(std::ranges::all_of(formula.inputs, is_plain_atom), "a formula's input is no atom");
    for (std::size_t i = 0; i < formula.code.size(); ++i) check_instruction(formula, i, position_level);
    require(!formula.outputs.empty() && std::ranges::max(formula.outputs) < formula.code.size(),
            "a formula's outputs are not among its instructions");
    require(formula.position_bits.empty() || is_permutation_of(formula.position_bits, position_level),
            "the bits of a position are no permutation");
  }

  void check(const MapStep& step, int level, std::size_t /*own*/) { check_formula(step.formula, level); }

  void check(const ExchangeStep& step, int level, std::size_t /*own*/) {
    require(is_bit(step.bit, level), "an exchange's bit is out of range");
    check_formula(step.formula, level - 1);
    for (const Types& row : {step.formula.inputs, output_types(step.formula)})
      require(!row.empty() && doubled(first_half(row)) == row, "the two sides of an exchange differ in type");
  }

  void check(const PermuteStep& step, int level, std::size_t /*own*/) const {
    require(is_permutation_of(step.source_bits, level) && step.flips >> level == 0,
            "the bits of a permutation are not those of the level");
  }

  void check(const RouteStep& step, int level, std::size_t /*own*/) const {
    require(is_permutation_of(step.sources, std::uint64_t{1} << level), "a route is no permutation");
  }

  void check(const SplitStep& step, int level, std::size_t own) const {
    require(is_bit(step.bit, level), "a split's bit is out of range");
    for (const std::size_t half : {step.low, step.high})
      require(half < own && plan_.procedures[half].level == level - 1,
              "a split names no earlier procedure of one level less");
  }

  static Types first_half(Types row) {
    row.resize(row.size() / 2);
    return row;
  }

  static Types doubled(const Types& row) {
    Types twice = row;
    twice.insert(twice.end(), row.begin(), row.end());
    return twice;
  }

  // The types of the elements that a procedure gives for these.
  Types flow(std::size_t procedure, const Types& given) {
    if (const auto known = flows_.find({procedure, given}); known != flows_.end()) return known->second;
    Types row = given;
    for (const PlanStep& step : plan_.procedures[procedure].steps) {
      if (const auto* map = std::get_if<MapStep>(&step)) {
        require(map->formula.inputs == row, "a map gets elements of another type");
        row = output_types(map->formula);
      } else if (const auto* exchange = std::get_if<ExchangeStep>(&step)) {
        require(exchange->formula.inputs == doubled(row), "an exchange gets elements of another type");
        row = first_half(output_types(exchange->formula));
      } else if (const auto* split = std::get_if<SplitStep>(&step)) {
        require(!row.empty() && flow(split->low, row) == flow(split->high, row),
                "the halves of a split give elements of different types");
        row = flow(split->low, row);
      }
      require(!row.empty(), "a step has no elements to move");
    }
    return flows_[{procedure, given}] = row;
  }

  static std::vector<Slot> slots(const Routine& routine, const std::vector<std::size_t>& columns) {
    std::vector<Slot> found;
    found.reserve(columns.size());
    for (const std::size_t column : columns) found.push_back(routine.columns[column]);
    return found;
  }

  void check(const Stage& stage, const Routine& routine) {
    require(stage.procedure < plan_.procedures.size(), "a stage names no procedure");
    const auto atoms = [&](const std::vector<std::size_t>& columns) {
      Types row;
      for (const Slot& slot : slots(routine, columns)) {
        require(slot.level == plan_.procedures[stage.procedure].level,
                "a stage has a column of another level");
        row.push_back(slot.atom);
      }
      return row;
    };
    require(!stage.writes.empty() && flow(stage.procedure, atoms(stage.reads)) == atoms(stage.writes),
            "a stage writes columns of other types than its procedure gives");
  }

  void check(const View& view, const Routine& routine) const {
    const Slot read = routine.columns[view.read];
    std::set<int> seen;
    for (const int bit : view.bits) {
      require(bit == View::kRepeat || (is_bit(bit, read.level) && seen.insert(bit).second),
              "a view's bits are out of range, or stand twice");
    }
    const Slot write = routine.columns[view.write];
    require(view.origin >> read.level == 0 && write.atom == read.atom && write.level == std::ssize(view.bits),
            "a view does not fit its columns");
  }

  void check(const Join& join, const Routine& routine) const {
    const Slot low = routine.columns[join.low];
    require(is_bit(join.bit, low.level + 1) && routine.columns[join.high] == low &&
                routine.columns[join.write] == Slot{low.atom, low.level + 1},
            "a join does not fit its columns");
  }

  void check(const CallGroup& group, const Routine& routine) const {
    require(group.routine < depths_.size() && !group.calls.empty(), "a group calls no earlier routine");
    const Routine& callee = plan_.routines[group.routine];
    for (const CallGroup::Call& call : group.calls) {
      require(slots(routine, call.reads) == slots(callee, callee.inputs) &&
                  slots(routine, call.writes) == slots(callee, callee.outputs),
              "a call does not fit its routine");
    }
  }

  // Gives the depth of its calls.
  int check(const Routine& routine) {
    for (const Slot& slot : routine.columns)
      require(is_plain_atom(slot.atom) && is_level(slot.level), "a column's type or level is out of range");
    std::vector<bool> is_written(routine.columns.size());
    const auto read = [&](std::size_t column) {
      require(column < is_written.size() && is_written[column], "a column is read before it is written");
    };
    const auto write = [&](std::size_t column) {
      require(column < is_written.size() && !is_written[column],
              "a column is written twice, or does not exist");
      is_written[column] = true;
    };
    std::ranges::for_each(routine.inputs, write);
    int depth = 0;
    for (const Operation& operation : routine.operations) {
      visit_columns(operation, read, write);
      std::visit([&](const auto& each) { check(each, routine); }, operation);
      if (const auto* group = std::get_if<CallGroup>(&operation))
        depth = std::max(depth, depths_[group->routine] + 1);
    }
    require(std::ranges::count(is_written, false) == 0, "a column is never written");
    require(depth <= limits::kNesting, "the calls are nested too deep");
    require(!routine.outputs.empty(), "there is no output");
    std::set<std::size_t> taken(routine.inputs.begin(), routine.inputs.end());
    for (const std::size_t output : routine.outputs) {
      read(output);
      require(taken.insert(output).second, "an output is an input, or stands twice");
    }
    return depth;
  }

  const Plan& plan_;
  TermStore store_;
  std::string place_;
  std::vector<int> depths_;  // of the routines that have passed
  std::map<std::pair<std::size_t, Types>, Types> flows_;
};

}  // namespace

void validate(const Plan& plan) { Validator(plan).run(); }

}  // namespace tiezip
