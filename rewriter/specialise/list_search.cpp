#include "rewriter/specialise/list_search.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "rewriter/base/error.hpp"

namespace tiezip {
namespace {

// Past this many trials only one choice is followed, so that a long claim does not take exponential time.
constexpr std::size_t kMostThoroughTrials = 200;

struct Search {
  const ListTrial& trial;
  std::map<ListPlaces, std::optional<ListPlaces>> outcomes;
  std::exception_ptr first_dead_end;

  std::optional<ListPlaces> from(const ListPlaces& lists) {
    if (const auto [known, is_new] = outcomes.try_emplace(lists); !is_new) return known->second;
    std::vector<ListPlace> wanted;
    try {
      trial(lists, wanted);
      return outcomes[lists] = lists;
    } catch (const Error&) {
      std::erase_if(wanted, [&](const ListPlace& place) { return lists.contains(place); });
      if (wanted.empty() && !first_dead_end) first_dead_end = std::current_exception();
    }
    return outcomes[lists] = extend(lists, wanted);
  }

  std::optional<ListPlaces> extend(ListPlaces lists, const std::vector<ListPlace>& wanted) {
    if (outcomes.size() > kMostThoroughTrials && !wanted.empty()) {
      lists.insert(wanted.begin(), wanted.end());
      return from(lists);
    }
    std::vector<ListPlaces> suiting;
    ListPlaces all;
    for (const ListPlace& place : wanted) {
      ListPlaces more = lists;
      more.insert(place);
      if (const auto found = from(more)) {
        suiting.push_back(*found);
        all.insert(found->begin(), found->end());
      }
    }
    if (suiting.empty()) return std::nullopt;
    const ListPlaces& least = *std::ranges::min_element(suiting, {}, &ListPlaces::size);
    if (std::ranges::all_of(suiting,
                            [&](const ListPlaces& other) { return std::ranges::includes(other, least); }))
      return least;
    return from(all).value_or(least);
  }
};

}  // namespace

ListPlaces search_lists(const ListPlaces& known, const ListTrial& trial) {
  Search search{trial};
  if (const auto lists = search.from(known)) return *lists;
  std::rethrow_exception(search.first_dead_end);
}

}  // namespace tiezip
