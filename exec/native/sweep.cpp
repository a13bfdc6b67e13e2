#include "exec/native/sweep.hpp"

#include <numeric>

#include "exec/plan/formula.hpp"

namespace tiezip::native {
namespace {

Row element_result(const Formula& formula, bool is_exchange) {
  Row row;
  for (std::size_t i = 0; i < formula.outputs.size() / (is_exchange ? 2 : 1); ++i)
    row.push_back(formula.code[formula.outputs[i]].type);
  return row;
}

// The dimensions of a step's position, in the order in which its formula reads them.
Dimensions as_read_by(const Formula& formula, const Dimensions& position) {
  if (formula.position_bits.empty()) return position;
  Dimensions read;
  for (const int bit : formula.position_bits) read.push_back(bit == kNoDimension ? bit : position[bit]);
  return read;
}

// Makes `low` stand for both, which are the halves in `dimension`. False if it cannot.
bool take_twin(Action& low, const Action& high, int dimension) {
  if (low.across != high.across || low.position != high.position || low.swaps != high.swaps) return false;
  if (low.formula == high.formula || *low.formula == *high.formula) return true;
  Formula swapped = *high.formula;
  swap_outputs(swapped);
  low.swaps |= Mask{1} << dimension;
  return low.across && *low.formula == swapped;
}

}  // namespace

Dimensions first_dimensions(int count) {
  Dimensions dimensions(count);
  std::iota(dimensions.begin(), dimensions.end(), 0);
  return dimensions;
}

Dimensions without(Dimensions dimensions, const Dimensions& removed) {
  std::erase_if(dimensions, [&](int dimension) { return has(removed, dimension); });
  return dimensions;
}

Row Action::result() const { return element_result(*formula, across.has_value()); }

Mask Sweep::flipped_bits() const {
  Mask bits = 0;
  for (std::size_t bit = 0; bit < order.size(); ++bit) bits |= Mask{has(flips, order[bit])} << bit;
  return bits;
}

const Formula* formula_of(const PlanStep& step) {
  if (const auto* map = std::get_if<MapStep>(&step)) return &map->formula;
  if (const auto* exchange = std::get_if<ExchangeStep>(&step)) return &exchange->formula;
  return nullptr;
}

std::vector<const Formula*> formulas_of(const Plan& plan) {
  std::vector<const Formula*> formulas;
  for (const Procedure& procedure : plan.procedures) {
    for (const PlanStep& step : procedure.steps) {
      if (const Formula* formula = formula_of(step)) formulas.push_back(formula);
    }
  }
  return formulas;
}

Flattener::Flattener(const Plan& plan) {
  for (const Procedure& procedure : plan.procedures) note(procedure);
}

std::size_t Flattener::add(Procedure procedure) {
  note(added_.emplace_back(std::move(procedure)));
  return procedures_.size() - 1;
}

void Flattener::note(const Procedure& procedure) {
  procedures_.push_back(&procedure);
  results_.push_back(result(procedure.steps));
  is_uniform_.push_back(
      std::ranges::all_of(procedure.steps, [&](const PlanStep& step) { return is_uniform(step); }));
}

std::optional<Row> Flattener::result(std::span<const PlanStep> steps) const {
  std::optional<Row> result;
  for (const PlanStep& step : steps) {
    const auto* split = std::get_if<SplitStep>(&step);
    if (split && results_[split->low]) result = results_[split->low];
    if (const Formula* formula = formula_of(step))
      result = element_result(*formula, std::holds_alternative<ExchangeStep>(step));
  }
  return result;
}

bool Flattener::is_uniform(const PlanStep& step) const {
  const auto* split = std::get_if<SplitStep>(&step);
  return split ? split->low == split->high && is_uniform_[split->low]
               : !std::holds_alternative<RouteStep>(step);
}

void Flattener::append(const PlanStep& step, Dimensions& window, Sweep& sweep) const {
  if (const auto* map = std::get_if<MapStep>(&step)) {
    sweep.actions.push_back({&map->formula, std::nullopt, as_read_by(map->formula, window), sweep.flips});
  } else if (const auto* exchange = std::get_if<ExchangeStep>(&step)) {
    sweep.actions.push_back({&exchange->formula, window[exchange->bit],
                             as_read_by(exchange->formula, without(window, {window[exchange->bit]})),
                             sweep.flips});
  } else if (const auto* permute = std::get_if<PermuteStep>(&step)) {
    const Dimensions old = window;
    std::ranges::transform(permute->source_bits, window.begin(), [&](int bit) { return old[bit]; });
    for (int bit = 0; bit < std::ssize(window); ++bit)
      sweep.flips ^= Mask{has(permute->flips, bit)} << window[bit];
  } else {
    const auto& split = std::get<SplitStep>(step);
    const int dimension = window[split.bit];
    window.erase(window.begin() + split.bit);
    for (const PlanStep& inner : procedures_[split.low]->steps) append(inner, window, sweep);
    window.insert(window.begin() + split.bit, dimension);
  }
}

bool Flattener::append_with_swaps(std::size_t procedure, const Dimensions& window, Sweep& sweep) const {
  for (const PlanStep& step : procedures_[procedure]->steps) {
    if (formula_of(step)) {
      Dimensions same = window;
      append(step, same, sweep);
      continue;
    }
    const auto* split = std::get_if<SplitStep>(&step);
    if (!split) return false;
    const Dimensions half = without(window, {window[split->bit]});
    const std::size_t first = sweep.actions.size();
    if (!append_with_swaps(split->low, half, sweep)) return false;
    if (split->low == split->high) continue;
    Sweep high;
    if (!append_with_swaps(split->high, half, high) || first + high.actions.size() != sweep.actions.size())
      return false;
    for (std::size_t i = 0; i < high.actions.size(); ++i) {
      if (!take_twin(sweep.actions[first + i], high.actions[i], window[split->bit])) return false;
    }
  }
  return true;
}

std::optional<Sweep> Flattener::with_swaps(std::size_t procedure) const {
  Sweep sweep{.order = first_dimensions(procedures_[procedure]->level)};
  return append_with_swaps(procedure, sweep.order, sweep) ? std::optional(sweep) : std::nullopt;
}

std::vector<Piece> Flattener::pieces(std::size_t procedure) const {
  const int level = procedures_[procedure]->level;
  std::vector<Piece> pieces;
  Sweep sweep{.order = first_dimensions(level)};
  const auto close_sweep = [&] {
    if (!sweep.actions.empty() || sweep.permutes()) pieces.emplace_back(sweep);
    sweep = {.order = first_dimensions(level)};
  };
  for (const PlanStep& step : procedures_[procedure]->steps) {
    if (is_uniform(step)) {
      append(step, sweep.order, sweep);
      continue;
    }
    if (const auto* route = std::get_if<RouteStep>(&step)) {
      close_sweep();
      pieces.emplace_back(route);
      continue;
    }
    // The bit that tells the halves apart goes to the top, so that each is contiguous, and then comes back.
    const auto& split = std::get<SplitStep>(step);
    std::rotate(sweep.order.begin() + split.bit, sweep.order.begin() + split.bit + 1, sweep.order.end());
    close_sweep();
    pieces.emplace_back(Fork{split.low, split.high});
    std::rotate(sweep.order.begin() + split.bit, sweep.order.end() - 1, sweep.order.end());
  }
  close_sweep();
  return pieces;
}

}  // namespace tiezip::native
