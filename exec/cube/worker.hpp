#pragma once

#include "exec/cube/node_program.hpp"
#include "exec/cube/timetable.hpp"

namespace tiezip::cube {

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

// An action on some lists of one level, with the columns in which those stand one after another.
struct Chore {
  const Action* action = nullptr;
  int level = 0;
  std::size_t lists = 1;
  std::vector<Column*> from;
  std::vector<Column*> to;
  const StepProgram* program = nullptr;

  std::size_t groups_of_corner() const { return lists << std::popcount(action->varying()); }
  std::size_t groups() const { return action->cohort->corners.size() * groups_of_corner(); }
};

// One thread's means of playing the part of any nodes.
class Worker {
 public:
  explicit Worker(std::size_t block) : scratch_(block), labels_(block), positions_(block) {}

  // For the chore's groups of partners from `begin` up to `end`.
  void perform(const Chore& chore, std::size_t begin, std::size_t end);

 private:
  Nodes lowest_nodes(const Chore& chore, std::size_t begin, std::size_t count);
  void cross(const Chore& chore, Nodes nodes);
  void compute(const Chore& chore, Nodes nodes, std::span<Column* const> scratch);

  Shelf scratch_;
  std::vector<Label> labels_;
  std::vector<Label> positions_;
};

}  // namespace tiezip::cube
