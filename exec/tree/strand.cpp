#include "exec/tree/strand.hpp"

#include <algorithm>

namespace tiezip::tree {

using fp::Expr;
using fp::Object;

void Strand::join(const Strand& whole) {
  depth_ = whole.depth_;
  is_within_all_ = whole.is_within_all_;
  ticket_ = whole.ticket_;
}

void Strand::check_in() {
  if (ticket_.is_void()) throw Stopped(StopReason::Cancelled);
}

std::size_t Strand::share(std::span<const Expr> chain, Object& x) {
  if (chain.back().form == fp::Form::Condition) {
    std::optional<Object> value = race(chain.back(), x);
    if (value) x = std::move(*value);
    return value ? 1 : 0;
  }
  std::optional<Sweep> sweep = Sweep::at(chain, x);
  std::optional<Object> folded = sweep ? spread(*sweep) : std::nullopt;
  if (!folded) return 0;
  if (!sweep->inserted) {
    x = Object::sequence(std::move(sweep->values));
  } else {
    x = folded->is_bottom() ? insert(*sweep->inserted, sweep->values) : std::move(*folded);
  }
  return sweep->functions();
}

bool Strand::begin(Sweep& sweep) {
  if (!sweep.source && sweep.maps.empty() && !context_.associativity.holds(*sweep.inserted, sweep.x.items()))
    return false;
  if (sweep.source && !sweep.is_construction()) ++steps_;
  sweep.values.resize(sweep.size);
  return true;
}

Object Strand::work_on(Sweep& sweep, std::size_t begin, std::size_t end) {
  check_in();
  for (std::size_t i = begin; i < end; ++i) {
    Object value = sweep.is_construction() ? apply(sweep.source->parts[i], sweep.x) : sweep.item(i);
    const bool was_within = std::exchange(is_within_all_, true);
    for (std::size_t k = sweep.maps.size(); k-- > 0;) value = apply(sweep.maps[k].parts[0], value);
    is_within_all_ = was_within;
    sweep.values[i] = std::move(value);
  }
  return combine(sweep, std::span(sweep.values).subspan(begin, end - begin));
}

Object Strand::combine(const Sweep& sweep, std::span<const Object> values) {
  if (!sweep.inserted || !context_.associativity.holds(*sweep.inserted, values)) return {};
  return insert(*sweep.inserted, values);
}

ThreadPool::Outcome Strand::fork(std::span<Strand* const> parts, double weight,
                                 const std::function<void(std::size_t)>& job) {
  constexpr double kWorthWakingAThread = 10000;
  has_shared_ = true;
  ThreadPool::Outcome outcome = context_.threads.fork(ticket_, parts.size(), weight >= kWorthWakingAThread,
                                                      [&](const ThreadPool::Ticket& ticket) {
                                                        parts[ticket.index]->ticket_ = ticket;
                                                        job(ticket.index);
                                                      });
  for (const Strand* part : parts.first(outcome.parts))
    most_items_ = std::max(most_items_, part->most_items_);
  return outcome;
}

// How far it gets is settled by counts, not by a race of threads, so that all runs agree.
std::uint64_t Strand::run_in_vain(const Expr& branch, const Object& x, std::uint64_t steps) const {
  constexpr std::uint64_t kWorkOfAStep = 8;
  Evaluator loser(program_, context_.budget.limited_to(kWorkOfAStep * steps));
  try {
    loser.apply(branch, x);
  } catch (const Error&) {
    return std::min(loser.steps(), steps);
  } catch (const Stopped&) {
    return steps;
  }
  return std::min(loser.steps(), steps);
}

}  // namespace tiezip::tree
