#include "exec/native/xor_move_text.hpp"

#include <fmt/format.h>

namespace tiezip::native {

NodeId write_xor_move(Program& program, const XorMove& move, Type atom, const Location& from,
                      const Location& to) {
  constexpr int kBlockLevel = 14;
  const int level = static_cast<int>(move.columns.size());
  const int lane_bits = std::min({program.loop_lane_bits(), XorMove::kLaneBits, level});
  const long bytes = atom_bytes(atom) << level;
  KernelText text(lane_bits);
  const Mask lane_mask = text.lanes() - 1;
  const Dimensions loops = without(first_dimensions(level), first_dimensions(lane_bits));
  const std::vector<long> strides = to.index.strides(loops);
  text.touch({from.array,
              false,
              static_cast<long>(from.index.origin),
              std::vector<long>(strides.size()),
              {{1L << level, 1}}});
  text.touch({to.array, true, static_cast<long>(to.index.origin), strides, {{text.lanes(), 1}}});
  const auto start_of = [&](const Location& column) {
    const std::string pointer = text.pointer(atom, column.array, false);
    return pointer + " + " + text.number(static_cast<long>(column.index.origin));
  };

  // The columns on one diagonal move their bits by the same distance, so a shift and a mask do them all.
  const Name at = text.value(text.cursor(strides));
  std::string source = std::to_string(move.origin);
  Mask varying = move.origin;
  std::map<int, Mask> diagonals;
  for (const int bit : loops) {
    varying |= move.columns[bit];
    for (int row = 0; row < level; ++row) {
      if (has(move.columns[bit], row)) diagonals[row - bit] |= Mask{1} << bit;
    }
  }
  for (const auto& [distance, bits] : diagonals)
    source +=
        fmt::format(" ^ (({} & {:#x}) {} {})", at, bits, distance < 0 ? ">>" : "<<", std::abs(distance));
  source = text.value(source);

  Name vector = text.call(atom, "load", {fmt::format("{} + ({} & ~{}L)", start_of(from), source, lane_mask)});
  const auto shuffled = [&](auto source_of) {
    std::vector<int> sources(text.lanes());
    for (int lane = 0; lane < text.lanes(); ++lane) sources[lane] = static_cast<int>(source_of(lane));
    return text.shuffle(vector, vector, sources);
  };
  for (int bit = 0; bit < lane_bits; ++bit) {
    if (!has(varying, bit)) continue;
    const Name traded = shuffled([&](int lane) { return lane ^ (1 << bit); });
    vector = text.value(fmt::format("{} & {} ? {} : {}", source, 1 << bit, traded, vector));
  }
  vector = shuffled([&](int lane) { return move.source_of(lane) ^ move.origin; });
  const bool streams = is_far(program.target(), bytes);
  text.statement(
      fmt::format("{}::store<{}>({} + {}, {})", class_of(atom), streams, start_of(to), at, vector));
  if (streams) text.end_with("finish_streaming()");
  const int inner = std::min(level, kBlockLevel);
  return program.repeat(level - inner, {program.pass(text.finish(inner - lane_bits))}, bytes);
}

}  // namespace tiezip::native
