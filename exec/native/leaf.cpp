#include "exec/native/leaf.hpp"

#include <numeric>

#include <fmt/core.h>

#include "exec/native/formula_text.hpp"
#include "exec/native/lanes.hpp"

namespace tiezip::native {
namespace {

// Numbers each atom that is loaded or computed.
using Atom = std::size_t;
using Element = std::vector<Atom>;

// A formula at one position.
struct Task {
  std::uint64_t position;
  std::vector<Atom> inputs;
  std::vector<Atom> outputs;
};

struct LikeTasks {
  const Formula* formula;
  std::vector<Task> tasks;
};

class LeafWriter {
 public:
  LeafWriter(Program& program, const Flattener& flattener)
      : program_(program), flattener_(flattener), text_(program.lane_bits()) {}

  NodeId write(std::size_t procedure, const Row& row_in, const Row& row_out, Buffer from, Buffer to) {
    std::vector<Element> elements = load(row_in, from);
    follow(procedure, elements);
    for (const std::vector<LikeTasks>& round : rounds_) {
      for (const LikeTasks& batch : round) perform(batch);
    }
    store(elements, row_out, to);
    return program_.pass(text_.finish(0));
  }

 private:
  struct Location {
    std::size_t round = 0;  // from which it is there
    Name vector;
    int lane = 0;
  };

  Atom add_atom(Location location) {
    locations_.push_back(std::move(location));
    return locations_.size() - 1;
  }

  std::string address(Buffer buffer, const Row& row, std::size_t atom, int half, bool writes) {
    const int array = program_.array(buffer, row, atom, 0);
    const int offset = half * text_.lanes();
    text_.touch({array, writes, offset, {}, {{text_.lanes(), 1}}});
    return fmt::format("{} + {}", text_.pointer(row[atom], array, true), offset);
  }

  std::vector<Element> load(const Row& row, Buffer from) {
    std::vector<Element> elements(2 * text_.lanes());
    for (int index = 0; index < std::ssize(elements); ++index) {
      for (std::size_t atom = 0; atom < row.size(); ++atom) {
        const Name vector =
            text_.call(row[atom], "load", {address(from, row, atom, index / text_.lanes(), false)});
        elements[index].push_back(add_atom({0, vector, index % text_.lanes()}));
      }
    }
    return elements;
  }

  void store(const std::vector<Element>& elements, const Row& row, Buffer to) {
    for (const int half : {0, 1}) {
      for (std::size_t atom = 0; atom < row.size(); ++atom) {
        const Name vector = gather([&](int lane) { return elements[half * text_.lanes() + lane][atom]; });
        text_.statement(fmt::format("{}::store<false>({}, {})", class_of(row[atom]),
                                    address(to, row, atom, half, true), vector));
      }
    }
  }

  // Runs the procedure on the atoms' numbers, and notes the tasks.
  void follow(std::size_t procedure, std::vector<Element>& elements) {
    for (const PlanStep& step : flattener_.procedure(procedure).steps)
      std::visit([&](const auto& kind) { follow(kind, elements); }, step);
  }

  static std::size_t with_bit(std::size_t position, int bit, std::size_t value) {
    return (position >> bit << 1 | value) << bit | (position & ((std::size_t{1} << bit) - 1));
  }

  void follow(const MapStep& step, std::vector<Element>& elements) {
    for (std::size_t index = 0; index < elements.size(); ++index)
      elements[index] = add_task(step.formula, index, elements[index]);
  }

  void follow(const ExchangeStep& step, std::vector<Element>& elements) {
    for (std::size_t position = 0; position < elements.size() / 2; ++position) {
      Element& low = elements[with_bit(position, step.bit, 0)];
      Element& high = elements[with_bit(position, step.bit, 1)];
      low.insert(low.end(), high.begin(), high.end());
      low = add_task(step.formula, position, low);
      high.assign(low.begin() + std::ssize(low) / 2, low.end());
      low.resize(high.size());
    }
  }

  static void follow(const PermuteStep& step, std::vector<Element>& elements) {
    const std::vector<Element> old = elements;
    for (std::size_t index = 0; index < old.size(); ++index) {
      std::size_t moved = 0;
      for (std::size_t bit = 0; bit < step.source_bits.size(); ++bit)
        moved |= (index >> step.source_bits[bit] & 1) << bit;
      elements[moved ^ step.flips] = old[index];
    }
  }

  static void follow(const RouteStep& step, std::vector<Element>& elements) {
    const std::vector<Element> before = elements;
    for (std::size_t i = 0; i < elements.size(); ++i) elements[i] = before[step.sources[i]];
  }

  void follow(const SplitStep& step, std::vector<Element>& elements) {
    std::vector<Element> half(elements.size() / 2);
    for (const std::size_t side : {0, 1}) {
      for (std::size_t i = 0; i < half.size(); ++i) half[i] = elements[with_bit(i, step.bit, side)];
      follow(side == 0 ? step.low : step.high, half);
      for (std::size_t i = 0; i < half.size(); ++i) elements[with_bit(i, step.bit, side)] = half[i];
    }
  }

  // Returns the outputs. One that is just an input stays where it is.
  std::vector<Atom> add_task(const Formula& formula, std::uint64_t position,
                             const std::vector<Atom>& inputs) {
    std::size_t round = 0;
    for (const Atom input : inputs) round = std::max(round, locations_[input].round);
    Task task{formula.position_read(position), inputs};
    for (const std::size_t output : formula.outputs) {
      const Instruction& instruction = formula.code[output];
      task.outputs.push_back(is_input(instruction) ? inputs[instruction.index] : add_atom({round + 1}));
    }
    if (!std::ranges::all_of(formula.code, is_input)) batch_for(formula, round).tasks.push_back(task);
    return task.outputs;
  }

  static bool is_input(const Instruction& instruction) {
    return instruction.form == Instruction::Form::Input;
  }

  LikeTasks& batch_for(const Formula& formula, std::size_t round) {
    if (rounds_.size() <= round) rounds_.resize(round + 1);
    for (LikeTasks& batch : rounds_[round]) {
      if (std::ssize(batch.tasks) < text_.lanes() && *batch.formula == formula) return batch;
    }
    return rounds_[round].emplace_back(LikeTasks{&formula});
  }

  // Spare lanes repeat tasks, so they cannot overflow on their own.
  void perform(const LikeTasks& batch) {
    const auto task_at = [&](int lane) -> const Task& { return batch.tasks[lane % batch.tasks.size()]; };
    std::vector<Name> inputs(batch.tasks[0].inputs.size());
    for (std::size_t input = 0; input < inputs.size(); ++input)
      inputs[input] = gather([&](int lane) { return task_at(lane).inputs[input]; });
    Positions positions;
    for (int lane = 0; lane < text_.lanes(); ++lane) positions.known.push_back(task_at(lane).position);
    const std::vector<Name> outputs = write_formula(text_, *batch.formula, inputs, positions);
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      if (is_input(batch.formula->code[batch.formula->outputs[output]])) continue;
      for (int lane = 0; lane < std::ssize(batch.tasks); ++lane)
        locations_[task_at(lane).outputs[output]] = {0, outputs[output], lane};
    }
  }

  Name gather(const std::function<Atom(int)>& atom_at) {
    Lanes wanted(text_.lanes());
    for (int lane = 0; lane < text_.lanes(); ++lane) {
      const Location& location = locations_[atom_at(lane)];
      wanted[lane] = {location.vector, location.lane};
    }
    return assemble(text_, {wanted})[0];
  }

  Program& program_;
  const Flattener& flattener_;
  KernelText text_;
  std::vector<Location> locations_;
  std::vector<std::vector<LikeTasks>> rounds_;
};

}  // namespace

NodeId write_leaf(Program& program, const Flattener& flattener, std::size_t procedure, const Row& row_in,
                  const Row& row_out, Buffer from, Buffer to) {
  return LeafWriter(program, flattener).write(procedure, row_in, row_out, from, to);
}

}  // namespace tiezip::native
