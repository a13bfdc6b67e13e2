#include "exec/plan/general/branches.hpp"

#include <set>

#include <boost/range/adaptor/reversed.hpp>

#include "rewriter/terms/traversal.hpp"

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
  for (const Id id : boost::adaptors::reverse(nodes)) {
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

class GrowthGuard {
 public:
  GrowthGuard(Graph& graph, const Bodies& bodies, Paths paths, Id is_needed)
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
      // A call's last argument tells it whether it is needed, and an operator is harmless with a 0 there.
      const Id zero = graph_.zero(graph_[operands.back()].slot);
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

class CallMerger {
 public:
  CallMerger(Graph& graph, Bodies& bodies) : graph_(graph), bodies_(bodies) {}

  Row merged(Row outputs) {
    while (const std::optional<Rivals> rivals = find_rivals(outputs)) outputs = merge(*rivals, outputs);
    return outputs;
  }

 private:
  // Two calls, of which `yes` is needed only if the condition holds, and `no` only if it does not.
  struct Rivals {
    Id condition = 0;
    Id yes = 0;
    Id no = 0;
    std::pair<std::size_t, bool> merit;  // the conditions that they share, and whether their signature too
  };

  const Signature& signature_of(Id call) const { return bodies_.signature(graph_[call].index); }

  std::vector<std::size_t> members_of(const Rivals& rivals) const {
    std::vector<std::size_t> members;
    std::ranges::set_union(signature_of(rivals.yes).members, signature_of(rivals.no).members,
                           std::back_inserter(members));
    return members;
  }

  static bool leads_to(const Function& caller, const Function& callee) {
    std::vector<Term> bodies;
    bodies.reserve(caller.clauses.size());
    for (const Clause& clause : caller.clauses) bodies.push_back(clause.body);
    return std::ranges::count(functions_of(bodies), &callee) > 0;
  }

  // Different functions are worth a choice only within one recursion, where the calls would multiply.
  bool can_merge(const Rivals& rivals) const {
    constexpr std::size_t kMostMembers = 8;
    const Function& yes = *signature_of(rivals.yes).function;
    const Function& no = *signature_of(rivals.no).function;
    if (!rivals.merit.second &&
        (members_of(rivals).size() > kMostMembers || !leads_to(yes, no) || !leads_to(no, yes)))
      return false;
    Row needs = graph_[rivals.yes].operands;
    std::ranges::copy(graph_[rivals.no].operands, std::back_inserter(needs));
    needs.push_back(rivals.condition);
    needs = graph_.reachable(needs);
    return !std::ranges::binary_search(needs, rivals.yes) && !std::ranges::binary_search(needs, rivals.no);
  }

  // The innermost pair, so that the merged call can still meet a rival further out.
  std::optional<Rivals> find_rivals(const Row& outputs) {
    Paths calls = paths_of(graph_, outputs);
    std::erase_if(calls,
                  [&](const auto& entry) { return !graph_[entry.first].is(Call) || entry.second.empty(); });
    std::optional<Rivals> best;
    for (const auto& [yes, path] : boost::adaptors::reverse(calls)) {
      for (const auto& [no, other] : boost::adaptors::reverse(calls)) {
        if (best && std::min(path.size(), other.size()) <= best->merit.first) continue;
        const auto parting = std::ranges::find_if(path, [&other = other](const auto& test) {
          return test.second && other.contains({test.first, false});
        });
        if (yes == no || parting == path.end()) continue;
        const Rivals rivals{
            parting->first, yes, no, {common(path, other).size(), graph_[yes].index == graph_[no].index}};
        if ((!best || best->merit <= rivals.merit) && can_merge(rivals)) best = rivals;
      }
    }
    return best;
  }

  // Those of a call's arguments that are for one member; none if it has no such member.
  Row arguments_for(std::size_t member, Id call) const {
    auto next = graph_[call].operands.begin();
    for (const std::size_t own : signature_of(call).members) {
      const auto end = next + std::ssize(bodies_.signature(own).inputs);
      if (own == member) return {next, end};
      next = end;
    }
    return {};
  }

  // Where an output of a call stands among those of a choice with these members.
  std::size_t place_of(std::size_t output, Id call, const std::vector<std::size_t>& members) const {
    std::size_t skipped = 0;
    std::size_t own = 0;
    for (const std::size_t member : members) {
      if (own > output) break;
      (std::ranges::count(signature_of(call).members, member) > 0 ? own : skipped) +=
          bodies_.signature(member).outputs;
    }
    return output + skipped;
  }

  Row merge(const Rivals& rivals, const Row& outputs) {
    const std::vector<std::size_t> members = members_of(rivals);
    Row arguments;
    for (const std::size_t member : members) {
      Row yes = arguments_for(member, rivals.yes);
      Row no = arguments_for(member, rivals.no);
      if (Row& absent = yes.empty() ? yes : no; absent.empty()) {
        absent = Row(yes.empty() ? no : yes);
        absent.back() = graph_.boolean(false);
      }
      for (std::size_t i = 0; i < yes.size(); ++i)
        arguments.push_back(graph_.choose(rivals.condition, yes[i], no[i]));
    }
    if (members.size() > 1) arguments.push_back(graph_.boolean(true));
    const Id call = graph_.call(bodies_.choice_of(members), std::move(arguments));
    std::unordered_map<Id, Id> results;
    for (const Id id : graph_.reachable(outputs)) {
      const Node& node = graph_[id];
      if (node.is(Result) && (node.operands[0] == rivals.yes || node.operands[0] == rivals.no))
        results[id] = graph_.result(call, place_of(node.index, node.operands[0], members), node.slot);
    }
    return graph_.substitute(outputs, std::move(results));
  }

  Graph& graph_;
  Bodies& bodies_;
};

}  // namespace

Row tame_branches(Graph& graph, Bodies& bodies, const Row& outputs, Id is_needed) {
  return CallMerger(graph, bodies)
      .merged(GrowthGuard(graph, bodies, paths_of(graph, outputs), is_needed).guarded(outputs));
}

}  // namespace tiezip::general
