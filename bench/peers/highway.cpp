#ifdef TIEZIP_WITH_HIGHWAY

#include <algorithm>

#include <hwy/contrib/sort/vqsort.h>

#include "bench/peers/peer.hpp"

namespace tiezip::bench {
namespace {

std::vector<Setting> sort(const Problem& problem) {
  if (problem.threads > 1) return {};
  return {{"vqsort", [problem, sorter = std::make_shared<hwy::Sorter>()] {
             std::copy_n(problem.from<std::int32_t>(), problem.size(), problem.to<std::int32_t>());
             (*sorter)(problem.to<std::int32_t>(), problem.size(), hwy::SortAscending());
           }}};
}

const Peer kSort(Task::Sort, sort);

}  // namespace
}  // namespace tiezip::bench

#endif
