#include "exec/mpi/steps.hpp"

#include <set>
#include <utility>

#include "exec/native/program.hpp"
#include "exec/passes/drop_unused.hpp"
#include "exec/plan/editing.hpp"

namespace tiezip::mpi {
namespace {

// The free pieces of one part's memory.
class Arena {
 public:
  long take(long bytes) {
    if (auto piece = free_.extract(padded(bytes))) return piece.mapped();
    return std::exchange(size_, size_ + padded(bytes));
  }
  void give_back(long offset, long bytes) { free_.emplace(padded(bytes), offset); }
  long size() const { return size_; }

 private:
  // Aligned for any vector, and so that long columns start in different sets of the cache.
  static long padded(long bytes) { return (bytes + 63) / 64 * 64 + (bytes >= 4096 ? 5 * 64 : 0); }

  std::multimap<long, long> free_;
  long size_ = 0;
};

class StepWriter {
 public:
  StepWriter(const TaskGraph& graph, int parts)
      : graph_(graph),
        nodes_(graph.nodes()),
        last_uses_(nodes_.size(), kUnused),
        offsets_(nodes_.size()),
        arenas_(parts) {}

  RankProgram run(std::span<const Spread> inputs, std::span<const Spread> outputs) {
    for (const std::span<const Spread> columns : {inputs, outputs}) {
      for (const Spread& column : columns) {
        for (const Block& block : column.blocks) last_uses_[block.shards[0]] = kForever;
      }
    }
    find_uses();
    for (const Spread& column : inputs) {
      for (const Block& block : column.blocks) allocate(block.shards[0]);
    }
    for (const auto& [time, shards] : made_) {
      program_.steps.resize(time / 2 + 1);
      release_before(time);
      time % 2 == 0 ? add_copies(shards) : add_tasks(shards);
    }
    for (const Spread& column : inputs) program_.inputs.push_back(port_of(column));
    for (const Spread& column : outputs) program_.outputs.push_back(port_of(column));
    std::ranges::transform(arenas_, std::back_inserter(program_.memory), &Arena::size);
    return std::move(program_);
  }

 private:
  static constexpr int kUnused = -1;
  static constexpr int kForever = std::numeric_limits<int>::max();

  // A step's copies come before its tasks.
  int time_of(Shard shard) const { return 2 * nodes_[shard].step + (nodes_[shard].operation ? 1 : 0); }
  long atom_bytes(Shard shard) const { return native::atom_bytes(nodes_[shard].slot.atom); }
  long bytes_of(Shard shard) const { return atom_bytes(shard) << nodes_[shard].slot.level; }

  void find_uses() {
    for (Shard shard = nodes_.size(); shard-- > 0;) {
      const TaskGraph::Node& node = nodes_[shard];
      if (last_uses_[shard] == kUnused || (!node.operation && node.slices.empty())) continue;
      made_[time_of(shard)].push_back(shard);
      const auto use = [&](Shard read) { last_uses_[read] = std::max(last_uses_[read], time_of(shard)); };
      for (const Slice& slice : node.slices) use(slice.shard);
      if (node.operation)
        visit_columns(graph_.plan().main.operations[*node.operation], use, [](Shard /*write*/) {});
    }
  }

  long allocate(Shard shard) {
    living_.emplace(last_uses_[shard], shard);
    return offsets_[shard] = arenas_[nodes_[shard].part].take(bytes_of(shard));
  }

  void release_before(int time) {
    for (; !living_.empty() && living_.begin()->first < time; living_.erase(living_.begin())) {
      const Shard shard = living_.begin()->second;
      arenas_[nodes_[shard].part].give_back(offsets_[shard], bytes_of(shard));
    }
  }

  void add_copies(const std::vector<Shard>& shards) {
    for (const Shard shard : shards) {
      long target = allocate(shard);
      for (const auto& [source, first, count] : nodes_[shard].slices) {
        const long bytes = atom_bytes(shard) * static_cast<long>(count);
        program_.steps.back().copies.push_back(
            {nodes_[source].part, nodes_[shard].part,
             offsets_[source] + atom_bytes(shard) * static_cast<long>(first), target, bytes});
        target += bytes;
      }
    }
  }

  void add_tasks(const std::vector<Shard>& shards) {
    std::map<int, std::set<std::size_t>> operations;
    for (const Shard shard : shards) operations[nodes_[shard].part].insert(*nodes_[shard].operation);
    for (const auto& [part, numbers] : operations)
      program_.steps.back().tasks.push_back(task_of(part, numbers));
  }

  RankProgram::Task task_of(int part, const std::set<std::size_t>& operations) {
    const Plan& whole = graph_.plan();
    Plan kernel{
        .procedures = {whole.procedures.begin(), whole.procedures.begin() + graph_.given_procedures()},
        .routines = whole.routines};
    Routine& main = kernel.main;
    RankProgram::Task task{part};
    std::vector<long> output_offsets;
    std::map<Shard, std::size_t> columns;
    const auto add_column = [&](Shard shard) {
      main.columns.push_back(nodes_[shard].slot);
      return columns[shard] = main.columns.size() - 1;
    };
    const auto read = [&](Shard& shard) {
      if (!columns.contains(shard)) {
        main.inputs.push_back(add_column(shard));
        task.offsets.push_back(offsets_[shard]);
        kernel.level = std::max(kernel.level, nodes_[shard].slot.level);
      }
      shard = columns[shard];
    };
    const auto write = [&](Shard& shard) {
      const Shard own = std::exchange(shard, add_column(shard));
      if (last_uses_[own] <= time_of(own)) return;
      main.outputs.push_back(shard);
      output_offsets.push_back(allocate(own));
    };
    for (const std::size_t number : operations) {
      Operation& operation = main.operations.emplace_back(whole.main.operations[number]);
      visit_columns(operation, read, write);
      if (auto* stage = std::get_if<Stage>(&operation))
        stage->procedure = place_in(kernel.procedures, whole.procedures[stage->procedure]);
    }
    task.offsets.insert(task.offsets.end(), output_offsets.begin(), output_offsets.end());
    task.kernel = number_of(drop_unused(std::move(kernel)));
    return task;
  }

  std::size_t number_of(Plan kernel) {
    std::vector<Plan>& kernels = program_.kernels;
    const auto content = [](const Plan& plan) { return std::tie(plan.main, plan.procedures, plan.routines); };
    const std::size_t number = std::ranges::find(kernels, content(kernel), content) - kernels.begin();
    if (number == kernels.size()) kernels.push_back(std::move(kernel));
    return number;
  }

  RankProgram::Port port_of(const Spread& column) const {
    RankProgram::Port port{{nodes_[column.blocks[0].shards[0]].slot.atom, column.level()}};
    for (const Block& block : column.blocks) port.blocks.push_back({block.part, offsets_[block.shards[0]]});
    return port;
  }

  const TaskGraph& graph_;
  const std::vector<TaskGraph::Node>& nodes_;
  std::vector<int> last_uses_;
  std::vector<long> offsets_;
  std::map<int, std::vector<Shard>> made_;  // by time
  std::multimap<int, Shard> living_;        // by last use
  std::vector<Arena> arenas_;
  RankProgram program_;
};

}  // namespace

RankProgram steps_of(const TaskGraph& graph, int parts, std::span<const Spread> inputs,
                     std::span<const Spread> outputs) {
  return StepWriter(graph, parts).run(inputs, outputs);
}

}  // namespace tiezip::mpi
