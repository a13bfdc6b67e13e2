#include "exec/mpi/spread_procedure.hpp"

#include <cmath>
#include <utility>

#include "exec/mpi/layouts.hpp"
#include "exec/native/program.hpp"
#include "exec/plan/editing.hpp"
#include "exec/plan/formula.hpp"

namespace tiezip::mpi {
namespace {

using native::Action;
using native::has;
using native::Mask;
using Form = Instruction::Form;

bool reads_position(const Instruction& instruction) {
  return instruction.form == Form::Position || instruction.form == Form::Root;
}

// The formula with `offset` added to its position.
Formula shifted(const Formula& formula, std::uint64_t offset) {
  if (offset == 0) return formula;
  Formula result{.inputs = formula.inputs, .position_bits = formula.position_bits};
  const auto add = [&](const Instruction& instruction) { return place_in(result.code, instruction); };
  const auto combine = [&](Op op, const Instruction& leaf, const Value& constant) {
    return add({.form = Form::Apply,
                .type = leaf.type,
                .op = op,
                .operands = {add(leaf), add({.type = leaf.type, .constant = constant})}});
  };
  std::vector<std::size_t> places;
  for (Instruction instruction : formula.code) {
    const Type type = instruction.type;
    for (std::size_t& operand : instruction.operands) operand = places[operand];
    if (instruction.form == Form::Root) {
      const auto root = native::Factor::root(type, static_cast<int>(instruction.index));
      places.push_back(combine(Op::Multiply, instruction, root.at(offset)));
    } else if (instruction.form == Form::Position) {
      // Added as integers, so that a float is rounded once.
      instruction.type = formula.position_bits.size() < 32 ? Base::I32 : Base::I64;
      const std::size_t sum =
          combine(Op::Add, instruction, convert(Value::of(offset), Base::U64, instruction.type));
      places.push_back(type == instruction.type
                           ? sum
                           : add({.form = Form::Apply, .type = type, .op = Op::Convert, .operands = {sum}}));
    } else {
      places.push_back(add(instruction));
    }
  }
  for (const std::size_t output : formula.outputs) result.outputs.push_back(places[output]);
  return result;
}

// For the block that holds the element at `index`, in a step whose own position has the dimensions `local`.
Formula for_block(Formula formula, const Dimensions& position, const Dimensions& local, Mask index) {
  formula.position_bits.clear();
  if (std::ranges::none_of(formula.code, reads_position)) return formula;
  for (const int dimension : position)
    formula.position_bits.push_back(has(local, dimension) ? native::place_of(local, dimension)
                                                          : native::kNoDimension);
  if (position.empty()) formula.position_bits = {native::kNoDimension};
  return shifted(formula, as_number(index, position));
}

class ProcedureRunner {
 public:
  ProcedureRunner(TaskGraph& graph, const Network& network) : graph_(graph), network_(network) {}

  void run(std::size_t procedure, Spread& spread) {
    if (spread.outer.empty()) {
      std::ranges::copy(graph_.plan().procedures[procedure].steps,
                        std::back_inserter(spread.blocks[0].pending));
      return;
    }
    for (const native::Piece& piece : graph_.flattener().pieces(procedure))
      std::visit([&](const auto& kind) { run(kind, spread); }, piece);
  }

 private:
  void run(const native::Sweep& sweep, Spread& spread) {
    const Spread natural{spread.outer, spread.inner};
    const double bytes =
        std::ldexp(native::element_bytes(graph_.row_after(spread.blocks[0].shards, spread.blocks[0].pending)),
                   static_cast<int>(spread.inner.size()));
    const std::vector<Dimensions> layouts =
        layouts_for(sweep, static_cast<int>(spread.outer.size()), bytes, network_);
    Mask flips = 0;
    for (std::size_t i = 0; i < sweep.actions.size(); ++i) {
      const Action& action = sweep.actions[i];
      if (layouts[i] != spread.outer) regroup(graph_, spread, layouts[i]);
      arrange(spread, spread.inner, std::exchange(flips, action.flips) ^ action.flips);
      if (action.across && has(spread.outer, *action.across)) {
        exchange_blocks(action, spread);
      } else {
        act_within_blocks(action, spread);
      }
    }
    regroup(graph_, spread, layouts.back());
    arrange(spread, native::without(sweep.order, spread.outer), flips ^ sweep.flips);
    spread.outer = natural.outer;
    spread.inner = natural.inner;
  }

  static void act_within_blocks(const Action& action, Spread& spread) {
    const Dimensions local = action.across ? native::without(spread.inner, {*action.across}) : spread.inner;
    for (std::size_t number = 0; number < spread.blocks.size(); ++number) {
      Formula formula = for_block(*action.formula, action.position, local, as_index(number, spread.outer));
      spread.blocks[number].pending.push_back(
          action.across
              ? PlanStep(ExchangeStep{native::place_of(spread.inner, *action.across), std::move(formula)})
              : MapStep{std::move(formula)});
    }
  }

  // Each block fetches those of its partner's atoms that it needs, and works out its own side.
  void exchange_blocks(const Action& action, Spread& spread) {
    settle(graph_, spread);
    const std::vector<Block> before = spread.blocks;
    const std::size_t bit = std::size_t{1} << native::place_of(spread.outer, *action.across);
    const std::size_t width = before[0].shards.size();
    const std::size_t results = action.formula->outputs.size() / 2;
    for (std::size_t number = 0; number < before.size(); ++number) {
      Formula side = slice(*action.formula, (number & bit) != 0 ? results : 0, results);
      Block& block = spread.blocks[number] = {before[number].part};
      side.inputs.clear();
      for (Instruction& instruction : side.code) {
        if (instruction.form != Form::Input) continue;
        const Block& holder = before[instruction.index < width ? number & ~bit : number | bit];
        block.shards.push_back(graph_.moved(holder.shards[instruction.index % width], block.part));
        instruction.index = side.inputs.size();
        side.inputs.push_back(instruction.type);
      }
      if (!is_identity(side))
        block.pending.emplace_back(
            MapStep{for_block(side, action.position, spread.inner, as_index(number, spread.outer))});
    }
  }

  void run(const native::Fork& fork, Spread& spread) {
    const auto half = std::ssize(spread.blocks) / 2;
    for (const auto& [procedure, first] :
         {std::pair(fork.low, spread.blocks.begin()), std::pair(fork.high, spread.blocks.begin() + half)}) {
      Spread side{{spread.outer.begin(), spread.outer.end() - 1}, spread.inner, {first, first + half}};
      run(procedure, side);
      std::ranges::move(side.blocks, first);
    }
  }

  // Each block sorts its elements by the block that they go to, and each sorts what it gets.
  void run(const RouteStep* route, Spread& spread) {
    const int level = static_cast<int>(spread.inner.size());
    const std::size_t length = std::size_t{1} << level;
    const std::size_t count = spread.blocks.size();
    std::vector<RouteStep> packing(count);
    std::vector<RouteStep> unpacking(count, {std::vector<std::uint32_t>(length)});
    std::vector<std::vector<Slice>> slices(count);  // by the numbers of blocks, in place of shards
    for (std::size_t to = 0; to < count; ++to) {
      std::vector<std::vector<std::uint32_t>> arrivals(count);
      for (std::uint32_t i = 0; i < length; ++i)
        arrivals[route->sources[to * length + i] >> level].push_back(i);
      std::uint32_t received = 0;
      for (std::size_t from = 0; from < count; ++from) {
        if (!arrivals[from].empty())
          slices[to].push_back({from, packing[from].sources.size(), arrivals[from].size()});
        for (const std::uint32_t i : arrivals[from]) {
          packing[from].sources.push_back(route->sources[to * length + i] % length);
          unpacking[to].sources[i] = received++;
        }
      }
    }
    const auto reorder = [&](std::vector<RouteStep>& steps) {
      for (std::size_t i = 0; i < count; ++i) {
        if (!std::ranges::is_sorted(steps[i].sources))
          spread.blocks[i].pending.emplace_back(std::move(steps[i]));
      }
    };
    reorder(packing);
    settle(graph_, spread);
    const std::vector<Block> packed = spread.blocks;
    for (std::size_t to = 0; to < count; ++to) {
      for (std::size_t atom = 0; atom < packed[to].shards.size(); ++atom) {
        std::vector<Slice> of_atom = slices[to];
        for (Slice& slice : of_atom) slice.shard = packed[slice.shard].shards[atom];
        spread.blocks[to].shards[atom] = graph_.assemble(packed[to].part, level, std::move(of_atom));
      }
    }
    reorder(unpacking);
  }

  TaskGraph& graph_;
  Network network_;
};

}  // namespace

void run_procedure(TaskGraph& graph, const Network& network, std::size_t procedure, Spread& spread) {
  ProcedureRunner(graph, network).run(procedure, spread);
}

}  // namespace tiezip::mpi
