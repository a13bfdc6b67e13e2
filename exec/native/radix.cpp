#include "exec/native/radix.hpp"

#include "exec/native/butterfly.hpp"

namespace tiezip::native {
namespace {

class RadixMaker {
 public:
  RadixMaker(std::span<const PassStep> steps, Type type)
      : registers_(steps[0].registers),
        ones_(std::size_t{1} << registers_.size(), {Factor::root(type, 0)}),
        radix_{steps, ones_, {}, ones_} {}

  // The constant of each vector's `after` is what it is owed so far.
  void add(const PassStep& step, const Butterfly& butterfly) {
    const Index position = position_of(*step.action);
    const std::size_t flip = has(step.action->flips, *step.action->across) ? step.register_bit : 0;
    std::vector<Factor>& ratios = radix_.ratios.emplace_back(ones_.size(), ones_[0].constant);
    for (std::size_t low = 0; low < ones_.size(); ++low) {
      if ((low & step.register_bit) != flip) continue;
      const std::size_t high = low ^ step.register_bit;
      const auto known = [&](const Factor& factor) {
        return Factor{factor.type, factor.coefficient,
                      factor.turn * (position.origin + position.offset(registers_, low))};
      };
      const Factor owed = radix_.after[low].constant;
      ratios[low] = known(butterfly.before) * radix_.after[high].constant * owed.inverse();
      radix_.after[low].constant = owed * butterfly.low;
      radix_.after[high].constant = owed * known(butterfly.high);
      for (const int dimension : without(without(step.action->position, registers_), {kNoDimension})) {
        radix_.before[high].turn_by(dimension, butterfly.before.turn * position.stride(dimension));
        radix_.after[high].turn_by(dimension, butterfly.high.turn * position.stride(dimension));
      }
    }
  }

  const Radix& radix() const { return radix_; }

 private:
  const Dimensions& registers_;
  std::vector<Twiddle> ones_;
  Radix radix_;
};

// Fused butterflies that multiply first are as few operations as a larger radix, but leave the adders idle. A
// modular quarter turn is not free, so residues gain only by the constants that are put off.
bool gains(const Butterfly& butterfly, const Target& target) {
  const Type type = butterfly.low.type;
  if (butterfly.low.coefficient != number(type, Rational(1))) return true;
  return type.is_in(kComplexFloats) && (butterfly.high.turn != 0 || target.has_separate_adders);
}

}  // namespace

std::vector<Radix> radices_of(std::span<const PassStep> steps, const Target& target) {
  std::vector<Radix> radices;
  while (!steps.empty()) {
    std::vector<Butterfly> run;
    std::size_t crossed = 0;
    for (const PassStep& step : steps) {
      if (!step.action || step.register_bit == 0 || step.action->swaps != 0 ||
          (crossed & step.register_bit) != 0)
        break;
      const std::optional<Butterfly> butterfly = butterfly_of(*step.action->formula);
      if (!butterfly || !decide(gains(*butterfly, target), target.choices.radix)) break;
      run.push_back(*butterfly);
      crossed |= step.register_bit;
    }
    if (run.size() > 1) {
      RadixMaker maker(steps.first(run.size()), run[0].low.type);
      for (std::size_t i = 0; i < run.size(); ++i) maker.add(steps[i], run[i]);
      radices.push_back(maker.radix());
    }
    steps = steps.subspan(std::max<std::size_t>(run.size(), 1));
  }
  return radices;
}

}  // namespace tiezip::native
