#include "exec/passes/absorb_flips.hpp"

#include "exec/passes/flip_checker.hpp"
#include "exec/plan/editing.hpp"
#include "exec/plan/formula.hpp"
#include "exec/plan/steps.hpp"

namespace tiezip {
namespace {

using Bits = std::uint64_t;

enum class Direction { Back, On };

// Carries complemented bits through procedures, in one direction.
class Carrier {
 public:
  Carrier(std::vector<Procedure>& procedures, FlipChecker& checker, Direction direction)
      : procedures_(procedures), checker_(checker), direction_(direction) {}

  // Takes into the steps those of the bits that they can absorb, and gives the others.
  Bits absorb(Procedure& neighbours, Bits bits) {
    const Bits taken = bits & reach_of(neighbours).absorbs;
    if (taken == 0) return bits;
    const std::optional<Carried> carried = carry(place_by_name(procedures_, neighbours), taken);
    if (!carried || carried->left != 0) return bits;
    neighbours = procedures_[carried->procedure];
    return bits & ~taken;
  }

 private:
  // The bits that end in an exchange on every path, and those that come out at the other end on every path.
  struct Reach {
    Bits absorbs = 0;
    Bits passes = 0;
  };

  struct Carried {
    std::size_t procedure = 0;
    Bits left = 0;
  };

  std::size_t nth(std::size_t count, const Procedure& procedure) const {
    return direction_ == Direction::On ? count : procedure.steps.size() - 1 - count;
  }

  Reach reach_of(const PlanStep& step) {
    if (const auto* map = std::get_if<MapStep>(&step))
      return {0, reads_position(map->formula) ? 0 : ~Bits{0}};
    if (const auto* exchange = std::get_if<ExchangeStep>(&step)) {
      const Bits own = Bits{1} << exchange->bit;
      return {own, reads_position(exchange->formula) ? 0 : ~own};
    }
    const auto* split = std::get_if<SplitStep>(&step);
    if (!split) return {};
    for (const std::size_t half : {split->low, split->high}) {
      if (!reaches_.contains(half)) reaches_.emplace(half, reach_of(procedures_[half]));
    }
    const Reach low = reaches_[split->low];
    const Reach high = reaches_[split->high];
    return {index_with_gap(low.absorbs & high.absorbs, split->bit),
            index_with_gap(low.passes & high.passes, split->bit) | Bits{1} << split->bit};
  }

  Reach reach_of(const Procedure& procedure) {
    Reach all{0, ~Bits{0}};
    for (std::size_t count = 0; count < procedure.steps.size(); ++count) {
      const Reach next = reach_of(procedure.steps[nth(count, procedure)]);
      all = {all.absorbs | (all.passes & next.absorbs), all.passes & next.passes};
    }
    return all;
  }

  // Gives the bits that go on past the step.
  std::optional<Bits> carry(PlanStep& step, Bits bits) {
    if (auto* exchange = std::get_if<ExchangeStep>(&step)) {
      if ((bits >> exchange->bit & 1) != 0)
        (direction_ == Direction::Back ? swap_outputs : swap_inputs)(exchange->formula);
      return bits & ~(Bits{1} << exchange->bit);
    }
    auto* split = std::get_if<SplitStep>(&step);
    if (!split || bits == 0) return bits;
    const std::optional<Carried> low = carry(split->low, index_without(bits, split->bit));
    const std::optional<Carried> high = carry(split->high, index_without(bits, split->bit));
    if (!low || !high) return std::nullopt;
    const Bits own = bits & Bits{1} << split->bit;
    split->low = (own == 0 ? low : high)->procedure;
    split->high = (own == 0 ? high : low)->procedure;
    return index_with_gap(low->left, split->bit) | own;
  }

  // Nothing if the checker refuses.
  std::optional<Carried> carry(std::size_t original, Bits bits) {
    const auto [known, is_new] = carried_.try_emplace({original, bits});
    if (!is_new) return known->second;
    Procedure procedure = procedures_[original];
    std::vector<Bits> flips{bits};
    for (std::size_t count = 0; count < procedure.steps.size(); ++count) {
      const std::optional<Bits> left = carry(procedure.steps[nth(count, procedure)], flips.back());
      if (!left) return std::nullopt;
      flips.push_back(*left);
    }
    const Carried carried{place_by_name(procedures_, procedure), flips.back()};
    if (direction_ == Direction::Back) std::ranges::reverse(flips);
    if (checker_.accepts({original, carried.procedure, std::move(flips)})) known->second = carried;
    return known->second;
  }

  std::vector<Procedure>& procedures_;
  FlipChecker& checker_;
  Direction direction_;
  std::map<std::size_t, Reach> reaches_;
  std::map<std::pair<std::size_t, Bits>, std::optional<Carried>> carried_;
};

}  // namespace

Plan absorb_flips(Plan plan, Budget& budget) {
  std::vector<Procedure> made;
  FlipChecker checker(made, budget);
  Carrier back(made, checker, Direction::Back);
  Carrier on(made, checker, Direction::On);
  std::vector<std::size_t> places;
  for (Procedure& rest : plan.procedures) {
    renumber_callees(rest, places);
    Procedure done{rest.level};
    while (!rest.steps.empty()) {
      PlanStep step = std::move(rest.steps.front());
      rest.steps.erase(rest.steps.begin());
      if (auto* flip = std::get_if<PermuteStep>(&step); flip && std::ranges::is_sorted(flip->source_bits)) {
        flip->flips = on.absorb(rest, back.absorb(done, flip->flips));
        if (flip->flips == 0) continue;
      }
      done.steps.push_back(std::move(step));
    }
    places.push_back(place_by_name(made, done));
  }
  plan.procedures = std::move(made);
  renumber_stages(plan, places);
  return plan;
}

}  // namespace tiezip
