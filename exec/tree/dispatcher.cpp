#include "exec/tree/dispatcher.hpp"

#include <algorithm>

namespace tiezip::tree {

using Kind = Message::Kind;

Dispatcher::Dispatcher(const Options& options)
    : processors_(options.processors), ledger_(options.most_events) {
  for (std::size_t processor = 0; processor < processors_.size(); ++processor) idle_.insert(processor);
}

void Dispatcher::play(const Task& task) {
  start(lives_.emplace_back(Live{&task}));
  while (!events_.empty()) {
    for (now_ = events_.top().first; !events_.empty() && events_.top().first == now_; events_.pop()) {
      const std::size_t processor = events_.top().second;
      idle_.insert(processor);
      woken_.push_back(processor);
      end_phase(*std::exchange(processors_[processor].current, nullptr));
    }
    for (const std::size_t processor : woken_) find_own_work(processor);
    woken_.clear();
    while (!waiting_.empty() && !idle_.empty()) {
      const auto [key, oldest] = *waiting_.begin();
      take(idle_near(oldest->whole->processor), key);
    }
  }
  lives_.clear();
}

void Dispatcher::close(Run& run) {
  run.steps = now_;
  run.busiest_tasks = most_items_;
  ledger_.close(run);
}

void Dispatcher::start(Live& live) {
  const std::uint64_t end = now_ + live.task->phases[live.phase].steps;
  idle_.erase(live.processor);
  processors_[live.processor].current = &live;
  ledger_.work({live.processor, now_, end, live.task->is_wasted});
  events_.emplace(end, live.processor);
}

void Dispatcher::take(std::size_t processor, std::uint64_t key) {
  Live& live = *waiting_.extract(key).mapped();
  live.processor = processor;
  ledger_.send(Kind::Work, live.whole->processor, processor, now_);
  if (live.task->deal) most_items_ = std::max(most_items_, (*live.task->deal)[processor] += live.task->items);
  start(live);
}

void Dispatcher::end_phase(Live& live) {
  const std::vector<Task>& parts = live.task->phases[live.phase++].parts;
  live.parts_out = parts.size();
  for (std::size_t i = parts.size(); i-- > 0;) {
    processors_[live.processor].made.push_back(next_key_);
    waiting_[next_key_++] = &lives_.emplace_back(Live{&parts[i], &live});
  }
  if (parts.empty()) resume(live);
}

void Dispatcher::resume(Live& live) {
  if (live.phase < live.task->phases.size()) {
    woken_.push_back(live.processor);
    // To pass work or results on takes no step, so a busy processor does it too.
    if (live.task->phases[live.phase].steps == 0) return end_phase(live);
    processors_[live.processor].resumed.push_back(&live);
  } else if (live.whole) {
    if (live.task->is_wasted) {
      ledger_.send(Kind::Cancel, live.whole->processor, live.processor, now_);
    } else {
      ledger_.send(Kind::Result, live.processor, live.whole->processor, now_);
    }
    if (--live.whole->parts_out == 0) resume(*live.whole);
  }
}

void Dispatcher::find_own_work(std::size_t processor) {
  Processor& own = processors_[processor];
  if (!own.current && !own.resumed.empty()) {
    start(*own.resumed.back());
    own.resumed.pop_back();
  }
  for (; !own.current && !own.made.empty(); own.made.pop_back()) {
    if (waiting_.contains(own.made.back())) take(processor, own.made.back());
  }
}

std::size_t Dispatcher::idle_near(std::size_t processor) const {
  const auto child = idle_.lower_bound(2 * processor + 1);
  return child != idle_.end() && *child <= 2 * processor + 2 ? *child : *idle_.begin();
}

}  // namespace tiezip::tree
