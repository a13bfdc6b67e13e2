// The paper's policies. A strand has a processor and all below it, which are idle while it works.

#include <algorithm>
#include <deque>

#include "exec/tree/ledger.hpp"
#include "exec/tree/strand.hpp"

namespace tiezip::tree {
namespace {

using fp::Expr;
using fp::Object;
using Kind = Message::Kind;

class Subtree final : public Strand {
 public:
  Subtree(Context& context, std::size_t processor, std::size_t size, std::uint64_t time)
      : Strand(context),
        processor_(processor),
        size_(size),
        time_(time),
        ledger_(context.options.most_events) {
    is_sharing_ = size > 1;
  }

  void close(Run& run) override {
    run.steps = now();
    run.busiest_tasks = most_items_;
    ledger_.close(run);
  }

 private:
  // Enters the steps that were made since the last reading.
  std::uint64_t now() {
    const std::uint64_t begin = time_;
    time_ += steps_ - std::exchange(entered_steps_, steps_);
    ledger_.work({processor_, begin, time_});
    return time_;
  }

  // Side 0 is this processor alone, and 1 and 2 are its children with all below them.
  Subtree& send_to(std::size_t side, std::deque<Subtree>& parts) {
    Subtree& part = side == 0 ? parts.emplace_back(context_, processor_, 1, now())
                              : parts.emplace_back(context_, 2 * processor_ + side, size_ / 2, now());
    part.join(*this);
    ledger_.send(Kind::Work, processor_, part.processor_, time_);
    return part;
  }

  void wait_for(Subtree& part) {
    time_ = std::max(time_, part.now());
    ledger_.add(part.ledger_);
    ledger_.send(Kind::Result, part.processor_, processor_, part.time_);
  }

  void run(std::span<Strand* const> parts, double weight, const std::function<void(std::size_t)>& job) {
    const ThreadPool::Outcome outcome = fork(parts, weight, job);
    for (Strand* part : parts.first(outcome.parts)) wait_for(static_cast<Subtree&>(*part));
    if (outcome.failure) std::rethrow_exception(outcome.failure);
  }

  std::optional<Object> spread(Sweep& sweep) override {
    if (!begin(sweep)) return std::nullopt;
    return halve(sweep, 0, sweep.size);
  }

  Object halve(Sweep& sweep, std::size_t begin, std::size_t end) {
    const std::size_t count = end - begin;
    if (count == 1 || size_ == 1) {
      if (is_outermost(sweep)) most_items_ = std::max(most_items_, count);
      return work_on(sweep, begin, end);
    }
    const std::size_t kept = context_.options.policy == Policy::All ? count / size_ : 0;
    const std::array<std::size_t, 4> cuts = {begin, begin + kept, end - (count - kept) / 2, end};
    const std::size_t first_side = kept > 0 ? 0 : 1;
    std::deque<Subtree> parts;
    std::vector<Strand*> strands;
    for (std::size_t side = first_side; side < 3; ++side) strands.push_back(&send_to(side, parts));
    std::vector<Object> folded(parts.size());
    run(strands, count * sweep.weight_of(begin, context_.flow), [&](std::size_t i) {
      folded[i] = parts[i].halve(sweep, cuts[first_side + i], cuts[first_side + i + 1]);
    });
    return combine(sweep, folded);
  }

  std::optional<Object> race(const Expr& condition, const Object& x) override {
    std::deque<Subtree> parts;
    for (std::size_t side = 0; side < 3; ++side) send_to(side, parts);
    const std::uint64_t start = time_;
    std::size_t winner = 0;
    const auto cancel = [&](std::size_t side) {
      const std::size_t child = parts[side].processor_;
      ledger_.work({child, start, start + run_in_vain(condition.parts[side], x, time_ - start), true});
      ledger_.send(Kind::Cancel, processor_, child, time_);
    };
    try {
      run(std::array<Strand*, 1>{&parts[0]}, 0, [&](std::size_t) {
        winner = truth_of(condition.parts[0], parts[0].apply(condition.parts[0], x)) ? 1 : 2;
      });
    } catch (const fp::Undefined&) {
      cancel(1);
      cancel(2);
      throw;
    }
    cancel(3 - winner);
    Object value;
    run(std::array<Strand*, 1>{&parts[winner]}, 0,
        [&](std::size_t) { value = parts[winner].apply(condition.parts[winner], x); });
    return value;
  }

  std::size_t processor_;
  std::size_t size_;
  std::uint64_t time_;
  std::uint64_t entered_steps_ = 0;
  Ledger ledger_;
};

}  // namespace

std::unique_ptr<Strand> halving_root(Context& context) {
  return std::make_unique<Subtree>(context, 0, context.options.processors, 0);
}

}  // namespace tiezip::tree
