#include "exec/plan/general/turns.hpp"

#include <map>
#include <set>

#include <boost/range/adaptor/reversed.hpp>

namespace tiezip::general {
namespace {

using enum Node::Form;

// For each call, how many waves of calls come after it. Calls of one signature that are equally far from the
// end of their recursion wait for each other, unless two such groups would wait for ever.
std::map<Id, int> waves_of(const Graph& graph, Row calls) {
  std::erase_if(calls, [&](Id id) { return !graph[id].is(Call); });
  std::map<Id, Row> later;
  std::map<Id, std::pair<std::size_t, int>> groups;
  for (const Id call : boost::adaptors::reverse(calls)) {
    int depth = 0;
    for (const Id next : later[call]) {
      if (graph[next].index == graph[call].index) depth = std::max(depth, groups[next].second + 1);
    }
    groups[call] = {graph[call].index, depth};
    for (const Id earlier : graph.reachable(graph[call].operands)) {
      if (graph[earlier].is(Call)) later[earlier].push_back(call);
    }
  }
  std::map<Id, int> waves;
  const auto is_placed = [&](Id call) { return waves.contains(call); };
  for (int wave = 0; !calls.empty(); ++wave) {
    Row ready;
    std::set<std::pair<std::size_t, int>> waiting;
    for (const Id call : calls) {
      if (std::ranges::all_of(later[call], is_placed)) {
        ready.push_back(call);
      } else {
        waiting.insert(groups[call]);
      }
    }
    const auto waits = [&](Id call) { return waiting.contains(groups[call]); };
    if (!std::ranges::all_of(ready, waits)) std::erase_if(ready, waits);
    for (const Id call : ready) waves[call] = wave;
    std::erase_if(calls, is_placed);
  }
  return waves;
}

// Counted back from the end.
struct Time {
  enum class Kind { Map, Moves, Calls };
  int wave = 0;
  int moves = 0;
  Kind kind = Kind::Map;
  std::size_t group = 0;  // a map's level, or the signature of calls
  friend auto operator<=>(const Time&, const Time&) = default;
};

}  // namespace

std::vector<Row> turns_of(const Graph& graph, const Row& outputs) {
  const Row nodes = graph.reachable(outputs);
  const std::map<Id, int> waves = waves_of(graph, nodes);
  std::unordered_map<Id, Time> latest;
  std::unordered_map<Id, std::set<Time>> readers;
  std::map<Time, std::set<Id>> turns;
  for (const Id id : boost::adaptors::reverse(nodes)) {
    const Node& node = graph[id];
    Time time = latest[id];
    Time before = time;
    if (node.is(Call)) {
      time = {waves.at(id), std::numeric_limits<int>::max(), Time::Kind::Calls, node.index};
      before = {time.wave + 1};
    } else if (node.is(Apply)) {
      time.group = node.slot.level;
    } else {
      time.kind = Time::Kind::Moves;
      ++before.moves;
    }
    for (const Id operand : node.operands) {
      latest[operand] = std::max(latest[operand], before);
      readers[operand].insert(time);
    }
    const bool is_read = readers[id] != std::set{time} || std::ranges::count(outputs, id) > 0;
    if (node.is(Apply) ? is_read : node.is(Call) || node.is(View) || node.is(Join)) turns[time].insert(id);
  }
  std::vector<Row> ordered;
  for (const auto& [time, turn] : boost::adaptors::reverse(turns))
    ordered.emplace_back(turn.begin(), turn.end());
  return ordered;
}

}  // namespace tiezip::general
