#include "exec/native/pass_steps.hpp"

#include <bit>

namespace tiezip::native {
namespace {

class Stepper {
 public:
  explicit Stepper(const Pass& pass) : pass_(pass), lanes_(pass.lanes_in), registers_(pass.registers) {}

  std::vector<PassStep> steps() {
    for (std::span<const Action> rest = pass_.actions; !rest.empty(); rest = rest.subspan(1)) {
      const std::optional<int> across = rest[0].across;
      if (across && has(lanes_, *across)) trade(*across, least_needed_register(rest));
      steps_.push_back({across ? std::size_t{1} << place_of(registers_, *across) : 0, rest.data(),
                        lane_swaps(rest[0]), lanes_, registers_});
    }
    restore_lanes();
    return steps_;
  }

 private:
  int lane_count() const { return 1 << lanes_.size(); }

  std::array<std::vector<int>, 2> lane_swaps(const Action& action) const {
    std::array<std::vector<int>, 2> sources;
    if (std::ranges::none_of(lanes_, [&](int dimension) { return has(action.swaps, dimension); }))
      return sources;
    for (int lane = 0; lane < lane_count(); ++lane) {
      const int side = swaps_at(action, lanes_, lane) ? 1 : 0;
      sources[side].push_back(lane);
      sources[1 - side].push_back(lane + lane_count());
    }
    return sources;
  }

  // The register dimension that is exchanged across last. Of equals, one that belongs in the lanes.
  int least_needed_register(std::span<const Action> rest) const {
    return std::ranges::max(registers_, {}, [&](int dimension) {
      const auto use = std::ranges::find(rest, std::optional(dimension), &Action::across);
      return std::pair(use - rest.begin(), has(pass_.lanes_out, dimension));
    });
  }

  void trade(int leaving, int entering) {
    Dimensions lanes = lanes_;
    lanes[place_of(lanes, leaving)] = entering;
    rearrange(place_of(registers_, entering), lanes);
  }

  void restore_lanes() {
    const Dimensions& wanted = pass_.lanes_out;
    for (Dimensions missing = without(wanted, lanes_); missing.size() > 1; missing.pop_back()) {
      const int in_its_place = lanes_[place_of(wanted, missing.back())];
      trade(has(wanted, in_its_place) ? without(lanes_, wanted)[0] : in_its_place, missing.back());
    }
    if (lanes_ == wanted) return;
    const Dimensions missing = without(wanted, lanes_);
    rearrange(missing.empty() ? 0 : place_of(registers_, missing[0]), wanted);
  }

  // The one shuffle: new lanes, drawn from the old ones and one register dimension, whose place the rest
  // takes.
  void rearrange(int register_bit, const Dimensions& lanes) {
    Dimensions before = lanes_;
    before.push_back(registers_[register_bit]);
    Dimensions after = lanes;
    after.push_back(without(before, lanes)[0]);
    lanes_ = lanes;
    registers_[register_bit] = after.back();
    PassStep step{.register_bit = std::size_t{1} << register_bit, .lanes = lanes_, .registers = registers_};
    for (int index = 0; index < 2 * lane_count(); ++index) {
      int source = 0;
      for (std::size_t bit = 0; bit < after.size(); ++bit)
        source |= (index >> bit & 1) << place_of(before, after[bit]);
      step.sources[index / lane_count()].push_back(source);
    }
    steps_.push_back(std::move(step));
  }

  const Pass& pass_;
  Dimensions lanes_;
  Dimensions registers_;
  std::vector<PassStep> steps_;
};

}  // namespace

std::vector<PassStep> steps_of(const Pass& pass) { return Stepper(pass).steps(); }

bool swaps_at(const Action& action, const Dimensions& dimensions, std::size_t setting) {
  bool swaps = false;
  for (std::size_t bit = 0; bit < dimensions.size(); ++bit)
    swaps ^= (setting >> bit & 1) != 0 && has(action.swaps, dimensions[bit]);
  return swaps;
}

std::vector<Phase> phases_of(std::span<const PassStep> steps, const Pass& pass, const Target& target) {
  const int bits = static_cast<int>(pass.registers.size());
  const int fitting = fitting_register_bits(pass.actions, pass.row_in, target);
  const int most = bits <= fitting ? bits : std::min(fitting, (bits + 1) / 2);
  std::vector<Phase> phases = {{steps.first(0)}};
  for (const PassStep& step : steps) {
    if (std::popcount(phases.back().register_bits | step.register_bit) > most)
      phases.push_back({steps.subspan(&step - steps.data(), 0)});
    Phase& phase = phases.back();
    phase = {{phase.steps.data(), phase.steps.size() + 1}, phase.register_bits | step.register_bit};
  }
  // A pass may work in place, so it loads all before it stores any.
  if (phases.size() == 1) phases[0].register_bits = (std::size_t{1} << bits) - 1;
  return phases;
}

}  // namespace tiezip::native
