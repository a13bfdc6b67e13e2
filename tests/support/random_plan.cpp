#include "tests/support/random_plan.hpp"

#include <algorithm>
#include <numeric>

namespace tiezip::test {
namespace {

const Type kWord = Base::U64;

class PlanMaker {
 public:
  PlanMaker(int level, std::uint64_t seed) : random_(seed) { plan_.level = level; }

  Plan run() {
    for (int i = 0; i < 5; ++i) plan_.routines.push_back(routine(below(plan_.level + 2)));
    plan_.main = routine(plan_.level);
    return std::move(plan_);
  }

 private:
  int below(std::size_t count) { return static_cast<int>(random_() % count); }

  // Each output is a number or the position, plus multiples of some inputs.
  Formula formula(std::size_t inputs, std::size_t outputs) {
    Formula made{std::vector(inputs, kWord)};
    const auto add = [&](const Instruction& instruction) {
      const std::size_t index = std::ranges::find(made.code, instruction) - made.code.begin();
      if (index == made.code.size()) made.code.push_back(instruction);
      return index;
    };
    const auto number = [&] {
      return add({.type = kWord, .constant = Value::of<std::uint64_t>(random_() | 1)});
    };
    const auto apply = [&](Op op, std::size_t a, std::size_t b) {
      return add({.form = Instruction::Form::Apply, .type = kWord, .op = op, .operands = {a, b}});
    };
    while (made.outputs.size() < outputs) {
      std::size_t total = below(2) == 0 ? number() : add({Instruction::Form::Position, kWord});
      for (std::size_t input = 0; input < inputs; ++input) {
        if (below(4) == 0) continue;
        const std::size_t read = add({Instruction::Form::Input, kWord, input});
        total = apply(Op::Add, total, apply(Op::Multiply, read, number()));
      }
      made.outputs.push_back(total);
    }
    return made;
  }

  std::size_t procedure(int level, std::size_t reads, std::size_t writes) {
    Procedure made{level};
    if (reads != writes || below(3) == 0) made.steps.emplace_back(MapStep{formula(reads, writes)});
    for (int count = level == 0 ? 0 : below(3); count > 0; --count) {
      const int kind = below(6);
      if (kind < 2) made.steps.emplace_back(ExchangeStep{below(level), formula(2 * writes, 2 * writes)});
      if (kind == 2) made.steps.emplace_back(random_permutation(level, random_));
      if (kind == 3) made.steps.emplace_back(random_route(level, random_));
      if (kind < 4) continue;
      const std::size_t low = procedure(level - 1, writes, writes);
      const std::size_t high = kind == 4 ? low : procedure(level - 1, writes, writes);
      made.steps.emplace_back(SplitStep{below(level), low, high});
    }
    plan_.procedures.push_back(std::move(made));
    return plan_.procedures.size() - 1;
  }

  std::size_t new_column(int level) {
    made_.columns.push_back({kWord, level});
    return made_.columns.size() - 1;
  }

  // One of the last few, so that most columns bear on a result.
  std::size_t recent() {
    return made_.columns.size() - 1 - below(std::min<std::size_t>(5, made_.columns.size()));
  }

  std::size_t column_of_level(int level) {
    const std::size_t read = recent();
    const int old_level = made_.columns[read].level;
    if (old_level == level && below(3) != 0) return read;
    if (level > 0 && below(4) == 0) {
      Join join{below(level), column_of_level(level - 1), column_of_level(level - 1)};
      join.write = new_column(level);
      made_.operations.emplace_back(join);
      return join.write;
    }
    std::vector<int> bits(old_level);
    std::iota(bits.begin(), bits.end(), 0);
    bits.resize(std::max(level, old_level), View::kRepeat);
    if (below(2) == 0) std::ranges::shuffle(bits, random_);
    bits.resize(level);
    const std::size_t write = new_column(level);
    made_.operations.emplace_back(View{read, write, bits, random_() % (std::uint64_t{1} << old_level)});
    return write;
  }

  void add_stage(int level) {
    Stage stage;
    for (int count = below(8) == 0 ? 0 : 1 + below(2); count > 0; --count)
      stage.reads.push_back(column_of_level(level));
    for (int count = 1 + below(2); count > 0; --count) stage.writes.push_back(new_column(level));
    stage.procedure = procedure(level, stage.reads.size(), stage.writes.size());
    made_.operations.emplace_back(std::move(stage));
  }

  void add_calls(std::size_t index) {
    const Routine& callee = plan_.routines[index];
    CallGroup group{index, std::vector<CallGroup::Call>(1 + below(3))};
    for (CallGroup::Call& call : group.calls) {
      for (const std::size_t input : callee.inputs)
        call.reads.push_back(column_of_level(callee.columns[input].level));
    }
    for (CallGroup::Call& call : group.calls) {
      for (const std::size_t output : callee.outputs)
        call.writes.push_back(new_column(callee.columns[output].level));
    }
    made_.operations.emplace_back(std::move(group));
  }

  Routine routine(int level) {
    made_ = {.caption = {.function = "f"}};
    made_.inputs = {new_column(level)};
    if (below(2) == 0) made_.inputs.push_back(new_column(below(level + 1)));
    for (int count = 1 + below(3); count > 0; --count) {
      if (plan_.routines.empty() || below(2) == 0) {
        add_stage(below(level + 3));
      } else {
        add_calls(below(plan_.routines.size()));
      }
    }
    made_.outputs = {made_.columns.size() - 1};
    const std::size_t other = column_of_level(below(level + 2));
    if (other >= made_.inputs.size() && other != made_.outputs.front()) made_.outputs.push_back(other);
    return std::move(made_);
  }

  std::mt19937_64 random_;
  Plan plan_;
  Routine made_;
};

}  // namespace

PermuteStep random_permutation(int level, std::mt19937_64& random) {
  PermuteStep step{std::vector<int>(level), random() % 2 * (random() % (std::uint64_t{1} << level))};
  std::iota(step.source_bits.begin(), step.source_bits.end(), 0);
  std::ranges::shuffle(step.source_bits, random);
  return step;
}

RouteStep random_route(int level, std::mt19937_64& random) {
  RouteStep step{std::vector<std::uint32_t>(std::size_t{1} << level)};
  std::iota(step.sources.begin(), step.sources.end(), 0);
  std::ranges::shuffle(step.sources, random);
  return step;
}

Plan plan_of_step(int level, PlanStep step) {
  return {.level = level,
          .procedures = {{level, {std::move(step)}}},
          .main = {{{kWord, level}, {kWord, level}}, {Stage{0, {0}, {1}}}, {0}, {1}}};
}

Plan random_plan(int level, std::uint64_t seed) { return PlanMaker(level, seed).run(); }

}  // namespace tiezip::test
