#include "exec/passes/defer_moves.hpp"

#include <array>
#include <bit>

#include "exec/passes/drop_unused.hpp"
#include "exec/passes/laws/cut.hpp"
#include "exec/passes/laws/xor_move.hpp"
#include "exec/plan/editing.hpp"
#include "exec/plan/formula.hpp"
#include "exec/plan/steps.hpp"

namespace tiezip {
namespace {

// Does a procedure's arithmetic on elements that stay where they are, and notes the move that they are owed.
class Deferrer {
 public:
  Deferrer(Plan& plan, int level) : plan_(plan), arithmetic_{level} {
    for (int bit = 0; bit < level; ++bit) owed_.columns.push_back(std::uint64_t{1} << bit);
  }

  // Two procedures that do the same in turn.
  std::optional<std::array<Procedure, 2>> cut(const Procedure& procedure) {
    if (!follow(procedure, bits_in_order(procedure.level)) || !has_passed_a_fork_) return std::nullopt;
    // The first permutes the bits, which costs a sweep little, so that each column reaches only lower bits.
    PermuteStep permute;
    std::uint64_t taken = 0;
    for (const std::uint64_t column : owed_.columns) {
      if (!std::has_single_bit(column & ~taken)) return std::nullopt;
      permute.source_bits.push_back(std::countr_zero(column & ~taken));
      taken |= column;
    }
    const auto permuted = [&](std::uint64_t index) {
      std::uint64_t moved = 0;
      for (int bit = 0; bit < procedure.level; ++bit) moved |= (index >> permute.source_bits[bit] & 1) << bit;
      return moved;
    };
    permute.flips = permuted(owed_.origin);
    arithmetic_ = nested(arithmetic_);
    append(arithmetic_.steps, moving(permute, {}));
    Procedure move;
    for (const std::uint64_t column : owed_.columns) {
      const int top = move.level;
      const Procedure flip{top, moving({bits_in_order(top), permuted(column) ^ std::uint64_t{1} << top}, {})};
      PlanSteps steps = splitting(plan_, top, {top}, flip, {});
      append(steps, splitting(plan_, top, move, move, {}));
      move = {top + 1, steps};
    }
    return std::array{arithmetic_, move};
  }

 private:
  // The same maps and exchanges as a recursion. The search for a law would follow a flat row of n exchanges
  // to all 2^n elements, where it leaves a recursion at the first call that has none.
  Procedure nested(Procedure flat) {
    if (flat.steps.empty()) return flat;
    const PlanStep last = flat.steps.back();
    flat.steps.pop_back();
    const auto* across = std::get_if<ExchangeStep>(&last);
    Procedure half{flat.level - 1};
    for (; across && !flat.steps.empty(); flat.steps.pop_back()) {
      auto* exchange = std::get_if<ExchangeStep>(&flat.steps.back());
      if (exchange && exchange->bit == across->bit) break;
      if (exchange && exchange->bit > across->bit) --exchange->bit;
      half.steps.insert(half.steps.begin(), flat.steps.back());
    }
    Procedure whole = nested(std::move(flat));
    half = nested(std::move(half));
    if (across) append(whole.steps, splitting(plan_, across->bit, half, half, {}));
    whole.steps.push_back(last);
    return whole;
  }

  bool follow(const Procedure& procedure, const std::vector<int>& window) {
    return std::ranges::all_of(procedure.steps, [&](const PlanStep& step) {
      return std::visit([&](const auto& kind) { return add(kind, window); }, step);
    });
  }

  bool add(const MapStep& step, const std::vector<int>& /*window*/) { return compute(step); }

  // An exchange needs a bit of its own in the index at which the elements lie.
  bool add(ExchangeStep step, const std::vector<int>& window) {
    const std::uint64_t column = owed_.columns[window[step.bit]];
    const auto overlaps = [&](std::uint64_t other) { return (other & column) != 0; };
    step.bit = std::countr_zero(column);
    return std::has_single_bit(column) && !overlaps(owed_.origin) &&
           std::ranges::count_if(owed_.columns, overlaps) == 1 && compute(step);
  }

  bool add(const SplitStep& step, std::vector<int> window) {
    if (step.low != step.high) return has_fork_ = owe(step, window);
    window.erase(window.begin() + step.bit);
    return follow(plan_.procedures[step.low], window);
  }

  bool add(const PermuteStep& step, const std::vector<int>& window) { return owe(step, window); }
  static bool add(const RouteStep& /*step*/, const std::vector<int>& /*window*/) { return false; }

  bool compute(const auto& step) {
    arithmetic_.steps.emplace_back(step);
    has_passed_a_fork_ = has_fork_;
    return !reads_position(step.formula);
  }

  bool owe(const PlanStep& step, const std::vector<int>& window) {
    const std::optional<XorMove> move = composed_move(plan_, {static_cast<int>(window.size()), {step}});
    if (!move) return false;
    XorMove before;
    for (const int bit : window) before.columns.push_back(owed_.columns[bit]);
    for (std::size_t bit = 0; bit < window.size(); ++bit)
      owed_.columns[window[bit]] = before.source_of(move->columns[bit]);
    owed_.origin ^= before.source_of(move->origin);
    return true;
  }

  Plan& plan_;
  Procedure arithmetic_;
  XorMove owed_;
  bool has_fork_ = false;
  bool has_passed_a_fork_ = false;
};

}  // namespace

Plan defer_moves(Plan plan) {
  using Columns = RoutineBuilder::Columns;
  cut_stages(plan, [&](RoutineBuilder& builder, const Procedure& steps, const Columns& reads) {
    const auto parts = Deferrer(plan, steps.level).cut(steps);
    if (!parts) return std::optional<Columns>();
    const Columns computed = builder.run(parts->front(), reads);
    return std::optional(parts->back().steps.empty() ? computed : builder.run(parts->back(), computed));
  });
  return drop_unused(std::move(plan));
}

}  // namespace tiezip
