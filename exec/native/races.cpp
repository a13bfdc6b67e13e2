#include "exec/native/races.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "prover/dependence/dependence.hpp"
#include "rewriter/base/error.hpp"

namespace tiezip::native {
namespace {

// Two loops of which one goes on where the other ends are one, and fewer loops are quicker to test.
void merge_inner_loops(Footprint& footprint) {
  for (auto& [count, stride] : footprint.inner) {
    if (stride < 0) footprint.origin += (count - 1) * std::exchange(stride, -stride);
  }
  std::ranges::sort(footprint.inner, {}, &Footprint::InnerLoop::stride);
  std::vector<Footprint::InnerLoop> merged;
  for (const Footprint::InnerLoop& loop : footprint.inner) {
    if (loop.count == 1 || loop.stride == 0) continue;
    if (!merged.empty() && merged.back().count * merged.back().stride == loop.stride) {
      merged.back().count *= loop.count;
    } else {
      merged.push_back(loop);
    }
  }
  footprint.inner = std::move(merged);
}

void merge_parallel_loops(std::vector<long>& counts, std::vector<Footprint>& footprints) {
  for (auto loop = std::ssize(counts) - 1; loop > 0; --loop) {
    const auto goes_on = [&](const Footprint& footprint) {
      return footprint.strides[loop] == footprint.strides[loop - 1] * counts[loop - 1];
    };
    if (!std::ranges::all_of(footprints, goes_on)) continue;
    counts[loop - 1] *= counts[loop];
    counts.erase(counts.begin() + loop);
    for (Footprint& footprint : footprints) footprint.strides.erase(footprint.strides.begin() + loop);
  }
}

class NestBuilder {
 public:
  NestBuilder(TermStore& store, std::span<const long> counts) : store_(store), parallel_(counts.size()) {
    for (std::size_t i = 0; i < parallel_; ++i)
      add_loop(counts[i], i > 0 ? std::optional(i - 1) : std::nullopt);
  }

  void add(const Footprint& footprint) {
    Term subscript = store_.integer(footprint.origin, Base::Int);
    const auto move_with = [&](std::size_t loop, long stride) {
      const Term step =
          store_.apply(Op::Multiply, {store_.integer(stride, Base::Int), nests_.loops[loop].range.variable});
      subscript = store_.apply(Op::Add, {subscript, step});
    };
    for (std::size_t loop = 0; loop < parallel_; ++loop) move_with(loop, footprint.strides[loop]);
    std::size_t innermost = parallel_ - 1;
    for (const auto& [count, stride] : footprint.inner)
      move_with(innermost = add_loop(count, innermost), stride);
    nests_.accesses.push_back({std::to_string(footprint.array), {subscript}, footprint.writes, innermost});
  }

  const loops::LoopNests& nests() const { return nests_; }

 private:
  std::size_t add_loop(long count, std::optional<std::size_t> outer) {
    const Term counter = store_.variable(fmt::format("i{}", nests_.loops.size()), Base::Int);
    nests_.loops.push_back(
        {{counter, store_.integer(0, Base::Int), store_.integer(count - 1, Base::Int)}, outer});
    return nests_.loops.size() - 1;
  }

  TermStore& store_;
  std::size_t parallel_;
  loops::LoopNests nests_;
};

}  // namespace

void require_race_free(std::vector<long> counts, std::vector<Footprint> footprints) {
  if (counts.empty()) return;
  std::ranges::for_each(footprints, merge_inner_loops);
  std::ranges::sort(footprints);
  footprints.erase(std::unique(footprints.begin(), footprints.end()), footprints.end());
  merge_parallel_loops(counts, footprints);
  TermStore store;
  NestBuilder builder(store, counts);
  for (const Footprint& footprint : footprints) builder.add(footprint);
  Budget unlimited;
  for (std::size_t loop = 0; loop < counts.size(); ++loop) {
    const loops::LoopVerdict verdict = test_loop(store, builder.nests(), loop, unlimited);
    if (counts[loop] == 1 || verdict.is_parallel == true) continue;
    throw ClaimFailed(verdict.collision
                          ? "a parallel loop of the generated code has a race"
                          : "a parallel loop of the generated code is not shown to be free of races");
  }
}

}  // namespace tiezip::native
