#include "exec/tree/ledger.hpp"

#include <algorithm>

namespace tiezip::tree {
namespace {

// Events of one time stay in the order in which they were noted.
template <class Event>
void sort_by(std::vector<Event>& events, std::uint64_t Event::* time) {
  std::multimap<std::uint64_t, Event> sorted;
  for (const Event& event : events) sorted.emplace(event.*time, event);
  std::ranges::transform(sorted, events.begin(), [](const auto& entry) { return entry.second; });
}

}  // namespace

template <class Event>
void Ledger::note(std::vector<Event>& events, const Event& event) {
  if (events.size() < most_events_) return events.push_back(event);
  timeline_.is_whole = false;
}

void Ledger::work(const Busy& span) {
  if (span.begin == span.end) return;
  loads_[span.processor] += span.end - span.begin;
  note(timeline_.spans, span);
}

void Ledger::send(Message::Kind kind, std::size_t from, std::size_t to, std::uint64_t time) {
  if (from == to) return;
  // Of two processors, that with the larger number is not above the other.
  const std::size_t above = (std::max(from, to) - 1) / 2;
  if (from < to) send(kind, from, above, time);
  ++messages_;
  note(timeline_.messages, {kind, from < to ? above : from, from < to ? to : above, time});
  if (from > to) send(kind, above, to, time);
}

void Ledger::add(const Ledger& other) {
  for (const auto& [processor, load] : other.loads_) loads_[processor] += load;
  messages_ += other.messages_;
  for (const Busy& span : other.timeline_.spans) note(timeline_.spans, span);
  for (const Message& message : other.timeline_.messages) note(timeline_.messages, message);
  timeline_.is_whole &= other.timeline_.is_whole;
}

void Ledger::close(Run& run) {
  for (const auto& [processor, load] : loads_) run.loads[processor] = load;
  run.messages = messages_;
  sort_by(timeline_.spans, &Busy::begin);
  sort_by(timeline_.messages, &Message::time);
  run.timeline = std::move(timeline_);
}

}  // namespace tiezip::tree
