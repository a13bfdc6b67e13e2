#pragma once

#include <set>

#include "exec/cube/itinerary.hpp"

namespace tiezip::cube {

// A column, and where an errand needs it.
struct Need {
  const Pieces* column = nullptr;
  Affine placement;
};

// What it takes to meet some needs, if the hops go one after another.
struct Quote {
  Count ready = 0;
  Count rounds = 0;
  Count messages = 0;
};

// Puts errands on an itinerary, each in the first rounds in which it has its operands and its nodes' ports.
class Agenda {
 public:
  // Operands on their way.
  struct Delivery {
    std::vector<Pieces> columns;
    std::vector<std::size_t> last_hops;
    Count ready = 0;
  };

  explicit Agenda(Itinerary& itinerary) : itinerary_(itinerary) {}

  Affine nodes_of(const Piece& piece) const;
  Quote quote(std::span<const Need> needs) const;
  // The first round from `ready` on that starts so many in which those nodes are idle.
  Count first_idle(std::span<const Subcube> nodes, Count ready, Count rounds, Label across = 0) const;

  void deliver(std::span<const Need> needs, Delivery& delivery);
  // The errand keeps the ports of `nodes` for its rounds, and writes `made`. Gives the numbers of those.
  std::vector<std::size_t> add(Errand errand, Delivery operands, std::span<const Subcube> nodes,
                               std::vector<Store> made);
  void finish();

 private:
  struct Way {
    Affine from;
    Affine to;
    Label repeats = 0;
    friend auto operator<=>(const Way&, const Way&) = default;
  };
  struct Shipping {
    std::map<Way, std::set<Piece>> loads;
    Count ready = 0;
  };
  // With `across` set, these are a hop's senders, and their neighbours may send back meanwhile.
  struct Booking {
    Subcube nodes;
    Label across = 0;
    Count end = 0;
  };

  Shipping shipping(std::span<const Need> needs) const;
  Errand& book(Errand errand, std::span<const Subcube> nodes, Count ready, Label across);

  Itinerary& itinerary_;
  std::multimap<Count, Booking> bookings_;  // by start
  Count longest_booking_ = 0;
  std::map<std::pair<Piece, Affine>, Count> arrivals_;  // a node keeps what it was sent
};

}  // namespace tiezip::cube
