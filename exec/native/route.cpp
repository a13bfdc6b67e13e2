#include "exec/native/route.hpp"

#include <bit>

#include <fmt/core.h>

#include "exec/native/index.hpp"

namespace tiezip::native {

NodeId write_route(Program& program, const RouteStep& route, const Row& row, Buffer from, Buffer to) {
  constexpr int kBlockLevel = 12;
  const int level = std::countr_zero(route.sources.size());
  const int lane_bits = program.lane_bits();
  KernelText text(lane_bits);
  const std::vector<long> strides =
      Index::natural(level).strides(without(first_dimensions(level), first_dimensions(lane_bits)));
  const std::string at = text.cursor(strides);
  const std::string table = text.pointer(Base::U32, program.route_table(route), false);
  for (std::size_t atom = 0; atom < row.size(); ++atom) {
    const int read = program.array(from, row, atom, 0);
    const int written = program.array(to, row, atom, 0);
    text.touch({read, false, 0, std::vector<long>(strides.size()), {{1L << level, 1}}});
    text.touch({written, true, 0, strides, {{text.lanes(), 1}}});
    const std::string source = text.pointer(row[atom], read, true);
    const std::string target = text.pointer(row[atom], written, true);
    text.statement(fmt::format("gather({0} + {1}, {2}, {3} + {1})", target, at, source, table));
  }
  const int inner = std::min(level, kBlockLevel);
  return program.repeat(level - inner, {program.pass(text.finish(inner - lane_bits))},
                        element_bytes(row) << level);
}

}  // namespace tiezip::native
