#include "workspace/views/flow_layout.hpp"

#include <algorithm>

#include <boost/range/adaptor/reversed.hpp>
#include <fmt/core.h>

#include "rewriter/base/error.hpp"

namespace tiezip {
namespace {

constexpr double kLayerPitch = 62;
constexpr double kGap = 18;
constexpr double kPortPitch = 36;
constexpr std::size_t kMostLetters = 32;
constexpr int kSweeps = 6;

// A node, or the place at which a long edge passes through a layer.
struct Slot {
  struct Link {
    std::size_t slot;
    double shift;  // how far to the right of that slot this one would stand, for a straight edge
  };
  int layer = 0;
  double width = 0;
  double x = 0;
  std::vector<Link> above;
  std::vector<Link> below;
};

class Layering {
 public:
  explicit Layering(const FlowGraph& graph) : edges_(graph.edges), slots_(graph.nodes.size() + 1) {
    edges_.push_back({graph.result, graph.nodes.size()});
    std::vector<int> operands(slots_.size());
    for (const FlowEdge& edge : edges_) ports_.push_back(operands[edge.to]++);
    for (std::size_t i = 0; i < edges_.size(); ++i)
      ports_[i] = (ports_[i] - (operands[edges_[i].to] - 1) / 2.0) * kPortPitch;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const std::size_t letters = i < graph.nodes.size() ? graph.nodes[i].label.size() : sizeof "result";
      slots_[i].width =
          std::max(FlowLayout::kLetterWidth * static_cast<double>(std::min(letters, kMostLetters)) + 24,
                   kPortPitch * operands[i] + 12);
    }
    assign_layers(graph);
    for (std::size_t i = 0; i < edges_.size(); ++i) thread(i);
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      layers_.resize(std::max<std::size_t>(layers_.size(), slots_[i].layer + 1));
      layers_[slots_[i].layer].push_back(i);
    }
  }

  // Each slot moves to the mean of its neighbours in the layer before, which also untangles the edges.
  void arrange(Budget& budget) {
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      budget.check();
      for (std::vector<std::size_t>& layer : layers_ | boost::adaptors::reversed) place(layer, &Slot::below);
      if (sweep + 1 == kSweeps) break;
      for (std::vector<std::size_t>& layer : layers_) place(layer, &Slot::above);
    }
  }

  void write(FlowLayout& layout) const {
    double left = slots_.front().x;
    for (const Slot& slot : slots_) left = std::min(left, slot.x - slot.width / 2);
    for (const Slot& slot : slots_) layout.width = std::max(layout.width, slot.x + slot.width / 2 - left);
    layout.height = kLayerPitch * static_cast<double>(layers_.size() - 1) + FlowLayout::kBoxHeight;
    // `depth` is 0 at the top of a box and 1 at its foot.
    const auto at = [&](std::size_t slot, double depth, double shift = 0) {
      return FlowLayout::Point{slots_[slot].x - left + shift,
                               slots_[slot].layer * kLayerPitch + depth * FlowLayout::kBoxHeight};
    };
    for (std::size_t i = 0; i <= layout.graph.nodes.size(); ++i)
      layout.boxes.push_back({at(i, 0.5), slots_[i].width});
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      std::vector<FlowLayout::Point>& route = layout.routes.emplace_back(1, at(edges_[i].from, 1));
      for (const std::size_t slot : passages_[i]) route.insert(route.end(), {at(slot, 0), at(slot, 1)});
      route.push_back(at(edges_[i].to, 0, ports_[i]));
    }
  }

 private:
  // Each node stands just above its first user, but the parameters stand at the top.
  void assign_layers(const FlowGraph& graph) {
    std::vector<FlowEdge> by_user = edges_;
    std::ranges::sort(by_user, std::greater(), &FlowEdge::to);
    std::vector<int> heights(slots_.size());
    for (const FlowEdge& edge : by_user)
      heights[edge.from] = std::max(heights[edge.from], heights[edge.to] + 1);
    const int top = std::ranges::max(heights);
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const bool is_parameter = i < graph.nodes.size() && graph.nodes[i].role == flow::Role::Parameter;
      slots_[i].layer = is_parameter ? 0 : top - heights[i];
    }
  }

  void thread(std::size_t edge) {
    const auto link = [&](std::size_t upper, std::size_t lower, double shift) {
      slots_[upper].below.push_back({lower, shift});
      slots_[lower].above.push_back({upper, -shift});
    };
    std::vector<std::size_t>& passage = passages_.emplace_back();
    std::size_t last = edges_[edge].from;
    while (slots_[last].layer + 1 < slots_[edges_[edge].to].layer) {
      passage.push_back(slots_.size());
      slots_.push_back({slots_[last].layer + 1});
      link(last, passage.back(), 0);
      last = passage.back();
    }
    link(last, edges_[edge].to, ports_[edge]);
  }

  void place(std::vector<std::size_t>& layer, std::vector<Slot::Link> Slot::* side) {
    for (const std::size_t index : layer) {
      const std::vector<Slot::Link>& links = slots_[index].*side;
      double sum = 0;
      for (const Slot::Link& link : links) sum += slots_[link.slot].x + link.shift;
      if (!links.empty()) slots_[index].x = sum / static_cast<double>(links.size());
    }
    std::ranges::sort(layer, {}, [&](std::size_t index) { return std::pair(slots_[index].x, index); });
    // Neighbours that would overlap are packed into a block, which stands at the mean of their wishes.
    struct Block {
      double sum;
      std::size_t count;
      double mean() const { return sum / static_cast<double>(count); }
    };
    std::vector<Block> blocks;
    std::vector<double> packed;
    double right = 0;
    for (const std::size_t index : layer) {
      packed.push_back(right + slots_[index].width / 2);
      right += slots_[index].width + kGap;
      Block block{slots_[index].x - packed.back(), 1};
      for (; !blocks.empty() && blocks.back().mean() > block.mean(); blocks.pop_back())
        block = {block.sum + blocks.back().sum, block.count + blocks.back().count};
      blocks.push_back(block);
    }
    std::size_t next = 0;
    for (const Block& block : blocks) {
      for (std::size_t i = 0; i < block.count; ++i, ++next)
        slots_[layer[next]].x = block.mean() + packed[next];
    }
  }

  std::vector<FlowEdge> edges_;
  std::vector<double> ports_;  // for each edge, how far from the middle of its user it arrives
  std::vector<std::vector<std::size_t>> passages_;
  std::vector<Slot> slots_;
  std::vector<std::vector<std::size_t>> layers_;
};

}  // namespace

FlowLayout lay_out_flow(FlowGraph graph, Budget& budget) {
  if (graph.nodes.size() > FlowLayout::kMostNodes) {
    throw Error(fmt::format("the flow graph of `{}` has {} nodes, and at most {} are drawn", graph.name,
                            graph.nodes.size(), FlowLayout::kMostNodes));
  }
  Layering layering(graph);
  layering.arrange(budget);
  FlowLayout layout{std::move(graph)};
  layering.write(layout);
  return layout;
}

}  // namespace tiezip
