// The policy `auto`. Strands cut forms into many more tasks than there are processors, however the forms
// nest, and note the steps of each. Whenever all are back at the root, the dispatcher plays them.

#include <algorithm>
#include <cmath>

#include "exec/tree/dispatcher.hpp"
#include "exec/tree/strand.hpp"

namespace tiezip::tree {
namespace {

using fp::Expr;
using fp::Object;

constexpr std::size_t kTasksOfAProcessor = 16;
constexpr double kWorthSending = 16;
// The tasks that may wait for the dispatcher. It bounds the memory of a long loop within a task.
constexpr std::size_t kMostTasks = 1 << 20;

// The items up to `end`, and a guess at the steps of all of them.
struct Cut {
  std::size_t end = 0;
  double weight = 0;
};

// From 0 to the size, around at most `most` pieces that are each worth sending.
std::vector<Cut> cuts_of(const Sweep& sweep, std::size_t most, const fp::Flow& flow) {
  const std::size_t groups = std::min(sweep.size, most);
  std::vector<Cut> cuts = {{}};
  Cut next;
  for (std::size_t group = 1; group <= groups; ++group) {
    const std::size_t end = sweep.size * group / groups;
    next = {end, next.weight + (end - next.end) * sweep.weight_of(next.end, flow)};
    if (next.weight - cuts.back().weight >= kWorthSending) cuts.push_back(next);
  }
  cuts.back() = next;
  return cuts;
}

class Balancer final : public Strand {
 public:
  explicit Balancer(Context& context)
      : Balancer(context, kTasksOfAProcessor * context.options.processors, kMostTasks) {
    dispatcher_ = std::make_unique<Dispatcher>(context.options);
  }
  Balancer(Context& context, std::size_t pieces, std::size_t room)
      : Strand(context), pieces_(pieces), room_(room) {
    is_sharing_ = pieces > 1;
  }
  Balancer(const Balancer& whole, std::size_t pieces, std::size_t room)
      : Balancer(whole.context_, pieces, room) {
    join(whole);
  }

  void close(Run& run) override {
    wait_for({});
    dispatcher_->close(run);
    run.busiest_tasks = std::max(run.busiest_tasks, most_items_);
  }

 private:
  // Ends a phase. `length` is that of the longest chain of steps in the parts.
  void wait_for(std::vector<Task> parts, std::uint64_t length = 0) {
    const std::uint64_t steps = steps_ - std::exchange(noted_steps_, steps_);
    length_ += steps + length;
    task_.phases.push_back({steps, std::move(parts)});
    if (!dispatcher_) return;
    dispatcher_->play(task_);
    task_.phases.clear();
    tasks_ = 0;
  }

  Task take_task(Balancer& part) {
    part.wait_for({});
    tasks_ += part.tasks_ + 1;
    return std::move(part.task_);
  }

  std::optional<Object> spread(Sweep& sweep) override {
    const auto is_form = [](const Expr& part) { return part.form >= fp::Form::Call; };
    const bool is_slight = sweep.functions() == 1 && sweep.is_construction() &&
                           std::ranges::count_if(sweep.source->parts, is_form) < 2;
    if (is_slight || tasks_ >= room_) return std::nullopt;
    const std::vector<Cut> cuts = cuts_of(sweep, pieces_, context_.flow);
    if (cuts.size() < 3 || !begin(sweep)) return std::nullopt;
    return halve(sweep, cuts, is_outermost(sweep) ? std::make_shared<Task::Deal>() : nullptr);
  }

  Object halve(Sweep& sweep, std::span<const Cut> cuts, const std::shared_ptr<Task::Deal>& deal) {
    if (cuts.size() == 2) {
      task_.deal = deal;
      task_.items = cuts[1].end - cuts[0].end;
      return work_on(sweep, cuts[0].end, cuts[1].end);
    }
    const auto weight = [](std::span<const Cut> range) { return range.back().weight - range.front().weight; };
    const std::array halves = {cuts.first(cuts.size() / 2 + 1), cuts.subspan(cuts.size() / 2)};
    const auto part_for = [&](std::span<const Cut> half) {
      const double portion = weight(half) / weight(cuts);
      // A single piece gets fewer than all, so that a recursion comes to stop cutting.
      const std::size_t most = half.size() == 2 ? pieces_ * 7 / 8 : pieces_;
      const auto pieces = static_cast<std::size_t>(std::round(pieces_ * portion));
      return Balancer(*this, std::min(pieces, most), (room_ - tasks_) * portion);
    };
    std::array<Balancer, 2> parts = {part_for(halves[0]), part_for(halves[1])};
    std::array<Object, 2> folded;
    const ThreadPool::Outcome outcome =
        fork(std::array<Strand*, 2>{&parts[0], &parts[1]}, weight(cuts),
             [&](std::size_t i) { folded[i] = parts[i].halve(sweep, halves[i], deal); });
    std::vector<Task> tasks;
    for (std::size_t i = 0; i < outcome.parts; ++i) tasks.push_back(take_task(parts[i]));
    wait_for(std::move(tasks), std::max(parts[0].length_, outcome.parts > 1 ? parts[1].length_ : 0));
    if (outcome.failure) std::rethrow_exception(outcome.failure);
    return combine(sweep, folded);
  }

  // Only the root knows that others are idle, and so can spare one for a branch that may lose.
  std::optional<Object> race(const Expr& condition, const Object& x) override {
    const Expr& test = condition.parts[0];
    if (!dispatcher_ || weight_of(test, x, context_.flow) < kWorthSending) return std::nullopt;
    std::array<Balancer, 2> parts = {Balancer(*this, pieces_, room_ / 2),
                                     Balancer(*this, pieces_, room_ / 2)};
    std::size_t winner = 0;
    Object value;
    const ThreadPool::Outcome outcome =
        fork(std::array<Strand*, 2>{&parts[0], &parts[1]}, 0, [&](std::size_t i) {
          value = parts[i].apply(condition.parts[winner], x);
          if (i == 0) winner = truth_of(test, value) ? 1 : 2;
        });
    std::vector<Task> tasks;
    for (std::size_t i = 0; i < outcome.parts; ++i) tasks.push_back(take_task(parts[i]));
    if (winner > 0)
      tasks.push_back({{{run_in_vain(condition.parts[3 - winner], x, parts[0].length_)}}, true});
    wait_for(std::move(tasks));
    if (outcome.failure) std::rethrow_exception(outcome.failure);
    return value;
  }

  std::size_t pieces_;  // into which it may cut a form, with the forms within that
  std::size_t room_;
  std::size_t tasks_ = 0;
  Task task_;
  std::uint64_t noted_steps_ = 0;
  std::uint64_t length_ = 0;
  std::unique_ptr<Dispatcher> dispatcher_;  // the root's alone
};

}  // namespace

std::unique_ptr<Strand> balancing_root(Context& context) { return std::make_unique<Balancer>(context); }

}  // namespace tiezip::tree
