#include "exec/native/generate.hpp"

#include "exec/native/blocking.hpp"
#include "exec/native/leaf.hpp"
#include "exec/native/route.hpp"

namespace tiezip::native {
namespace {

Buffer other(Buffer buffer) { return buffer == Buffer::Home ? Buffer::Spare : Buffer::Home; }

bool permutes(const Piece& piece) {
  const auto* sweep = std::get_if<Sweep>(&piece);
  return sweep ? sweep->permutes() : std::holds_alternative<const RouteStep*>(piece);
}

// Writes the procedures of one stage, each once for the types and buffers with which it is called.
class StageWriter {
 public:
  StageWriter(Program& program, const Plan& plan, const Flattener& flattener)
      : program_(program), plan_(plan), flattener_(flattener) {}

  NodeId write(std::size_t procedure, const Row& row, Buffer from, Buffer to) {
    const auto call = std::tuple(procedure, row, from, to);
    if (const auto known = written_.find(call); known != written_.end()) return known->second;
    const bool is_leaf =
        plan_.procedures[procedure].level == program_.lane_bits() + 1 &&
        (!flattener_.is_uniform(procedure) || (from == to && !flattener_.pieces(procedure).empty()));
    const NodeId node =
        is_leaf ? write_leaf(program_, plan_, procedure, row, flattener_.result(procedure, row), from, to)
                : write_pieces(procedure, row, from, to);
    return written_[call] = node;
  }

 private:
  // Each permutation goes to the other buffer, so the first piece goes where the last will end in `to`.
  NodeId write_pieces(std::size_t procedure, Row row, Buffer from, Buffer to) {
    const int level = plan_.procedures[procedure].level;
    const long bytes = element_bytes(row) << level;
    const std::vector<Piece> pieces = flattener_.pieces(procedure);
    std::vector<NodeId> nodes;
    for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
      Buffer next = std::count_if(piece + 1, pieces.end(), permutes) % 2 == 0 ? to : other(to);
      if (permutes(*piece) && next == from) next = other(from);
      if (const auto* sweep = std::get_if<Sweep>(&*piece)) {
        nodes.push_back(write_sweep(program_, *sweep, row, from, next));
        if (!sweep->actions.empty()) row = sweep->actions.back().result();
      } else if (const auto* route = std::get_if<const RouteStep*>(&*piece)) {
        nodes.push_back(write_route(program_, **route, row, from, next));
      } else {
        const Fork& fork = std::get<Fork>(*piece);
        const NodeId low = write(fork.low, row, from, next);
        nodes.push_back(program_.fork(level - 1, low, write(fork.high, row, from, next), bytes));
        row = flattener_.result(fork.low, row);
      }
      from = next;
    }
    if (from != to) nodes.push_back(write_sweep(program_, {.order = first_dimensions(level)}, row, from, to));
    return program_.repeat(0, nodes, bytes);
  }

  Program& program_;
  const Plan& plan_;
  const Flattener& flattener_;
  std::map<std::tuple<std::size_t, Row, Buffer, Buffer>, NodeId> written_;
};

}  // namespace

GeneratedCode generate(const Plan& plan, const Target& target, Routes routes) {
  Program program(plan, target, routes);
  const Flattener flattener(plan);
  std::vector<NodeId> stages;
  for (const Operation& operation : plan.main.operations) {
    const Stage& stage = std::get<Stage>(operation);
    Row row;
    for (const std::size_t column : stage.reads) row.push_back(plan.main.columns[column].atom);
    program.begin(stage);
    stages.push_back(
        StageWriter(program, plan, flattener).write(stage.procedure, row, Buffer::Input, Buffer::Home));
  }
  return {program.text(stages), program.working_bytes(), program.missing_routes()};
}

}  // namespace tiezip::native
