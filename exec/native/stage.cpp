#include "exec/native/stage.hpp"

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
  StageWriter(Program& program, const Flattener& flattener) : program_(program), flattener_(flattener) {}

  NodeId write(std::size_t procedure, const Row& row, Buffer from, Buffer to) {
    const auto call = std::tuple(procedure, row, from, to);
    if (const auto known = written_.find(call); known != written_.end()) return known->second;
    return written_[call] = write_new(procedure, row, from, to);
  }

 private:
  NodeId write_new(std::size_t procedure, const Row& row, Buffer from, Buffer to) {
    const int register_bits = flattener_.procedure(procedure).level - program_.lane_bits();
    const bool is_uniform = flattener_.is_uniform(procedure);
    if (!is_uniform && register_bits <= fitting_register_bits({}, row, program_.target())) {
      const std::optional<Sweep> sweep = flattener_.with_swaps(procedure);
      if (const auto pass =
              sweep ? as_one_pass(*sweep, row, program_.lane_bits(), program_.target()) : std::nullopt)
        return write_whole(program_, *pass, from, to);
    }
    if (register_bits == 1 && (!is_uniform || (from == to && !flattener_.pieces(procedure).empty())))
      return write_leaf(program_, flattener_, procedure, row, flattener_.result(procedure, row), from, to);
    return write_pieces(procedure, row, from, to);
  }

  // Each permutation goes to the other buffer, so the first piece goes where the last will end in `to`.
  NodeId write_pieces(std::size_t procedure, Row row, Buffer from, Buffer to) {
    const int level = flattener_.procedure(procedure).level;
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
  const Flattener& flattener_;
  std::map<std::tuple<std::size_t, Row, Buffer, Buffer>, NodeId> written_;
};

}  // namespace

const Stages::Written& Stages::write(std::size_t procedure, const Row& row, int low_bits, int high_bits) {
  const auto [entry, is_new] = written_.try_emplace({procedure, row, low_bits, high_bits});
  Written& written = entry->second;
  if (!is_new) return written;
  for (int bit = 0; bit < low_bits + high_bits; ++bit) {
    const int level = flattener_.procedure(procedure).level;
    procedure = flattener_.add({level + 1, {SplitStep{bit < low_bits ? 0 : level, procedure, procedure}}});
  }
  program_.begin_stage(flattener_.procedure(procedure).level);
  written.body.nodes = {StageWriter(program_, flattener_).write(procedure, row, Buffer::Input, Buffer::Home)};
  const Row result = flattener_.result(procedure, row);
  for (std::size_t atom = 0; atom < row.size(); ++atom)
    written.inputs.push_back(program_.array(Buffer::Input, row, atom, 0));
  for (std::size_t atom = 0; atom < result.size(); ++atom)
    written.outputs.push_back(program_.array(Buffer::Home, result, atom, 0));
  for (const auto& [array, bytes] : program_.stage_lists()) {
    if (has(written.inputs, array) || has(written.outputs, array)) continue;
    written.body.bindings.push_back({array, Binding::kStack, written.body.stack_bytes});
    written.body.stack_bytes += stack_room(bytes);
  }
  return written;
}

}  // namespace tiezip::native
