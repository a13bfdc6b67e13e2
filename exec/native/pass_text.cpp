#include "exec/native/pass_text.hpp"

#include <numeric>

#include <fmt/format.h>

#include "exec/native/loose.hpp"
#include "exec/native/pass_steps.hpp"
#include "exec/native/position_text.hpp"
#include "exec/native/radix.hpp"

namespace tiezip::native {
namespace {

long signed_stride(const Place& place, int dimension) {
  const long stride = place.strides[dimension];
  return (place.flips & stride) != 0 ? -stride : stride;
}

class PassWriter {
 public:
  PassWriter(Program& program, const PlacedPass& placed)
      : program_(program),
        placed_(placed),
        text_(program.lane_bits()),
        steps_(steps_of(placed.pass)),
        radices_(radices_of(steps_, program.target())),
        loops_(placed.loop),
        vectors_(std::size_t{1} << placed.pass.registers.size()) {
    loops_.insert(loops_.end(), placed.block.begin(), placed.block.end());
  }

  NodeId write() {
    const std::vector<Phase> phases = phases_of(steps_, placed_.pass, program_.target());
    for (const Phase& phase : phases) {
      for (std::size_t setting = 0; setting < vectors_.size(); ++setting) {
        if ((setting & phase.register_bits) != 0) continue;
        std::vector<std::size_t> group;
        for (std::size_t vector = 0; vector < vectors_.size(); ++vector) {
          if ((vector & ~phase.register_bits) == setting) group.push_back(vector);
        }
        if (&phase == &phases.front()) load(group);
        for (const PassStep& step : phase.steps) perform(step, group);
        if (&phase == &phases.back()) store(group);
      }
    }
    if (placed_.streams) text_.end_with("finish_streaming()");
    return program_.pass(text_.finish(static_cast<int>(placed_.loop.size())));
  }

 private:
  std::vector<long> loop_strides(const Place& place) const {
    return strides_over(loops_, [&](int dimension) { return signed_stride(place, dimension); });
  }

  std::string address(const Place& place, const Row& row, std::size_t atom, std::size_t vector, bool writes) {
    const Dimensions& registers =
        writes && !steps_.empty() ? steps_.back().registers : placed_.pass.registers;
    const long elements = std::accumulate(place.strides.begin(), place.strides.end(), long{text_.lanes()});
    const int array = program_.array(place.buffer, row, atom, elements);
    const std::string pointer = text_.pointer(row[atom], array, holds_list(place.buffer));
    Footprint footprint{
        array, writes, static_cast<long>(place.flips), loop_strides(place), {{text_.lanes(), 1}}};
    for (const int dimension : registers) footprint.inner.push_back({2, signed_stride(place, dimension)});
    text_.touch(footprint);
    long offset = footprint.origin;
    for (std::size_t bit = 0; bit < registers.size(); ++bit)
      offset += (vector >> bit & 1) * signed_stride(place, registers[bit]);
    std::string& name = offsets_[{place.buffer, offset}];
    if (name.empty()) name = offset == 0 ? std::to_string(offset) : text_.number(offset);
    const Name base = text_.value(fmt::format("anchor({} + {})", pointer, text_.cursor(loop_strides(place))));
    return fmt::format("{} + {}", base, name);
  }

  std::string_view suffix(const Place& place, Type atom) const {
    if (!atom.is_in(kComplexFloats)) return "";
    return place.is_split ? "_split" : placed_.pass.splits_locally ? "_locally" : "";
  }

  void prefetch(const std::string& address, const Place& place, bool writes) {
    text_.statement(
        fmt::format("prefetch<{}>({} + {})", writes, address, text_.cursor_leap(loop_strides(place))));
  }

  void load(const std::vector<std::size_t>& group) {
    const Row& row = placed_.pass.row_in;
    for (const std::size_t vector : group) {
      for (std::size_t atom = 0; atom < row.size(); ++atom) {
        const std::string from = address(placed_.from, row, atom, vector, false);
        const Name loaded =
            text_.call(row[atom], fmt::format("load{}", suffix(placed_.from, row[atom])), {from});
        vectors_[vector].push_back(
            text_.bounded(loaded, placed_.from.is_split && may_be_loose(row[atom]) ? kLoosest : 1));
        if (placed_.prefetches_sources) prefetch(from, placed_.from, false);
      }
    }
  }

  void store(const std::vector<std::size_t>& group) {
    const Row& row = placed_.pass.row_out;
    std::vector<int> sources(text_.lanes());
    for (int lane = 0; lane < text_.lanes(); ++lane) sources[lane] = lane ^ placed_.pass.lane_flips;
    for (const std::size_t vector : group) {
      for (std::size_t atom = 0; atom < row.size(); ++atom) {
        const Name value =
            reduced(text_, row[atom], vectors_[vector][atom], placed_.to.is_split ? kLoosest : 1);
        const std::string to = address(placed_.to, row, atom, vector, true);
        text_.statement(fmt::format("{}::store{}<{}>({}, {})", class_of(row[atom]),
                                    suffix(placed_.to, row[atom]), placed_.streams, to,
                                    text_.shuffle(value, value, sources)));
        if (placed_.prefetches_results) prefetch(to, placed_.to, true);
      }
    }
  }

  void perform(const PassStep& step, const std::vector<std::size_t>& group) {
    for (const std::size_t low : group) {
      const std::size_t high = low | step.register_bit;
      if (step.register_bit == 0) {
        vectors_[low] = apply(step, vectors_[low], low);
      } else if (low != high) {
        if (step.action) exchange(step, low, high);
        if (!step.sources[0].empty()) shuffle(step.sources, low, high);
      }
    }
  }

  void shuffle(const std::array<std::vector<int>, 2>& sources, std::size_t low, std::size_t high) {
    for (std::size_t atom = 0; atom < vectors_[low].size(); ++atom) {
      const Name a = vectors_[low][atom];
      const Name b = vectors_[high][atom];
      vectors_[low][atom] = text_.shuffle(a, b, sources[0]);
      vectors_[high][atom] = text_.shuffle(a, b, sources[1]);
    }
  }

  void exchange(const PassStep& step, std::size_t low, std::size_t high) {
    if (has(step.action->flips, *step.action->across)) std::swap(low, high);
    for (const Radix& radix : radices_) {
      if (&step >= &radix.steps.front() && &step <= &radix.steps.back())
        return exchange_within(radix, step, low, high);
    }
    std::vector<Name> inputs = vectors_[low];
    inputs.insert(inputs.end(), vectors_[high].begin(), vectors_[high].end());
    const std::vector<Name> outputs = apply(step, inputs, low);
    if (swaps_at(*step.action, step.registers, low)) std::swap(low, high);
    vectors_[low].assign(outputs.begin(), outputs.begin() + std::ssize(outputs) / 2);
    vectors_[high].assign(outputs.begin() + std::ssize(outputs) / 2, outputs.end());
  }

  void exchange_within(const Radix& radix, const PassStep& step, std::size_t low, std::size_t high) {
    const auto multiply = [&](const std::vector<Twiddle>& twiddles) {
      for (const std::size_t vector : {low, high}) {
        vectors_[vector][0] = write_twiddled(program_, text_, vectors_[vector][0], twiddles,
                                             {step.lanes, step.registers, loops_, vector}, liberties(step));
      }
    };
    if (&step == &radix.steps.front()) multiply(radix.before);
    const auto [sum, difference] =
        write_butterfly(text_, vectors_[low][0], vectors_[high][0],
                        radix.ratios[&step - radix.steps.data()][low], liberties(step));
    vectors_[low] = {sum};
    vectors_[high] = {difference};
    if (&step == &radix.steps.back()) multiply(radix.after);
  }

  std::vector<Name> apply(const PassStep& step, const std::vector<Name>& inputs, std::size_t vector) {
    return write_formula_at(program_, text_, *step.action->formula, inputs, position_of(*step.action),
                            {step.lanes, step.registers, loops_, vector}, liberties(step));
  }

  Liberties liberties(const PassStep& step) const {
    const bool fuses = step.action->across && decide(true, program_.target().choices.fuses);
    const bool multiplies =
        std::ranges::count(step.action->formula->code, Op::Multiply, &Instruction::op) > 0;
    return {
        .leaves_residues_loose = true, .subtracts_aside = fuses && !multiplies, .fuses_butterflies = fuses};
  }

  Program& program_;
  const PlacedPass& placed_;
  KernelText text_;
  std::vector<PassStep> steps_;
  std::vector<Radix> radices_;
  Dimensions loops_;
  std::vector<std::vector<Name>> vectors_;  // the atoms at each setting of the register dimensions
  std::map<std::pair<Buffer, long>, std::string> offsets_;
};

}  // namespace

NodeId write_pass(Program& program, const PlacedPass& placed) { return PassWriter(program, placed).write(); }

}  // namespace tiezip::native
