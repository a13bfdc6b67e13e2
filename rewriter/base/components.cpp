#include "rewriter/base/components.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

namespace tiezip {

std::vector<std::vector<std::size_t>> components_of(const std::vector<std::vector<std::size_t>>& successors) {
  if (successors.empty()) return {};
  boost::adjacency_list<> graph(successors.size());
  for (std::size_t node = 0; node < successors.size(); ++node) {
    for (const std::size_t successor : successors[node]) boost::add_edge(node, successor, graph);
  }
  std::vector<std::size_t> component_of(successors.size());
  std::vector<std::vector<std::size_t>> components(boost::strong_components(graph, component_of.data()));
  for (std::size_t node = 0; node < successors.size(); ++node) components[component_of[node]].push_back(node);
  return components;
}

}  // namespace tiezip
