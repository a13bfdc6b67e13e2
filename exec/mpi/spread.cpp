#include "exec/mpi/spread.hpp"

#include <utility>

#include "exec/plan/permutation.hpp"

namespace tiezip::mpi {

using native::Mask;
using native::without;

Dimensions top(const Dimensions& dimensions, int count) {
  return {dimensions.end() - count, dimensions.end()};
}

Mask as_index(std::size_t number, const Dimensions& dimensions) {
  Mask index = 0;
  for (std::size_t bit = 0; bit < dimensions.size(); ++bit) index |= (number >> bit & 1) << dimensions[bit];
  return index;
}

std::size_t as_number(Mask index, const Dimensions& dimensions) {
  std::size_t number = 0;
  for (std::size_t bit = 0; bit < dimensions.size(); ++bit) number |= (index >> dimensions[bit] & 1) << bit;
  return number;
}

void settle(TaskGraph& graph, Block& block, int level) {
  if (block.pending.empty()) return;
  block.shards = graph.stage(block.part, {level, std::exchange(block.pending, {})}, block.shards);
}

void settle(TaskGraph& graph, Spread& spread) {
  for (Block& block : spread.blocks) settle(graph, block, static_cast<int>(spread.inner.size()));
}

void arrange(Spread& spread, const Dimensions& inner, Mask flips) {
  PermuteStep step{.flips = as_number(flips, inner)};
  for (const int dimension : inner) step.source_bits.push_back(native::place_of(spread.inner, dimension));
  spread.inner = inner;
  const std::size_t partner = as_number(flips, spread.outer);
  for (std::size_t i = 0; i < spread.blocks.size(); ++i) {
    if (i < (i ^ partner)) std::swap(spread.blocks[i], spread.blocks[i ^ partner]);
    if (!permutation::is_identity(step)) spread.blocks[i].pending.emplace_back(step);
  }
}

void regroup(TaskGraph& graph, Spread& spread, const Dimensions& outer, std::span<const int> parts) {
  const Dimensions staying = without(spread.inner, outer);
  const Dimensions leaving = without(spread.inner, staying);
  const Dimensions entering = without(spread.outer, outer);
  const auto staying_and = [&](const Dimensions& others) {
    Dimensions all = staying;
    all.insert(all.end(), others.begin(), others.end());
    return all;
  };
  arrange(spread, staying_and(leaving));
  Spread result{outer, staying_and(entering)};
  const int level = static_cast<int>(result.inner.size());
  const bool is_cut = !leaving.empty() || !entering.empty();
  if (is_cut) settle(graph, spread);
  for (std::size_t number = 0; number < std::size_t{1} << outer.size(); ++number) {
    const Mask index = as_index(number, outer);
    const std::size_t piece = as_number(index, leaving);
    const auto source = [&](std::size_t which) -> Block& {
      return spread.blocks[as_number(index | as_index(which, entering), spread.outer)];
    };
    Block block = source(piece);
    const int part = parts.empty() ? block.part : parts[number];
    if (part != block.part) settle(graph, block, level);
    for (std::size_t atom = 0; atom < block.shards.size(); ++atom) {
      std::vector<Slice> slices;
      for (std::size_t which = 0; is_cut && which < std::size_t{1} << entering.size(); ++which)
        slices.push_back(
            {source(which).shards[atom], piece << staying.size(), std::size_t{1} << staying.size()});
      block.shards[atom] =
          is_cut ? graph.assemble(part, level, std::move(slices)) : graph.moved(block.shards[atom], part);
    }
    block.part = part;
    result.blocks.push_back(std::move(block));
  }
  spread = std::move(result);
}

}  // namespace tiezip::mpi
