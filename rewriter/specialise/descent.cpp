#include "rewriter/specialise/descent.hpp"

#include <deque>
#include <map>
#include <set>

#include <fmt/core.h>

#include "rewriter/specialise/misfit.hpp"

// Size-change termination: an endless run would repeat, without end, one summary of a path from a function
// back to itself. So it is enough that each such summary lowers some level when it is repeated.
namespace tiezip {
namespace {

constexpr int kUnrelated = 1000;
constexpr int kLargestRise = 8;
// Calls that permute their lists have as many summaries as there are permutations.
constexpr std::size_t kMostPaths = 1'000'000;
constexpr std::size_t kSumsInOnePath = 64;

// [i][j] is at least the level of list j after some calls, less that of list i before them.
using Changes = std::vector<std::vector<int>>;

struct Path {
  const CallSite* start;
  const Function* end;
  Changes changes;
};

Changes changes_of(const CallSite& site) {
  const std::vector<Level> after = levels_in(site.call.operands());
  Changes changes;
  for (const Level from : levels_in(site.patterns)) {
    std::vector<int>& row = changes.emplace_back();
    for (const Level to : after)
      row.push_back(to.is_constant() || to.variable == from.variable ? to.offset - from.offset : kUnrelated);
  }
  return changes;
}

Changes compose(const Changes& first, const Changes& second, std::size_t columns) {
  Changes both(first.size(), std::vector(columns, kUnrelated));
  for (std::size_t i = 0; i < first.size(); ++i) {
    for (std::size_t k = 0; k < second.size(); ++k) {
      for (std::size_t j = 0; j < columns; ++j) {
        const int sum = first[i][k] + second[k][j];
        if (sum <= kLargestRise) both[i][j] = std::min(both[i][j], std::max(sum, -kLargestRise - 1));
      }
    }
  }
  return both;
}

bool lowers_when_repeated(const Changes& cycle) {
  Changes repeated = cycle;
  for (std::size_t times = 0; times < cycle.size();
       ++times, repeated = compose(repeated, cycle, cycle.size())) {
    for (std::size_t i = 0; i < cycle.size(); ++i) {
      if (repeated[i][i] < 0) return true;
    }
  }
  return false;
}

Error too_tangled(const CallSite& site) {
  return {site.span,
          fmt::format("to show that `{}` descends takes more than the limit of {} steps", site.caller->name,
                      kMostPaths),
          "let fewer functions call each other, or keep each list in its place among the arguments"};
}

}  // namespace

void require_descent(std::span<const CallSite> sites) {
  std::map<const Function*, std::vector<const CallSite*>> calls;
  for (const CallSite& site : sites) calls[site.caller];
  for (const CallSite& site : sites) {
    if (calls.contains(&site.call.function())) calls[site.caller].push_back(&site);
  }
  // Breadth first, so that the call reported starts a shortest cycle at fault.
  std::deque<Path> paths;
  for (const CallSite& site : sites) {
    if (calls.contains(&site.call.function()))
      paths.push_back({&site, &site.call.function(), changes_of(site)});
  }
  std::set<std::tuple<const Function*, const Function*, Changes>> seen;
  std::size_t work = 0;
  for (; !paths.empty(); paths.pop_front()) {
    const auto& [start, end, changes] = paths.front();
    if (!seen.emplace(start->caller, end, changes).second) continue;
    if (end == start->caller && !lowers_when_repeated(changes)) {
      throw Misfit(no_descent(start->caller->name, start->span), {start->call});
    }
    for (const CallSite* next : calls[end]) {
      const std::size_t columns = levels_in(next->call.operands()).size();
      work += 1 + changes.size() * end->parameters.size() * columns / kSumsInOnePath;
      if (work > kMostPaths) throw too_tangled(*start);
      paths.push_back({start, &next->call.function(), compose(changes, changes_of(*next), columns)});
    }
  }
}

Error no_descent(const std::string& function, const Span& call) {
  return {
      call,
      fmt::format(
          "the recursion of `{}` does not descend: this call comes round again with no list of a lower level",
          function),
      "write one clause for [x], and one for (p | q) or (p >< q) that recurses on the halves; or declare a "
      "scalar function `partial`"};
}

}  // namespace tiezip
