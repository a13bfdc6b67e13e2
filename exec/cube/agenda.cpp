#include "exec/cube/agenda.hpp"

#include <algorithm>
#include <cmath>

#include "rewriter/values/storage.hpp"

namespace tiezip::cube {

Affine Agenda::nodes_of(const Piece& piece) const {
  return itinerary_.stores[piece.store].parts[piece.part].of(piece.source);
}

Agenda::Shipping Agenda::shipping(std::span<const Need> needs) const {
  Shipping shipping;
  for (const Need& need : needs) {
    for (const Piece& piece : *need.column) {
      const Store& store = itinerary_.stores[piece.store];
      shipping.ready = std::max(shipping.ready, store.ready);
      const Way way{nodes_of(piece), need.placement.of(piece.place), piece.source.local_bits()};
      if (store.is_everywhere || way.from == way.to) continue;
      const Piece load{piece.store, piece.part, {}, piece.source};
      if (const auto arrival = arrivals_.find({load, way.to}); arrival != arrivals_.end()) {
        shipping.ready = std::max(shipping.ready, arrival->second);
      } else {
        shipping.loads[way].insert(load);
      }
    }
  }
  return shipping;
}

Quote Agenda::quote(std::span<const Need> needs) const {
  const Shipping planned = shipping(needs);
  Quote quote{planned.ready};
  for (const auto& [way, load] : planned.loads) {
    for (const Hop& hop : hops_between(way.from, way.to, way.repeats)) {
      quote.rounds = sum(quote.rounds, hop.rounds);
      quote.messages = sum(quote.messages, hop.messages());
    }
  }
  return quote;
}

Count Agenda::first_idle(std::span<const Subcube> nodes, Count ready, Count rounds, Label across) const {
  if (rounds == 0) return ready;
  auto next = bookings_.lower_bound(ready - std::min(ready, longest_booking_));
  for (; next != bookings_.end() && next->first < sum(ready, rounds); ++next) {
    const Booking& booking = next->second;
    if (booking.end <= ready) continue;
    Subcube taken = booking.nodes;
    if (booking.across != across) taken.free |= booking.across | across;
    if (std::ranges::any_of(nodes, [&](Subcube wanted) { return wanted.meets(taken); })) ready = booking.end;
  }
  return ready;
}

Errand& Agenda::book(Errand errand, std::span<const Subcube> nodes, Count ready, Label across) {
  errand.start = first_idle(nodes, ready, errand.rounds, across);
  const Count end = sum(errand.start, errand.rounds);
  if (errand.rounds > 0) {
    for (const Subcube taken : nodes) bookings_.emplace(errand.start, Booking{taken, across, end});
  }
  longest_booking_ = std::max(longest_booking_, errand.rounds);
  itinerary_.cost.rounds = std::max(itinerary_.cost.rounds, end);
  return itinerary_.errands.emplace_back(std::move(errand));
}

void Agenda::deliver(std::span<const Need> needs, Delivery& delivery) {
  const Shipping planned = shipping(needs);
  delivery.ready = std::max(delivery.ready, planned.ready);
  for (const Need& need : needs) delivery.columns.push_back(*need.column);
  for (const auto& [way, load] : planned.loads) {
    Carry carry{.cargo = {load.begin(), load.end()}};
    Count ready = 0;
    for (const Piece& piece : load) {
      ready = std::max(ready, itinerary_.stores[piece.store].ready);
      carry.bytes += storage_bytes(itinerary_.stores[piece.store].atom);
    }
    std::optional<std::size_t> last;
    for (const Hop& hop : hops_between(way.from, way.to, way.repeats)) {
      carry.hop = hop;
      const Errand& errand =
          book({.work = carry, .rounds = hop.rounds}, std::array{hop.senders.hull()}, ready, hop.across);
      ready = sum(errand.start, errand.rounds);
      if (last) std::get<Carry>(itinerary_.errands[*last].work).until = ready;
      last = itinerary_.errands.size() - 1;
      itinerary_.cost.messages = sum(itinerary_.cost.messages, hop.messages());
    }
    for (const Piece& piece : load) arrivals_[{piece, way.to}] = ready;
    delivery.last_hops.push_back(*last);
    delivery.ready = std::max(delivery.ready, ready);
  }
}

std::vector<std::size_t> Agenda::add(Errand errand, Delivery operands, std::span<const Subcube> nodes,
                                     std::vector<Store> made) {
  errand.reads = std::move(operands.columns);
  for (const Pieces& column : errand.reads) {
    for (const Piece& piece : column) itinerary_.cost.operations += std::ldexp(1, piece.place.level());
  }
  Errand& booked = book(std::move(errand), nodes, operands.ready, 0);
  for (const std::size_t hop : operands.last_hops)
    std::get<Carry>(itinerary_.errands[hop].work).until = booked.start;
  for (Store& store : made) {
    store.ready = sum(booked.start, booked.rounds);
    store.starts_row = booked.writes.empty();
    booked.writes.push_back(itinerary_.stores.size());
    itinerary_.stores.push_back(std::move(store));
  }
  return booked.writes;
}

void Agenda::finish() {
  std::multimap<Count, Errand> by_start;
  for (Errand& errand : itinerary_.errands) by_start.emplace(errand.start, std::move(errand));
  std::ranges::transform(by_start, itinerary_.errands.begin(),
                         [](auto& entry) { return std::move(entry.second); });
  std::set<std::size_t> kept(itinerary_.outputs.begin(), itinerary_.outputs.end());
  for (std::size_t i = itinerary_.errands.size(); i-- > 0;) {
    Errand& errand = itinerary_.errands[i];
    for (const Pieces& column : errand.reads) {
      for (const Piece& piece : column) {
        if (kept.insert(piece.store).second) errand.releases.push_back(piece.store);
      }
    }
  }
}

}  // namespace tiezip::cube
