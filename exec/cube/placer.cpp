#include "exec/cube/placer.hpp"

#include <algorithm>

#include "exec/cube/agenda.hpp"
#include "exec/cube/waves.hpp"
#include "exec/plan/editing.hpp"

namespace tiezip::cube {
namespace {

// Joins of joins could double the pieces with each operation.
constexpr std::size_t kMostPieces = 128;
constexpr std::size_t kMostCandidates = 6;
// One element of a list of this level or more is copied out, or it would keep all of it in memory.
constexpr int kLongList = 6;

using Columns = std::span<const std::size_t>;

// The first of those for which `price` is least.
Affine cheapest(const std::vector<Affine>& candidates, auto price) {
  std::vector<decltype(price(candidates.front()))> prices;
  for (const Affine& candidate : candidates) prices.push_back(price(candidate));
  return candidates[std::ranges::min_element(prices) - prices.begin()];
}

class Placer {
 public:
  Placer(Itineraries& itineraries, const Routine& routine, int dimensions)
      : itineraries_(itineraries),
        routine_(routine),
        dimensions_(dimensions),
        itinerary_{&routine, dimensions},
        agenda_(itinerary_),
        columns_(routine.columns.size()) {}

  Itinerary run(Results results) {
    for (const std::size_t input : routine_.inputs) {
      const Slot slot = routine_.columns[input];
      columns_[input] = whole(itinerary_.stores.size(), 0, slot.level);
      itinerary_.stores.push_back({slot.atom, {natural(slot.level, dimensions_)}});
    }
    for (const Wave& wave : waves_of(routine_)) {
      for (const Operation* operation : wave.local) add(*operation);
      add_calls(wave.groups);
    }
    std::vector<Need> needs;
    for (const std::size_t output : routine_.outputs) {
      needs.push_back({&columns_[output],
                       results == Results::Nearby ? nearby(output) : natural(level_of(output), dimensions_)});
    }
    itinerary_.outputs = collect(needs);
    agenda_.finish();
    return std::move(itinerary_);
  }

 private:
  // Calls that have their subcubes and their operands, but no rounds yet.
  struct Party {
    Batch batch;
    std::vector<const CallGroup::Call*> calls;
    std::vector<Subcube> nodes;
    Agenda::Delivery operands;

    bool meets(Subcube other) const {
      return std::ranges::any_of(nodes, [&](Subcube taken) { return taken.meets(other); });
    }
  };

  // Nodes that a call of the present wave has taken, and the round until which it is likely to keep them.
  using Claims = std::vector<std::pair<Subcube, Count>>;

  int level_of(std::size_t column) const { return routine_.columns[column].level; }
  bool is_everywhere(const Piece& piece) const { return itinerary_.stores[piece.store].is_everywhere; }

  void add(const Operation& operation) {
    if (const auto* stage = std::get_if<Stage>(&operation)) add_stage(*stage);
    if (const auto* view = std::get_if<View>(&operation)) add_view(*view);
    if (const auto* join = std::get_if<Join>(&operation)) add_join(*join);
  }

  void add_view(const View& view) {
    Piece& piece = (columns_[view.write] = viewed(columns_[view.read], view)).front();
    if (piece.source.hull().free != 0 || itinerary_.stores[piece.store].level() < kLongList ||
        is_everywhere(piece))
      return;
    const Pieces element{{piece.store, piece.part, {}, {piece.source.origin}}};
    piece.store = collect(std::array{Need{&element, agenda_.nodes_of(element.front())}}).front();
    piece.part = piece.source.origin = 0;
  }

  void add_join(const Join& join) {
    Pieces& column = columns_[join.write] = joined(columns_[join.low], columns_[join.high], join.bit);
    if (column.size() > kMostPieces)
      column = whole(collect(std::array{Need{&column, nearby(join.write)}}).front(), 0, level_of(join.write));
  }

  // For a list of that level: natural order, and placements that leave a piece of some column where it is.
  std::vector<Affine> candidates(Columns columns, int level) const {
    std::vector<std::pair<const Piece*, Affine>> placed;
    Label apart = 0;
    for (const std::size_t column : columns) {
      for (const Piece& piece : columns_[column]) {
        if (level_of(column) != level || is_everywhere(piece)) continue;
        placed.emplace_back(&piece, agenda_.nodes_of(piece));
        apart |= placed.back().second.origin ^ placed.front().second.origin;
      }
    }
    std::vector<Affine> found{natural(level, dimensions_)};
    for (const auto& [piece, nodes] : placed) {
      place_in(found, placement_around(*piece, nodes, level, dimensions_, apart));
      if (found.size() == kMostCandidates) break;
    }
    return found;
  }

  std::vector<Need> needs_at(Columns columns, const Affine& placement) const {
    std::vector<Need> needs;
    for (const std::size_t column : columns) needs.push_back({&columns_[column], placement});
    return needs;
  }

  Affine cheapest_for(Columns columns, const std::vector<Affine>& placements) const {
    if (placements.size() == 1) return placements.front();
    return cheapest(placements, [&](const Affine& placement) {
      const Quote quote = agenda_.quote(needs_at(columns, placement));
      return std::pair(quote.rounds, quote.messages);
    });
  }

  Affine nearby(std::size_t column) const {
    std::vector<Affine> placements = candidates({&column, 1}, level_of(column));
    std::ranges::transform(placements, placements.begin(), straightened);
    return cheapest_for({&column, 1}, placements);
  }

  // A store of its own for each need. One that is so already is not copied.
  std::vector<std::size_t> collect(std::span<const Need> needs) {
    std::vector<std::size_t> stores;
    std::vector<Need> missing;
    std::vector<Store> made;
    for (const Need& need : needs) {
      const std::size_t first = need.column->front().store;
      const Store& store = itinerary_.stores[first];
      if (*need.column == whole(first, 0, store.level()) && store.parts == std::vector{need.placement} &&
          !store.is_everywhere && first >= routine_.inputs.size() && std::ranges::count(stores, first) == 0) {
        stores.push_back(first);
        continue;
      }
      stores.push_back(itinerary_.stores.size() + made.size());
      missing.push_back(need);
      made.push_back({store.atom, {need.placement}});
    }
    if (made.empty()) return stores;
    Agenda::Delivery operands;
    agenda_.deliver(missing, operands);
    agenda_.add({.work = Collect{}}, std::move(operands), {}, std::move(made));
    return stores;
  }

  bool follows_from_positions(const Stage& stage, const Procedure& procedure) const {
    const auto is_map = [](const PlanStep& step) { return std::holds_alternative<MapStep>(step); };
    return std::ranges::all_of(procedure.steps, is_map) &&
           std::ranges::all_of(stage.reads, [&](std::size_t column) {
             return std::ranges::all_of(columns_[column],
                                        [&](const Piece& piece) { return is_everywhere(piece); });
           });
  }

  void add_stage(const Stage& stage) {
    Scores& scores = itineraries_.scores();
    const Procedure& procedure = scores.plan().procedures[stage.procedure];
    const Affine placement = cheapest_for(stage.reads, candidates(stage.reads, procedure.level));
    const Effect& effect = scores.of(stage.procedure, placement.local_bits()).effect;
    const bool is_known = follows_from_positions(stage, procedure);
    std::vector<Store> made;
    for (const std::size_t column : stage.writes)
      made.push_back(
          {.atom = routine_.columns[column].atom, .parts = {placement}, .is_everywhere = is_known});
    Agenda::Delivery operands;
    agenda_.deliver(needs_at(stage.reads, placement), operands);
    const std::vector<std::size_t> stores =
        agenda_.add({.work = Compute{stage.procedure, placement}, .rounds = effect.duration.round},
                    std::move(operands), std::array{placement.hull()}, std::move(made));
    for (std::size_t i = 0; i < stores.size(); ++i)
      columns_[stage.writes[i]] = whole(stores[i], 0, procedure.level);
    charge(effect.messages, effect.operations);
  }

  void charge(Count messages, double operations) {
    itinerary_.cost.messages = sum(itinerary_.cost.messages, messages);
    itinerary_.cost.operations += operations;
  }

  // All operands leave before any call starts, or one call would hold up those of the next.
  void add_calls(std::span<const CallGroup* const> groups) {
    std::vector<Party> parties;
    Claims claims;
    for (const CallGroup* group : groups) {
      const Itinerary& callee = itineraries_.callee(group->routine, dimensions_);
      for (const CallGroup::Call& call : group->calls) {
        if (parties.empty() || parties.back().batch.callee != &callee) parties.push_back({{&callee}});
        const Affine window = claim_window(call, parties.back(), claims);
        if (parties.back().meets(window.hull())) parties.push_back({{&callee}});
        Party& party = parties.back();
        party.batch.windows.push_back(window);
        party.calls.push_back(&call);
        party.nodes.push_back(window.hull());
        agenda_.deliver(needs_of(call, callee, window), party.operands);
      }
    }
    for (Party& party : parties) add_batch(party);
  }

  std::vector<Need> needs_of(const CallGroup::Call& call, const Itinerary& callee,
                             const Affine& window) const {
    std::vector<Need> needs;
    for (std::size_t i = 0; i < call.reads.size(); ++i)
      needs.push_back({&columns_[call.reads[i]], window.of(callee.stores[i].parts.front())});
    return needs;
  }

  // The subcubes where the longest operands are, that of the call before, and those next to these.
  std::vector<Affine> windows_for(const CallGroup::Call& call, const Batch& batch) const {
    int longest = 0;
    for (const std::size_t column : call.reads) longest = std::max(longest, level_of(column));
    std::vector<Affine> seeds = candidates(call.reads, longest);
    for (Affine& seed : seeds) {
      std::erase(seed.steps, 0);
      while (seed.level() < batch.callee->dimensions)
        seed.steps.push_back(std::bit_floor(low_bits(dimensions_) & ~seed.hull().free));
    }
    if (!batch.windows.empty()) seeds.push_back(batch.windows.back());
    std::vector<Affine> windows = seeds;
    for (const Affine& seed : seeds) {
      for (const Label across : spread(low_bits(dimensions_) & ~seed.hull().free).steps)
        place_in(windows, Affine{seed.origin ^ across, seed.steps});
    }
    return windows;
  }

  Affine claim_window(const CallGroup::Call& call, const Party& party, Claims& claims) const {
    const Itinerary& callee = *party.batch.callee;
    const auto price = [&](const Affine& window) {
      const Quote quote = agenda_.quote(needs_of(call, callee, window));
      const Subcube nodes = window.hull();
      Count start = agenda_.first_idle({&nodes, 1}, sum(quote.ready, quote.rounds), callee.cost.rounds);
      for (const auto& [taken, until] : claims) {
        if (callee.cost.rounds > 0 && taken.meets(nodes)) start = std::max(start, sum(until, quote.rounds));
      }
      return std::tuple(start, party.meets(nodes), quote.messages);
    };
    Affine window = cheapest(windows_for(call, party.batch), price);
    claims.emplace_back(window.hull(), sum(std::get<0>(price(window)), callee.cost.rounds));
    return window;
  }

  void add_batch(Party& party) {
    const Itinerary& callee = *party.batch.callee;
    std::vector<Store> made;
    for (const std::size_t output : callee.outputs) {
      Store& store = made.emplace_back(Store{callee.stores[output].atom});
      for (const Affine& window : party.batch.windows)
        store.parts.push_back(window.of(callee.stores[output].parts.front()));
    }
    const std::vector<std::size_t> stores =
        agenda_.add({.work = party.batch, .rounds = callee.cost.rounds}, std::move(party.operands),
                    party.nodes, std::move(made));
    for (std::size_t part = 0; part < party.calls.size(); ++part) {
      const Columns writes = party.calls[part]->writes;
      for (std::size_t i = 0; i < writes.size(); ++i)
        columns_[writes[i]] = whole(stores[i], part, level_of(writes[i]));
      charge(callee.cost.messages, callee.cost.operations);
    }
  }

  Itineraries& itineraries_;
  const Routine& routine_;
  int dimensions_;
  Itinerary itinerary_;
  Agenda agenda_;
  std::vector<Pieces> columns_;
};

}  // namespace

Itinerary place_routine(Itineraries& itineraries, const Routine& routine, int dimensions, Results results) {
  return Placer(itineraries, routine, dimensions).run(results);
}

}  // namespace tiezip::cube
