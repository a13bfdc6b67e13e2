#include "rewriter/syntax/nearest_name.hpp"

#include <algorithm>
#include <vector>

namespace tiezip {
namespace {

// Two neighbours that change places are the likeliest slip, so that costs a little less than another edit.
constexpr std::size_t kEdit = 4;
constexpr std::size_t kSwap = 3;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector costs(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& cost = costs[i][j] = kEdit * (i + j);
      if (i == 0 || j == 0) continue;
      cost = std::min({costs[i - 1][j] + kEdit, costs[i][j - 1] + kEdit,
                       costs[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : kEdit)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost = std::min(cost, costs[i - 2][j - 2] + kSwap);
    }
  }
  return costs.back().back();
}

}  // namespace

NearestName::NearestName(std::string_view unknown)
    : unknown_(unknown), least_(kEdit * std::min<std::size_t>(unknown.size() / 3, 2) + 1) {}

void NearestName::consider(std::string_view name) {
  if (std::abs(std::ssize(name) - std::ssize(unknown_)) > 2 || name.size() > 100) return;
  if (const std::size_t distance = edit_distance(name, unknown_); distance < least_) {
    least_ = distance;
    nearest_ = name;
  }
}

}  // namespace tiezip
