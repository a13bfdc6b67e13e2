#pragma once

#include <map>

#include "exec/tree/machine.hpp"

namespace tiezip::tree {

// Counts what processors and links do.
class Ledger {
 public:
  explicit Ledger(std::size_t most_events) : most_events_(most_events) {}

  void work(const Busy& span);
  // One message for each link between the two.
  void send(Message::Kind kind, std::size_t from, std::size_t to, std::uint64_t time);
  void add(const Ledger& other);
  // Fills in the run's messages and time line, and its loads, for which there is room.
  void close(Run& run);

 private:
  template <class Event>
  void note(std::vector<Event>& events, const Event& event);

  std::size_t most_events_;
  std::map<std::size_t, std::uint64_t> loads_;
  std::uint64_t messages_ = 0;
  Timeline timeline_;
};

}  // namespace tiezip::tree
