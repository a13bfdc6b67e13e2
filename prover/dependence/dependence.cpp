#include "prover/dependence/dependence.hpp"

#include <map>
#include <set>

#include "prover/dependence/meeting.hpp"
#include "prover/dependence/splitting.hpp"

namespace tiezip::loops {
namespace {

struct Attempt {
  DependenceTest costliest;
  bool holds_outer_loops;
};

// Bounds and splitting look at the whole nest first, where the strides of the outer loops still show.
constexpr std::array<Attempt, 5> kAttempts = {{{DependenceTest::Gcd, true},
                                               {DependenceTest::Banerjee, false},
                                               {DependenceTest::Split, false},
                                               {DependenceTest::Banerjee, true},
                                               {DependenceTest::Split, true}}};

// Whether the subscripts are never equal, or only within one iteration of the loop.
bool rules_out(IndexSpace& space, const Meeting& meeting, DependenceTest costliest) {
  const auto& [first, second] = meeting.sides;
  space.clear_loops();
  for (const Range& range : first.ranges) space.add(range, false);
  for (const Range& range : std::span(second.ranges).subspan(meeting.held)) space.add(range, false);
  const auto minus = [&](Term a, Term b) {
    return space.expand(space.store().apply(Op::Subtract, {a, b})).to_term(space.store());
  };
  const Term one = first.ranges[meeting.depth].variable;
  const Term another = second.ranges[meeting.depth].variable;
  std::vector<Term> equations;
  std::ranges::transform(first.subscripts, second.subscripts, std::back_inserter(equations), minus);
  for (std::size_t i = 0; i < equations.size(); ++i) {
    const std::optional<Term> left = reduce_by_gcd(space, equations[i]);
    if (!left || *left == minus(one, another) || *left == minus(another, one)) return true;
    if (costliest >= DependenceTest::Banerjee && is_out_of_bounds(space, *left)) return true;
    if (costliest < DependenceTest::Split) continue;
    if (const auto parts = split_equation(space, *left))
      equations.insert(equations.end(), parts->begin(), parts->end());
  }
  return false;
}

class LoopTester {
 public:
  LoopTester(TermStore& store, const LoopNests& nests, std::size_t loop, Budget& budget)
      : store_(store),
        nests_(nests),
        loop_(loop),
        depth_(loops_around(nests, loop).size() - 1),
        budget_(budget),
        space_(store, budget) {
    for (const Range& symbol : nests.symbols) space_.add(symbol, true);
  }

  LoopVerdict run() {
    LoopVerdict verdict{true};
    for (const auto& [array, accesses] : accesses_within()) {
      for (auto writer = accesses.begin(); writer != accesses.end() && (*writer)->writes; ++writer) {
        for (auto other = writer; other != accesses.end(); ++other) {
          LoopVerdict pair = test_pair(**writer, **other);
          if (pair.collision) return pair;
          if (!pair.is_parallel) verdict.is_parallel.reset();
          verdict.decided_by = std::max(verdict.decided_by, pair.decided_by);
        }
      }
    }
    return verdict;
  }

 private:
  // By array, those that write first. One that repeats another adds nothing.
  std::map<std::string, std::vector<const Access*>> accesses_within() const {
    std::map<std::string, std::vector<const Access*>> arrays;
    std::set<std::tuple<std::string, std::size_t, std::vector<Term>>> seen;
    for (const bool writes : {true, false}) {
      for (const Access& access : nests_.accesses) {
        if (access.writes == writes && is_within(access.loop) &&
            seen.emplace(access.array, access.loop, access.subscripts).second)
          arrays[access.array].push_back(&access);
      }
    }
    return arrays;
  }

  bool is_within(std::optional<std::size_t> loop) const {
    while (loop > loop_) loop = nests_.loops[*loop].outer;
    return loop == loop_;
  }

  LoopVerdict test_pair(const Access& writer, const Access& other) {
    const Meeting held = meeting_of(store_, nests_, writer, other, depth_, depth_);
    const Meeting whole = meeting_of(store_, nests_, writer, other, depth_, 0);
    for (const auto& [costliest, holds_outer_loops] : kAttempts) {
      if (rules_out(space_, holds_outer_loops ? held : whole, costliest)) return {true, costliest};
    }
    return solve_meeting(store_, nests_, held, budget_);
  }

  TermStore& store_;
  const LoopNests& nests_;
  std::size_t loop_;
  std::size_t depth_;
  Budget& budget_;
  IndexSpace space_;
};

}  // namespace

std::string_view name_of(DependenceTest test) {
  constexpr std::array<std::string_view, 4> kNames = {"gcd", "banerjee", "split", "z3"};
  return kNames.at(static_cast<std::size_t>(test));
}

LoopVerdict test_loop(TermStore& store, const LoopNests& nests, std::size_t loop, Budget& budget) {
  try {
    return LoopTester(store, nests, loop, budget).run();
  } catch (const Stopped& stopped) {
    if (stopped.reason() == StopReason::Cancelled) throw;
    return {};
  }
}

}  // namespace tiezip::loops
