#pragma once

#include "exec/cube/cube.hpp"
#include "exec/cube/node_program.hpp"
#include "exec/cube/timetable.hpp"

namespace tiezip {

// The most groups of partners that act together.
inline constexpr std::size_t kBlock = 512;

// A map or an exchange, from the view of the node on each side of it.
struct StepProgram {
  StepProgram(const Action& action, std::size_t block, RootTables& roots);

  std::vector<NodeProgram> sides;
  std::array<bool, 2> is_sender{};
  std::vector<Type> results;  // the atoms of an element afterwards
  std::vector<Type> scratch;  // each side's element, then the registers
};

// An action, with the columns that it reads and writes.
struct CubeTask {
  const Action* action = nullptr;
  const StepProgram* program = nullptr;
  std::vector<Column*> from;
  std::vector<Column*> to;
};

// The messages sent by some nodes.
struct Post {
  bool is_traced = false;
  std::uint64_t count = 0;
  std::vector<Message> messages;

  void record(Nodes senders, Label bit);
};

// One thread's means of playing the part of any nodes.
class Worker {
 public:
  explicit Worker(std::size_t block) : scratch_(block), labels_(block), positions_(block) {}

  // For the task's groups of partners from `begin` up to `end`.
  void perform(const CubeTask& task, std::size_t begin, std::size_t end, Post& post);

 private:
  Nodes lowest_nodes(const Action& action, std::size_t begin, std::size_t count);
  void compute(const CubeTask& task, Nodes nodes, std::span<Column* const> scratch, Post& post);

  Shelf scratch_;
  std::vector<Label> labels_;
  std::vector<Label> positions_;
};

}  // namespace tiezip
