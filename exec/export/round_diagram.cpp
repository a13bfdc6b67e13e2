#include "exec/export/round_diagram.hpp"

#include <algorithm>

namespace tiezip {
namespace {

std::size_t cell_at(double offset, double pitch, std::size_t cells) {
  return static_cast<std::size_t>(std::clamp(offset / pitch, 0.0, static_cast<double>(cells - 1)));
}

}  // namespace

RoundDiagram RoundDiagram::fitted(int level, std::size_t rounds, Point origin, double width, double height) {
  RoundDiagram diagram{level, rounds, origin};
  diagram.row_pitch = std::max(height, 1.0) / static_cast<double>(diagram.nodes());
  diagram.round_pitch = std::max(width, 1.0) / static_cast<double>(rounds + 1);
  return diagram;
}

std::size_t RoundDiagram::station_at(double x) const {
  return cell_at(x - origin.x, round_pitch, rounds + 1);
}

Label RoundDiagram::node_at(double y) const { return cell_at(y - origin.y, row_pitch, nodes()); }

RoundDiagram::Range RoundDiagram::stations_within(double left, double right) const {
  return {station_at(left), station_at(right) + 1};
}

RoundDiagram::Range RoundDiagram::nodes_within(double top, double bottom) const {
  return {node_at(top), node_at(bottom) + 1};
}

std::vector<Message> RoundDiagram::thinned(std::span<const Message> messages, double height) const {
  const std::size_t band = label_stride(row_pitch, height);
  if (band == 1 || messages.size() <= nodes() / band) return {messages.begin(), messages.end()};
  // Partners differ in one bit, so each band has a set of such bits. Bit 0 stands for those within it.
  std::vector<Label> crossed(nodes() / band + 1);
  const auto middle_of = [&](Label node) { return std::min(node / band * band + band / 2, nodes() - 1); };
  std::vector<Message> kept;
  for (const Message message : messages) {
    const Label bit = std::max<Label>((message.from ^ message.to) & ~(band - 1), 1);
    Label& seen = crossed[message.from / band];
    if ((seen & bit) == 0) kept.push_back({middle_of(message.from), middle_of(message.to)});
    seen |= bit;
  }
  return kept;
}

std::size_t label_stride(double pitch, double room) {
  std::size_t stride = 1;
  while (static_cast<double>(stride) * pitch < room) stride *= 2;
  return stride;
}

}  // namespace tiezip
