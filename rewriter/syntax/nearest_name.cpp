#include "rewriter/syntax/nearest_name.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace tiezip {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

NearestName::NearestName(std::string_view unknown)
    : unknown_(unknown), least_(std::min<std::size_t>(unknown.size() / 3, 2) + 1) {}

void NearestName::consider(std::string_view name) {
  if (std::abs(std::ssize(name) - std::ssize(unknown_)) > 2 || name.size() > 100) return;
  if (const std::size_t distance = edit_distance(name, unknown_); distance < least_) {
    least_ = distance;
    nearest_ = name;
  }
}

}  // namespace tiezip
