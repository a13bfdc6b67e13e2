#pragma once

#include <map>

#include "exec/passes/laws/list_graph.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// The bits of an index, lowest first. Each is 0 or 1, or 2 + 2u for unknown number u, or 3 + 2u for its
// complement.
using Place = std::string;

// The place of element `rank`, counted from either end.
Place place_of_rank(std::uint64_t rank, int level, bool is_backward);
inline Place last_place(int level, bool is_backward) { return place_of_rank(0, level, !is_backward); }

// The elements of a graph's columns as terms, at places that may be partly unknown. An element of an input is
// a variable. So is a state of a callee's scan, unless it is the first, or the one before it was asked for
// already.
class Probe {
 public:
  using Terms = std::vector<Term>;

  Probe(TermStore& store, const ListGraph& graph) : store_(store), graph_(graph) {}

  Term at(ListGraph::Id column, const Place& place);
  // A scalar among the columns is the same at every place.
  Terms at(const ListGraph::Ids& columns, const Place& place);
  // Empty for the first.
  std::optional<Place> before(const Place& place, bool is_backward);
  Term unknown(Type atom);

  // The state after `element`, from the one before it if there is one.
  Terms step(const Scan& scan, const std::optional<Terms>& state, const Terms& element);
  std::optional<Terms> seed(const Scan& scan, const ListGraph::Ids& scalars);

  // Of a call that has that law.
  const Terms& state(const ListGraph::Node& node, const Scan& scan, const Place& place);

  bool is_set(char bit);
  // An unknown bit on which an answer depended. If there is one, no answer means anything.
  std::optional<int> needed() const { return needed_; }

 private:
  Term compute(const ListGraph::Node& node, const Place& place);
  Term mapped(const ListGraph::Node& node, const Place& place);
  Term shifted(const ListGraph::Node& node, const Shift& shift, const Place& place);
  Term scanned(const ListGraph::Node& node, const Scan& scan, const Place& place);

  TermStore& store_;
  const ListGraph& graph_;
  std::map<std::pair<ListGraph::Id, Place>, Term> elements_;
  std::map<std::tuple<const Law*, ListGraph::Ids, Place>, Terms> states_;
  int unknowns_ = 0;
  std::optional<int> needed_;
};

// Whether `holds` does at every place of that level. It starts with all bits unknown, and tries both values
// of each that the probe needs.
bool holds_everywhere(TermStore& store, const ListGraph& graph, int level,
                      const std::function<bool(Probe&, const Place&)>& holds);

}  // namespace tiezip
