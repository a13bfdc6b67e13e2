#pragma once

#include "rewriter/base/budget.hpp"
#include "workspace/explaining/flow.hpp"

namespace tiezip {

// A flow graph in layers, with the data flowing downwards. No boxes overlap, and no edge crosses a box.
struct FlowLayout {
  static constexpr std::size_t kMostNodes = 1000;
  static constexpr double kLetterWidth = 8;
  static constexpr double kBoxHeight = 28;

  struct Point {
    double x = 0;
    double y = 0;
  };
  struct Box {
    Point centre;
    double width = 0;
  };

  FlowGraph graph;
  std::vector<Box> boxes;                  // for each node, and then one for the result
  std::vector<std::vector<Point>> routes;  // for each edge, and then the one to the result
  double width = 0;
  double height = 0;
};

// Throws Error if the graph has too many nodes, and Stopped.
FlowLayout lay_out_flow(FlowGraph graph, Budget& budget);

}  // namespace tiezip
