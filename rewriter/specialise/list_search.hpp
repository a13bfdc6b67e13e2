#pragma once

#include <functional>
#include <set>
#include <vector>

namespace tiezip {

// A variable's number, then the index at each depth of a part of it.
using ListPlace = std::vector<std::size_t>;
using ListPlaces = std::set<ListPlace>;

// Tries some places as the lists. If they do not suit, it names the places that would help and throws Error.
using ListTrial = std::function<void(const ListPlaces& lists, std::vector<ListPlace>& wanted)>;

// The places that are used as lists. Where any of several would do, as in `rev (p + q)`, all are lists,
// unless one of them must be a list anyway. Throws the Error of the first dead end if nothing suits.
ListPlaces search_lists(const ListPlaces& known, const ListTrial& trial);

}  // namespace tiezip
