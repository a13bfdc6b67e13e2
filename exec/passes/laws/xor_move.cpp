#include "exec/passes/laws/xor_move.hpp"

#include <bit>
#include <map>

#include "exec/plan/editing.hpp"
#include "exec/plan/permutation.hpp"

namespace tiezip {
namespace {

XorMove move_of(const PermuteStep& step) {
  XorMove move{.origin = permutation::source_of(step, 0)};
  for (const int bit : step.source_bits) move.columns.push_back(std::uint64_t{1} << bit);
  return move;
}

class MoveComposer {
 public:
  explicit MoveComposer(const Plan& plan) : plan_(plan) {}

  std::optional<XorMove> of(const Procedure& procedure) {
    XorMove whole = move_of(permutation::identity(procedure.level));
    for (const PlanStep& step : procedure.steps) {
      std::optional<XorMove> next;
      if (const auto* permute = std::get_if<PermuteStep>(&step)) next = move_of(*permute);
      if (const auto* split = std::get_if<SplitStep>(&step)) next = of(*split);
      if (!next) return std::nullopt;
      for (std::uint64_t& column : next->columns) column = whole.source_of(column) ^ whole.origin;
      whole = {next->columns, whole.source_of(next->origin)};
    }
    return whole;
  }

 private:
  // The halves may differ in their origins alone.
  std::optional<XorMove> of(const SplitStep& split) {
    const std::optional<XorMove> low = of_callee(split.low);
    const std::optional<XorMove> high = of_callee(split.high);
    if (!low || !high || low->columns != high->columns) return std::nullopt;
    XorMove move{low->columns, index_with_gap(low->origin, split.bit)};
    for (std::uint64_t& column : move.columns) column = index_with_gap(column, split.bit);
    move.columns.insert(
        move.columns.begin() + split.bit,
        std::uint64_t{1} << split.bit | index_with_gap(low->origin ^ high->origin, split.bit));
    return move;
  }

  std::optional<XorMove> of_callee(std::size_t number) {
    if (!known_.contains(number)) known_[number] = of(plan_.procedures[number]);
    return known_[number];
  }

  const Plan& plan_;
  std::map<std::size_t, std::optional<XorMove>> known_;
};

}  // namespace

std::uint64_t XorMove::source_of(std::uint64_t index) const {
  std::uint64_t source = origin;
  for (; index != 0; index &= index - 1) source ^= columns[std::countr_zero(index)];
  return source;
}

std::optional<XorMove> composed_move(const Plan& plan, const Procedure& procedure) {
  return MoveComposer(plan).of(procedure);
}

std::optional<XorMove> xor_move_of(const Plan& plan, const Procedure& procedure) {
  std::optional<XorMove> move = composed_move(plan, procedure);
  if (!move || std::ranges::all_of(move->columns, std::has_single_bit<std::uint64_t>)) return std::nullopt;
  for (int bit = 0; bit < std::min(XorMove::kLaneBits, procedure.level); ++bit) {
    if (move->columns[bit] >> bit > 1) return std::nullopt;
  }
  return move;
}

}  // namespace tiezip
