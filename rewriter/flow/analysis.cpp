#include "rewriter/flow/analysis.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <boost/dynamic_bitset.hpp>

#include "rewriter/base/components.hpp"

namespace tiezip::flow {
namespace {

using Set = boost::dynamic_bitset<>;

bool needs_operand(const Node& node, std::size_t place, const std::vector<Facts>& facts) {
  if (node.role == Role::Call) return facts[node.callee].is_needed[place];
  return node.role != Role::Branch || place == 0;
}

// Only parameters and calls are followed through both arms of a branch: no decision rests on the others.
std::vector<bool> needed_nodes(const Graph& graph, const std::vector<Facts>& facts) {
  std::vector<std::size_t> followed;
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    if (graph.nodes[i].role == Role::Parameter || graph.nodes[i].role == Role::Call) followed.push_back(i);
  }
  std::vector needs(graph.nodes.size(), Set(followed.size()));
  for (std::size_t k = 0; k < followed.size(); ++k) needs[followed[k]].set(k);
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const Node& node = graph.nodes[i];
    for (std::size_t k = 0; k < node.operands.size(); ++k) {
      if (needs_operand(node, k, facts)) needs[i] |= needs[node.operands[k]];
    }
    if (node.role == Role::Branch && node.operands.size() == 3)
      needs[i] |= needs[node.operands[1]] & needs[node.operands[2]];
  }
  std::vector<bool> is_needed(graph.nodes.size());
  for (std::size_t k = 0; k < followed.size(); ++k) is_needed[followed[k]] = needs[graph.result][k];
  is_needed[graph.result] = true;
  for (std::size_t i = graph.nodes.size(); i-- > 0;) {
    const Node& node = graph.nodes[i];
    for (std::size_t k = 0; is_needed[i] && k < node.operands.size(); ++k) {
      if (needs_operand(node, k, facts)) is_needed[node.operands[k]] = true;
    }
  }
  return is_needed;
}

// Starts from calls that never return, which need everything, and gives up what does not hold.
void find_strictness(const Program& program, std::span<const std::size_t> cycle, std::vector<Facts>& facts) {
  for (const std::size_t member : cycle) facts[member].is_needed.assign(program[member].nodes.size(), true);
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (const std::size_t member : cycle) {
      std::vector<bool> is_needed = needed_nodes(program[member], facts);
      has_changed = has_changed || is_needed != facts[member].is_needed;
      facts[member].is_needed = std::move(is_needed);
    }
  }
}

// The paths that end at a node. Sharing can double their number at each step, so it is kept as a logarithm.
struct Paths {
  double log_count = -std::numeric_limits<double>::infinity();
  double mean_length = 0;

  bool exist() const { return std::isfinite(log_count); }
  void add(const Paths& more) {
    if (!more.exist()) return;
    const double larger = std::max(log_count, more.log_count);
    const double mine = std::exp2(log_count - larger);
    const double theirs = std::exp2(more.log_count - larger);
    mean_length = (mine * mean_length + theirs * more.mean_length) / (mine + theirs);
    log_count = larger + std::log2(mine + theirs);
  }
};

double grain_of(const Graph& graph, std::size_t cycle, const std::vector<Facts>& facts) {
  std::vector<Paths> paths(graph.nodes.size());
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const Node& node = graph.nodes[i];
    for (const std::size_t operand : node.operands) paths[i].add(paths[operand]);
    if (!paths[i].exist() && (node.role == Role::Parameter || node.role == Role::Call))
      paths[i].log_count = 0;
    paths[i].mean_length += 1;
    if (node.role == Role::Call && facts[node.callee].cycle != cycle)
      paths[i].mean_length += facts[node.callee].grain;
  }
  return paths[graph.result].exist() ? paths[graph.result].mean_length : 0;
}

// For each of the calls, those that it waits for. They all come before it.
std::vector<Set> waits_of(const Graph& graph, std::span<const std::size_t> calls,
                          const std::vector<bool>& is_needed) {
  std::vector uses(graph.nodes.size(), Set(calls.size()));
  for (std::size_t k = 0; k < calls.size(); ++k) uses[calls[k]].set(k);
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    for (const std::size_t operand : graph.nodes[i].operands) uses[i] |= uses[operand];
  }
  std::vector deciders(graph.nodes.size(), Set(calls.size()));
  for (std::size_t i = graph.nodes.size(); i-- > 0;) {
    const Node& node = graph.nodes[i];
    if (is_needed[i]) deciders[i].reset();
    for (std::size_t k = 0; k < node.operands.size(); ++k) {
      deciders[node.operands[k]] |= deciders[i];
      if (node.role == Role::Branch && k > 0) deciders[node.operands[k]] |= uses[node.operands[0]];
    }
  }
  std::vector<Set> waits;
  for (std::size_t k = 0; k < calls.size(); ++k) {
    waits.push_back(uses[calls[k]] | deciders[calls[k]]);
    waits.back().reset(k, calls.size() - k);
  }
  return waits;
}

}  // namespace

std::vector<Group> group_calls(const Graph& graph, std::span<const std::size_t> calls,
                               const std::vector<bool>& is_needed) {
  const std::vector<Set> waits = waits_of(graph, calls, is_needed);
  std::vector<std::size_t> chain_after(calls.size());
  for (std::size_t k = calls.size(); k-- > 0;) {
    for (std::size_t before = waits[k].find_first(); before != Set::npos; before = waits[k].find_next(before))
      chain_after[before] = std::max(chain_after[before], chain_after[k] + 1);
  }
  std::vector<Group> groups;
  for (Set done(calls.size()); !done.all();) {
    std::vector<std::size_t> ready;
    for (std::size_t k = 0; k < calls.size(); ++k) {
      if (!done[k] && waits[k].is_subset_of(done)) ready.push_back(k);
    }
    const std::size_t urgent = std::ranges::max(ready, {}, [&](std::size_t k) { return chain_after[k]; });
    Group& group = groups.emplace_back();
    for (const std::size_t k : ready) {
      if (graph.nodes[calls[k]].callee != graph.nodes[calls[urgent]].callee) continue;
      group.push_back(calls[k]);
      done.set(k);
    }
  }
  return groups;
}

std::vector<Facts> facts_of(const Program& program) {
  std::vector<std::vector<std::size_t>> callees(program.size());
  for (std::size_t i = 0; i < program.size(); ++i) {
    for (const Node& node : program[i].nodes) {
      if (node.role == Role::Call) callees[i].push_back(node.callee);
    }
  }
  std::vector<Facts> facts(program.size());
  for (const std::vector<std::size_t>& cycle : components_of(callees)) {
    for (const std::size_t member : cycle) facts[member].cycle = cycle.front();
    find_strictness(program, cycle, facts);
    for (const std::size_t member : cycle) {
      const Graph& graph = program[member];
      std::vector<std::size_t> recursive;
      for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
        if (graph.nodes[i].role == Role::Call && facts[graph.nodes[i].callee].cycle == cycle.front())
          recursive.push_back(i);
      }
      facts[member].grain = grain_of(graph, cycle.front(), facts);
      facts[member].groups = group_calls(graph, recursive, facts[member].is_needed);
    }
  }
  return facts;
}

}  // namespace tiezip::flow
