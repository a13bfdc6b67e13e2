#include "exec/mpi/task_graph.hpp"

#include "rewriter/base/error.hpp"

namespace tiezip::mpi {
namespace {

constexpr std::size_t kMostShards = 1'000'000;

}  // namespace

Shard TaskGraph::add(Node node) {
  if (nodes_.size() >= kMostShards) {
    throw Error("this function makes too many calls on lists that span several ranks",
                "use fewer ranks, or --engine native");
  }
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

Shard TaskGraph::result(int part, Slot slot, std::span<const Shard> reads) {
  int step = 0;
  for (const Shard read : reads) step = std::max(step, nodes_[read].step);
  return add({slot, part, step, plan_.main.operations.size()});
}

Shard TaskGraph::assemble(int part, int level, std::vector<Slice> slices) {
  int step = 0;
  for (const Slice& slice : slices) step = std::max(step, nodes_[slice.shard].step + 1);
  const Slot slot{nodes_[slices.front().shard].slot.atom, level};
  return add({slot, part, step, std::nullopt, std::move(slices)});
}

Shard TaskGraph::moved(Shard shard, int part) {
  if (nodes_[shard].part == part) return shard;
  if (const auto known = moves_.find({shard, part}); known != moves_.end()) return known->second;
  const int level = nodes_[shard].slot.level;
  const std::optional<std::size_t> operation = nodes_[shard].operation;
  const auto* made_by = operation ? std::get_if<View>(&plan_.main.operations[*operation]) : nullptr;
  if (!made_by || nodes_[made_by->read].slot.level >= level)
    return moves_[{shard, part}] = assemble(part, level, {{shard, 0, std::size_t{1} << level}});
  // What is repeated travels once, and is repeated where it arrives.
  const View repetition = *made_by;
  return moves_[{shard, part}] = view(moved(repetition.read, part), repetition.bits, repetition.origin);
}

native::Row TaskGraph::row_after(std::span<const Shard> shards, std::span<const PlanStep> steps) const {
  native::Row atoms;
  for (const Shard shard : shards) atoms.push_back(nodes_[shard].slot.atom);
  return flattener_.result(steps).value_or(atoms);
}

std::vector<Shard> TaskGraph::stage(int part, Procedure procedure, std::vector<Shard> reads) {
  std::vector<Shard> writes;
  for (const Type atom : row_after(reads, procedure.steps))
    writes.push_back(result(part, {atom, procedure.level}, reads));
  plan_.procedures.push_back(std::move(procedure));
  plan_.main.operations.emplace_back(Stage{plan_.procedures.size() - 1, std::move(reads), writes});
  return writes;
}

Shard TaskGraph::view(Shard read, std::vector<int> bits, std::uint64_t origin) {
  const Shard write =
      result(nodes_[read].part, {nodes_[read].slot.atom, static_cast<int>(bits.size())}, {&read, 1});
  plan_.main.operations.emplace_back(View{read, write, std::move(bits), origin});
  return write;
}

std::vector<Shard> TaskGraph::call(int part, std::size_t routine, std::vector<Shard> reads) {
  const Routine& callee = plan_.routines[routine];
  std::vector<Shard> writes;
  for (const std::size_t output : callee.outputs)
    writes.push_back(result(part, callee.columns[output], reads));
  plan_.main.operations.emplace_back(CallGroup{routine, {{std::move(reads), writes}}});
  return writes;
}

}  // namespace tiezip::mpi
