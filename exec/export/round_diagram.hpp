#pragma once

#include <span>
#include <vector>

#include "exec/cube/cube.hpp"

namespace tiezip {

// Where things stand in the round-by-round diagram of a run. Each node is a row, with node 0 at the top.
// Station k is the moment after k rounds, and a message of round k, counted from 0, runs from its sender at
// station k to its receiver at station k + 1.
struct RoundDiagram {
  struct Point {
    double x = 0;
    double y = 0;
  };
  struct Segment {
    Point from;
    Point to;
  };
  // The indices from `begin` up to `end`, without it.
  struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  // Pitches at which there is room for a value at each node and station.
  static constexpr double kRoomyRow = 30;
  static constexpr double kRoomyRound = 130;

  int level = 0;
  std::size_t rounds = 0;
  Point origin;  // the top left corner of the grid; the margins are for labels
  double row_pitch = kRoomyRow;
  double round_pitch = kRoomyRound;

  // The diagram whose grid has this size.
  static RoundDiagram fitted(int level, std::size_t rounds, Point origin, double width, double height);

  std::size_t nodes() const { return std::size_t{1} << level; }
  // The grid has half a pitch to spare on each side.
  double width() const { return static_cast<double>(rounds + 1) * round_pitch; }
  double height() const { return static_cast<double>(nodes()) * row_pitch; }

  double x_of(std::size_t station) const {
    return origin.x + (static_cast<double>(station) + 0.5) * round_pitch;
  }
  double y_of(Label node) const { return origin.y + (static_cast<double>(node) + 0.5) * row_pitch; }
  // It stops `clearance` short of each station, to leave room for the values there.
  Segment segment_of(std::size_t round, Message message, double clearance = 0) const {
    return {{x_of(round) + clearance, y_of(message.from)}, {x_of(round + 1) - clearance, y_of(message.to)}};
  }

  // The nearest.
  std::size_t station_at(double x) const;
  Label node_at(double y) const;
  // Those whose cells reach into the interval.
  Range stations_within(double left, double right) const;
  Range nodes_within(double top, double bottom) const;

  // One message for each two bands of rows that messages join, where a band is the fewest rows, a power of
  // two, that are `height` high. So a diagram with more rows than pixels keeps its pattern. Few messages
  // stay as they are.
  std::vector<Message> thinned(std::span<const Message> messages, double height) const;
};

// The least of 1, 2, 4, ... such that labels that many pitches apart have `room` each.
std::size_t label_stride(double pitch, double room);

}  // namespace tiezip
