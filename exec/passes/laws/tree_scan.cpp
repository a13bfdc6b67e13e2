#include "exec/passes/laws/tree_scan.hpp"

#include "exec/passes/formula_terms.hpp"

namespace tiezip {
namespace {

using Terms = Probe::Terms;

// Up to this level, the states are worked out from the elements.
constexpr int kHighestUnfolded = 2;

// A call that scans the half in which the highest bit is `side`.
const ListGraph::Node* call_on_half(const Subject& subject, const Scan& scan, std::uint64_t side) {
  const View half = half_view(subject.level, subject.level - 1, side);
  const auto is_half = [&](ListGraph::Id part, ListGraph::Id whole) {
    const ListGraph::Node& node = subject.graph[part];
    return node.form == ListGraph::Node::Form::Viewed && node.reads[0] == whole && node.bits == half.bits &&
           node.origin == half.origin;
  };
  for (const ListGraph::Node& node : subject.graph.nodes()) {
    const Scan* inner = node.law ? std::get_if<Scan>(&node.law->form) : nullptr;
    if (inner && inner->is_tree && inner->lift == scan.lift && inner->combine == scan.combine &&
        node.law->is_backward == subject.is_backward &&
        std::ranges::equal(items_at(node.reads, node.law->lists), subject.lists, is_half))
      return &node;
  }
  return nullptr;
}

class Tree {
 public:
  Tree(const Subject& subject, const Scan& scan)
      : subject_(subject),
        scan_(scan),
        halves_{call_on_half(subject, scan, 0), call_on_half(subject, scan, 1)} {}

  bool is_grounded() const { return subject_.level <= kHighestUnfolded || (halves_[0] && halves_[1]); }

  // Within the aligned run of 2^level elements that holds the place.
  Terms state(Probe& probe, const Place& place, int level) const {
    if (level == 0) return probe.step(scan_, std::nullopt, probe.at(subject_.lists, place));
    if (level < subject_.level && subject_.level > kHighestUnfolded)
      return probe.state(*halves_[place.back() == 1 ? 1 : 0], scan_, place.substr(0, level));
    const bool is_later = probe.is_set(place[level - 1]) != subject_.is_backward;
    Terms own = state(probe, place, level - 1);
    if (!is_later) return own;
    Place end = last_place(level - 1, subject_.is_backward) + place.substr(level - 1);
    end[level - 1] = subject_.is_backward ? 1 : 0;
    return terms_of(subject_.store, scan_.combine, followed_by(state(probe, end, level - 1), own));
  }

 private:
  const Subject& subject_;
  const Scan& scan_;
  std::array<const ListGraph::Node*, 2> halves_;
};

}  // namespace

bool computes_as_tree(const Subject& subject, const Scan& scan) {
  const Tree tree(subject, scan);
  const auto holds = [&](Probe& probe, const Place& place) {
    const Terms found = probe.at(subject.outputs, place);
    const Terms here = tree.state(probe, place, subject.level);
    const Terms last = tree.state(probe, subject.last(), subject.level);
    return std::ranges::equal(found, scan.outputs, [&](Term term, const Scan::Output& output) {
      return output.form != Scan::Output::Form::Exclusive &&
             term == (output.form == Scan::Output::Form::Total ? last : here)[output.atom];
    });
  };
  return !scan.seed && tree.is_grounded() &&
         holds_everywhere(subject.store, subject.graph, subject.level, holds);
}

}  // namespace tiezip
