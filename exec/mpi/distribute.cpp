#include <bit>
#include <set>

#include <fmt/core.h>

#include "exec/mpi/spread_procedure.hpp"
#include "exec/mpi/steps.hpp"
#include "exec/native/native.hpp"

namespace tiezip::mpi {
namespace {

using native::first_dimensions;
using native::has;

std::vector<int> distinct_parts(const Spread& spread) {
  std::set<int> parts;
  for (const Block& block : spread.blocks) parts.insert(block.part);
  return {parts.begin(), parts.end()};
}

// Follows a plan's routines until their lists fit one part. Between operations a Spread is one column, with
// nothing pending and its inner dimensions in natural order.
class Distributor {
 public:
  Distributor(const Plan& plan, int parts, const Network& network)
      : plan_(plan),
        network_(network),

        graph_(plan),
        block_level_(std::max(plan.level - bits_of_ranks(parts), 0)),
        parts_(1 << (plan.level - block_level_)) {}

  RankProgram run() {
    std::vector<Spread> inputs;
    for (const std::size_t column : plan_.main.inputs) {
      const auto [atom, level] = plan_.main.columns[column];
      Spread& spread = inputs.emplace_back(natural(level));
      for (const int part : parts_from(0, level))
        spread.blocks.push_back({part, {graph_.input(part, {atom, static_cast<int>(spread.inner.size())})}});
    }
    std::vector<Spread> outputs = follow(plan_.main, inputs);
    for (Spread& spread : outputs) spread = settled(placed(spread, parts_from(0, spread.level())));
    return steps_of(graph_, parts_, inputs, outputs);
  }

 private:
  using Columns = std::vector<Spread>;

  // The layout in which the top bits are outer, and a block is no longer than an input's.
  Spread natural(int level) const {
    const int inner = std::min(level, block_level_);
    return {top(first_dimensions(level), level - inner), first_dimensions(inner)};
  }

  std::size_t blocks_at(int level) const { return std::size_t{1} << natural(level).outer.size(); }

  // For the blocks of a list, in the smallest subcube of parts around `part` that has room for them.
  std::vector<int> parts_from(int part, int level) const {
    const std::size_t count = blocks_at(level);
    const std::size_t width = std::min<std::size_t>(count, parts_);
    std::vector<int> parts;
    for (std::size_t i = 0; i < count; ++i)
      parts.push_back(static_cast<int>(part / width * width + i * width / count));
    return parts;
  }

  // Where to work on a list that lies as `near` does. Different shares of a wider place do not overlap.
  std::vector<int> parts_near(const Spread& near, int level, std::size_t share) const {
    const std::size_t count = blocks_at(level);
    std::vector<int> parts = distinct_parts(near);
    if (parts.size() < count) return parts_from(parts[0], level);
    if (near.outer == natural(level).outer) {
      std::ranges::transform(near.blocks, parts.begin(), &Block::part);
      return parts;
    }
    const auto first = parts.begin() + share % (parts.size() / count) * count;
    return {first, first + count};
  }

  Spread placed(Spread spread, std::span<const int> parts) {
    const Spread layout = natural(spread.level());
    regroup(graph_, spread, layout.outer, parts);
    arrange(spread, layout.inner);
    return spread;
  }

  Spread settled(Spread spread) {
    settle(graph_, spread);
    return spread;
  }

  // Of the longest, that which lies in the most parts.
  static const Spread* anchor_of(const Columns& columns, const std::vector<std::size_t>& reads) {
    if (reads.empty()) return nullptr;
    return &columns[std::ranges::max(reads, {}, [&](std::size_t read) {
      return std::pair(columns[read].level(), distinct_parts(columns[read]).size());
    })];
  }

  Columns follow(const Routine& routine, Columns inputs) {
    Columns columns(routine.columns.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) columns[routine.inputs[i]] = std::move(inputs[i]);
    for (const Operation& operation : routine.operations)
      std::visit([&](const auto& kind) { perform(kind, columns); }, operation);
    Columns outputs;
    for (const std::size_t output : routine.outputs) outputs.push_back(std::move(columns[output]));
    return outputs;
  }

  void perform(const Stage& stage, Columns& columns) {
    const int level = plan_.procedures[stage.procedure].level;
    const Spread* anchor = anchor_of(columns, stage.reads);
    const std::vector<int> parts = anchor ? parts_near(*anchor, level, 0) : parts_from(0, level);
    Spread row = natural(level);
    for (const int part : parts) row.blocks.push_back({part});
    for (const std::size_t read : stage.reads) {
      const Spread column = settled(placed(columns[read], parts));
      for (std::size_t i = 0; i < parts.size(); ++i)
        row.blocks[i].shards.push_back(column.blocks[i].shards[0]);
    }
    run_procedure(graph_, network_, stage.procedure, row);
    settle(graph_, row);
    for (std::size_t atom = 0; atom < stage.writes.size(); ++atom) {
      Spread& column = columns[stage.writes[atom]] = row;
      for (Block& block : column.blocks) block.shards = {block.shards[atom]};
    }
  }

  void perform(const View& view, Columns& columns) {
    const Spread& source = columns[view.read];
    Spread result;
    std::vector<int> local_bits;
    for (int bit = 0; bit < std::ssize(view.bits); ++bit) {
      const int from = view.bits[bit];
      const bool is_outer = from == View::kRepeat ? bit >= block_level_ : has(source.outer, from);
      (is_outer ? result.outer : result.inner).push_back(bit);
      if (!is_outer)
        local_bits.push_back(from == View::kRepeat ? from : native::place_of(source.inner, from));
    }
    const std::uint64_t local_origin = as_number(view.origin, source.inner);
    const bool is_whole =
        local_origin == 0 && local_bits == first_dimensions(static_cast<int>(source.inner.size()));
    std::map<std::size_t, Block> viewed;
    for (std::size_t number = 0; number < std::size_t{1} << result.outer.size(); ++number) {
      native::Mask index = view.origin;
      for (std::size_t i = 0; i < result.outer.size(); ++i) {
        if (const int from = view.bits[result.outer[i]]; from != View::kRepeat)
          index ^= (number >> i & 1) << from;
      }
      const std::size_t from = as_number(index, source.outer);
      const auto [entry, is_new] = viewed.try_emplace(from, source.blocks[from]);
      if (is_new && !is_whole)
        entry->second.shards = {graph_.view(entry->second.shards[0], local_bits, local_origin)};
      result.blocks.push_back(entry->second);
    }
    columns[view.write] = std::move(result);
  }

  // Nothing moves: the new bit is one more outer dimension.
  void perform(const Join& join, Columns& columns) {
    Spread result = columns[join.low];
    Spread high = columns[join.high];
    regroup(graph_, high, result.outer);
    arrange(high, result.inner);
    std::ranges::move(settled(std::move(high)).blocks, std::back_inserter(result.blocks));
    for (Dimensions* dimensions : {&result.outer, &result.inner}) {
      for (int& dimension : *dimensions) dimension += dimension >= join.bit ? 1 : 0;
    }
    result.outer.push_back(join.bit);
    columns[join.write] = std::move(result);
  }

  void perform(const CallGroup& group, Columns& columns) {
    for (std::size_t share = 0; share < group.calls.size(); ++share) {
      const CallGroup::Call& call = group.calls[share];
      const Spread* anchor = anchor_of(columns, call.reads);
      const int level = anchor ? anchor->level() : 0;
      const std::vector<int> parts = anchor ? parts_near(*anchor, level, share) : std::vector{0};
      Columns arguments;
      for (const std::size_t read : call.reads) {
        const Spread& column = columns[read];
        arguments.push_back(column.level() < level && parts.size() > 1 ? column
                                                                       : settled(placed(column, parts)));
      }
      Columns results = parts.size() == 1 ? call_within(parts[0], group.routine, arguments)
                                          : follow(plan_.routines[group.routine], std::move(arguments));
      for (std::size_t i = 0; i < results.size(); ++i) columns[call.writes[i]] = std::move(results[i]);
    }
  }

  Columns call_within(int part, std::size_t routine, const Columns& arguments) {
    std::vector<Shard> reads;
    for (const Spread& argument : arguments) reads.push_back(argument.blocks[0].shards[0]);
    Columns results;
    for (const Shard shard : graph_.call(part, routine, std::move(reads)))
      results.push_back({{}, first_dimensions(graph_.nodes()[shard].slot.level), {{part, {shard}}}});
    return results;
  }

  const Plan& plan_;
  Network network_;

  TaskGraph graph_;
  int block_level_;
  int parts_;
};

}  // namespace

int bits_of_ranks(int ranks) {
  const unsigned below = std::bit_floor<unsigned>(ranks);
  if (std::has_single_bit<unsigned>(ranks)) return std::countr_zero(below);
  throw Error(fmt::format("there are {} ranks, which is no power of two", ranks),
              fmt::format("use {} or {}", below, 2 * below));
}

Plan runnable(Plan plan) {
  if (const auto refusal = native_refusal(plan))
    throw Error("the MPI engine cannot run this: " + *refusal,
                "use a type of fixed size, such as i64 or f64");
  return plan;
}

RankProgram distribute(const Plan& plan, int parts, const Network& network) {
  return Distributor(plan, parts, network).run();
}

}  // namespace tiezip::mpi
