#include "workspace/derivation/state.hpp"

#include <algorithm>
#include <sstream>

#include <boost/algorithm/string/predicate.hpp>

namespace tiezip::derivation {

Spot State::end_of(std::size_t index) const {
  index = std::min(index, cases.size() - 1);
  return {index, std::max<std::size_t>(cases[index].rows.size(), 1) - 1};
}

Spot State::next_to_do(std::size_t from) const {
  from = std::min(from, cases.size() - 1);
  for (const bool wants_fault : {false, true}) {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const std::size_t index = (from + i) % cases.size();
      const ShownCase& each = cases[index];
      if (wants_fault ? !each.rows.empty() && !each.rows.back().fault.empty() : each.is_open())
        return end_of(index);
    }
  }
  return end_of(from);
}

Spot State::step_from(Spot spot, bool is_forward) const {
  std::vector<Spot> all;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    for (std::size_t row = 0; row <= end_of(index).row; ++row) all.push_back({index, row});
  }
  if (!is_forward) std::ranges::reverse(all);
  const auto here = std::ranges::find(all, spot);
  return all.end() - here > 1 ? here[1] : spot;
}

bool Offer::matches(std::string_view query) const {
  const std::string all = title + "\n" + reasons + "\n" + result + "\n" + rule + "\n" + inner;
  std::istringstream words{std::string(query)};
  for (std::string word; words >> word;) {
    if (!boost::icontains(all, word)) return false;
  }
  return true;
}

}  // namespace tiezip::derivation
