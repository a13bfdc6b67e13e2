#include "exec/plan/general/branches.hpp"

#include <ranges>
#include <set>

namespace tiezip::general {
namespace {

using enum Node::Form;

// Scalar conditions, each with the value that it has whenever some node is needed.
using Path = std::set<std::pair<Id, bool>>;
using Paths = std::map<Id, Path>;

Path common(const Path& a, const Path& b) {
  Path both;
  std::ranges::set_intersection(a, b, std::inserter(both, both.end()));
  return both;
}

Paths paths_of(Graph& graph, const Row& outputs) {
  Paths paths;
  for (const Id output : outputs) paths[output];
  const Row nodes = graph.reachable(outputs);
  for (const Id id : std::views::reverse(nodes)) {
    const Node& node = graph[id];
    const std::optional<Id> condition = node.is(Op::If) ? graph.scalar_of(node.operands[0]) : std::nullopt;
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      Path path = paths.at(id);
      if (condition && i > 0) path.emplace(*condition, i == 1);
      const auto [known, is_new] = paths.emplace(node.operands[i], path);
      if (!is_new) known->second = common(known->second, path);
    }
  }
  return paths;
}

class PowerGuard {
 public:
  PowerGuard(Graph& graph, const Bodies& bodies, Paths paths, Id is_needed)
      : graph_(graph), bodies_(bodies), paths_(std::move(paths)), is_needed_(is_needed) {}

  Row guarded(Row row) {
    for (Id& id : row) id = guarded(id);
    return row;
  }

 private:
  Id guarded(Id id) {
    if (const auto known = done_.find(id); known != done_.end()) return known->second;
    const Node& node = graph_[id];
    Row operands = guarded(node.operands);
    if (bodies_.may_explode(node)) {
      // A call's last argument tells it whether it is needed, and a power's is its exponent.
      const Slot slot = graph_[operands.back()].slot;
      const Id zero = graph_.constant(Value::zero(slot.atom), slot);
      operands.back() = graph_.choose(holds(paths_.at(id)), operands.back(), zero);
    }
    return done_[id] = graph_.rebuild(id, std::move(operands));
  }

  Id holds(const Path& path) {
    Id all = is_needed_;
    for (const auto& [condition, value] : path) {
      const Id test = value ? guarded(condition) : graph_.apply(Op::Not, Base::Bool, {guarded(condition)});
      all = graph_.apply(Op::And, Base::Bool, {all, test});
    }
    return all;
  }

  Graph& graph_;
  const Bodies& bodies_;
  Paths paths_;
  Id is_needed_;
  std::unordered_map<Id, Id> done_;
};

// Two calls, of which `yes` is needed only if the condition holds, and `no` only if it does not.
struct Rivals {
  Id condition = 0;
  Id yes = 0;
  Id no = 0;
  std::size_t depth = 0;  // the conditions that they share
};

// The innermost pair, so that the merged call can still meet a rival further out.
std::optional<Rivals> find_rivals(Graph& graph, const Row& outputs) {
  Paths calls = paths_of(graph, outputs);
  std::erase_if(calls,
                [&](const auto& entry) { return !graph[entry.first].is(Call) || entry.second.empty(); });
  std::optional<Rivals> best;
  for (const auto& [yes, path] : calls) {
    for (const auto& [no, other] : calls) {
      const auto parting = std::ranges::find_if(path, [&, &other = other](const auto& test) {
        return test.second && other.contains({test.first, false});
      });
      if (yes == no || graph[yes].index != graph[no].index || parting == path.end()) continue;
      const Rivals rivals{parting->first, yes, no, common(path, other).size()};
      if (best && best->depth >= rivals.depth) continue;
      Row needs = graph[yes].operands;
      needs.insert(needs.end(), graph[no].operands.begin(), graph[no].operands.end());
      needs.push_back(rivals.condition);
      needs = graph.reachable(needs);
      if (!std::ranges::binary_search(needs, yes) && !std::ranges::binary_search(needs, no)) best = rivals;
    }
  }
  return best;
}

}  // namespace

Row tame_branches(Graph& graph, const Bodies& bodies, const Row& outputs, Id is_needed) {
  Row tamed = PowerGuard(graph, bodies, paths_of(graph, outputs), is_needed).guarded(outputs);
  while (const std::optional<Rivals> rivals = find_rivals(graph, tamed)) {
    Row arguments = graph[rivals->yes].operands;
    for (std::size_t i = 0; i < arguments.size(); ++i)
      arguments[i] = graph.choose(rivals->condition, arguments[i], graph[rivals->no].operands[i]);
    const Id merged = graph.call(graph[rivals->yes].index, std::move(arguments));
    tamed = graph.substitute(tamed, {{rivals->yes, merged}, {rivals->no, merged}});
  }
  return tamed;
}

}  // namespace tiezip::general
