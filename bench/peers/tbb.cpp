#ifdef TIEZIP_WITH_TBB

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_scan.h>
#include <oneapi/tbb/task_arena.h>

#include "bench/peers/peer.hpp"

namespace tiezip::bench {
namespace {

using Word = std::uint64_t;
using Range = tbb::blocked_range<std::size_t>;

void scan(const Word* in, Word* out, const Range& whole) {
  const auto part = [=](const Range& range, Word sum, bool is_final) {
    const std::size_t end = range.end();
    if (is_final) {
      for (std::size_t i = range.begin(); i < end; ++i) out[i] = sum += in[i];
    } else {
      for (std::size_t i = range.begin(); i < end; ++i) sum += in[i];
    }
    return sum;
  };
  tbb::parallel_scan(whole, Word{0}, part, std::plus());
}

std::vector<Setting> prefix_sum(const Problem& problem) {
  const auto arena = std::make_shared<tbb::task_arena>(problem.threads);
  std::vector<Setting> settings;
  for (const std::size_t grain : {1 << 12, 1 << 16}) {
    const auto run = [=] { scan(problem.from<Word>(), problem.to<Word>(), {0, problem.size(), grain}); };
    settings.push_back({"oneTBB", [=] { arena->execute(run); }});
  }
  return settings;
}

const Peer kPrefixSum(Task::PrefixSum, prefix_sum);

}  // namespace
}  // namespace tiezip::bench

#endif
