#include "exec/native/lanes.hpp"

#include <algorithm>

namespace tiezip::native {
namespace {

std::vector<Name> sources_of(const Lanes& lanes) {
  std::vector<Name> sources;
  for (const Lane& lane : lanes) {
    if (std::ranges::count(sources, lane.vector) == 0) sources.push_back(lane.vector);
  }
  return sources;
}

// Lanes past the end are of no use, and repeat the others.
Name shuffle_of_two(KernelText& text, const Lanes& lanes) {
  const std::vector<Name> sources = sources_of(lanes);
  std::vector<int> picks(text.lanes());
  for (std::size_t i = 0; i < picks.size(); ++i) {
    const Lane& lane = lanes[i % lanes.size()];
    picks[i] = lane.lane + (lane.vector == sources[0] ? 0 : text.lanes());
  }
  return text.shuffle(sources[0], sources.back(), picks);
}

// Packs what each of `group` takes from `sources` into one vector, which it may share with its neighbours.
void pack(KernelText& text, const std::vector<Lanes*>& group, std::span<const Name> sources) {
  if (sources.size() == 1) return;
  const auto is_taken = [&](const Lane& lane) { return std::ranges::count(sources, lane.vector) > 0; };
  std::vector<Lanes> packs(1);
  std::vector<std::pair<Lane*, std::size_t>> moved;
  for (Lanes* lanes : group) {
    if (std::ssize(packs.back()) + std::ranges::count_if(*lanes, is_taken) > text.lanes())
      packs.emplace_back();
    for (Lane& lane : *lanes) {
      if (!is_taken(lane)) continue;
      packs.back().push_back(lane);
      lane.lane = static_cast<int>(packs.back().size()) - 1;
      moved.emplace_back(&lane, packs.size() - 1);
    }
  }
  const std::vector<Name> names = assemble(text, packs);
  for (const auto& [lane, number] : moved) lane->vector = names[number];
}

}  // namespace

Lanes lanes_of(const KernelText& text, const Name& vector) {
  Lanes lanes(text.lanes());
  for (int lane = 0; lane < text.lanes(); ++lane) lanes[lane] = {vector, lane};
  return lanes;
}

std::vector<Name> assemble(KernelText& text, const std::vector<Lanes>& wanted) {
  std::vector<Lanes> rest = wanted;
  std::map<std::vector<Name>, std::vector<Lanes*>> groups;
  for (Lanes& lanes : rest) groups[sources_of(lanes)].push_back(&lanes);
  for (const auto& [sources, group] : groups) {
    if (sources.size() <= 2) continue;
    pack(text, group, std::span(sources).first(sources.size() / 2));
    pack(text, group, std::span(sources).subspan(sources.size() / 2));
  }
  std::vector<Name> names(rest.size());
  std::ranges::transform(rest, names.begin(),
                         [&](const Lanes& lanes) { return shuffle_of_two(text, lanes); });
  return names;
}

}  // namespace tiezip::native
