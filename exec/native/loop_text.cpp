#include "exec/native/loop_text.hpp"

#include <numeric>

#include <fmt/core.h>

#include "exec/native/loop_memory.hpp"
#include "exec/native/position_text.hpp"
#include "exec/native/scan_text.hpp"

namespace tiezip::native {
namespace {

using Names = std::vector<Name>;

// Threads share a loop in 2^kBlockBits blocks.
constexpr int kBlockBits = 5;

class LoopWriter {
 public:
  LoopWriter(Program& program, const Loop& loop)
      : program_(program),
        loop_(loop),
        shape_(shape_of(program, loop)),
        text_(shape_.lane_bits()),
        memory_(program, loop, shape_, text_) {}

  NodeId write() {
    shape_.lanes.empty() ? write_scalars() : write_vectors();
    const Type atom = loop_.stores.empty() ? loop_.totals[0].to.atom : loop_.stores[0].atom;
    const long bytes = size_of(loop_) * atom_bytes(atom) << loop_.dimensions;
    const int bits = static_cast<int>(shape_.loops.size());
    int block_bits =
        program_.is_worth_sharing(bytes / 2) ? std::min(bits - (loop_.warms_up ? 1 : 0), kBlockBits) : 0;
    if (loop_.run_bits > 0) block_bits = loop_.dimensions - loop_.run_bits;
    const NodeId pass = program_.pass(text_.finish(
        bits - block_bits, loop_.warms_up ? KernelText::Counting::Early : KernelText::Counting::Plain));
    return program_.repeat(block_bits, {pass}, bytes / 2);
  }

 private:
  void write_vectors() {
    declare_states();
    for (std::size_t vector = 0; vector < shape_.vectors(); ++vector) {
      for (const Loop::Access& access : loop_.loads) loaded_.push_back(memory_.load(access, vector));
    }
    assemble_inputs();
    compute();
    for (std::size_t vector = 0; vector < shape_.vectors(); ++vector) put(vector);
    if (loop_.warms_up) text_.open(fmt::format("if ({} >= 0)", KernelText::kTurn));
    memory_.store_all();
    if (loop_.warms_up) text_.close();
    for (const auto& [state, to] : loop_.totals)
      memory_.store_last(to, running_.at(state.number)->total(state.output));
  }

  // Each atom is loaded when it is needed and stored when it is known, so that few registers are in use. A
  // place that is both read and written is read only for what is written there.
  void write_scalars() {
    std::vector<Names> results;
    const auto name_of = [&](const Loop::Operand& operand) {
      return operand.is_loaded ? memory_.load(loop_.loads[operand.number], 0)[0].vector
                               : results[operand.number][operand.output];
    };
    for (std::size_t store = 0; store < loop_.stores.size(); ++store) {
      const Loop::Operand& value = loop_.stored[store];
      while (!value.is_loaded && results.size() <= value.number) {
        const Loop::Step& step = loop_.steps[results.size()];
        Names inputs(step.inputs.size());
        std::ranges::transform(step.inputs, inputs.begin(), name_of);
        results.push_back(perform(step, 0, inputs));
      }
      const Loop::Access& to = loop_.stores[store];
      if (value.is_loaded && loop_.loads[value.number].location == to.location) continue;
      memory_.store_now(to, narrowed(to.atom, name_of(value)));
    }
  }

  void declare_states() {
    for (std::size_t step = 0; step < loop_.steps.size(); ++step) {
      if (const auto* delay = std::get_if<Loop::Delay>(&loop_.steps[step].form))
        text_.statement(fmt::format("{}::V last{}{{}}", class_of(delay->atom), step));
      const auto* running = std::get_if<Loop::Running>(&loop_.steps[step].form);
      if (!running) continue;
      const std::string prefix = fmt::format("scan{}", step);
      Names carries;
      for (const Loop::Access& access : running->carries)
        carries.push_back(running->is_tree ? memory_.start_of(access) : memory_.load(access, 0)[0].vector);
      const int turn_bits = loop_.run_bits - shape_.lane_bits() - static_cast<int>(shape_.registers.size());
      running_[step] = running->is_tree ? tree_total(text_, *running, prefix, turn_bits, carries)
                                        : regrouped_total(text_, *running, prefix, carries);
    }
    text_.start_loop();
  }

  // What is only moved stays as lanes until it is stored, and so is shuffled once.
  void assemble_inputs() {
    std::set<std::size_t> needed;
    for (const Loop::Step& step : loop_.steps) {
      for (const Loop::Operand& input : step.inputs) {
        for (std::size_t vector = 0; vector < shape_.vectors() && input.is_loaded; ++vector)
          needed.insert(vector * loop_.loads.size() + input.number);
      }
    }
    std::vector<Lanes> wanted;
    wanted.reserve(needed.size());
    for (const std::size_t load : needed) wanted.push_back(loaded_[load]);
    const Names names = assemble(text_, wanted);
    for (const std::size_t load : needed) inputs_.emplace(load, names[inputs_.size()]);
  }

  Name name_of(const Loop::Operand& operand, std::size_t vector) const {
    return operand.is_loaded ? inputs_.at(vector * loop_.loads.size() + operand.number)
                             : results_[vector][operand.number][operand.output];
  }

  Names inputs_of(std::size_t step, std::size_t vector) const {
    Names inputs;
    for (const Loop::Operand& input : loop_.steps[step].inputs) inputs.push_back(name_of(input, vector));
    return inputs;
  }

  // One vector after another, up to each running total, which takes them all at once.
  void compute() {
    results_.resize(shape_.vectors());
    const auto work_up_to = [&](std::size_t end) {
      for (std::size_t vector = 0; vector < shape_.vectors(); ++vector) {
        for (std::size_t step = results_[vector].size(); step < end; ++step)
          results_[vector].push_back(perform(loop_.steps[step], vector, inputs_of(step, vector)));
      }
    };
    for (const auto& [step, running] : running_) {
      work_up_to(step);
      std::vector<Names> vectors;
      while (vectors.size() < shape_.vectors()) vectors.push_back(inputs_of(step, vectors.size()));
      if (loop_.stores.empty() && step + 1 == loop_.steps.size()) return running->skip(vectors);
      vectors = running->advance(vectors);
      for (std::size_t vector = 0; vector < vectors.size(); ++vector)
        results_[vector].push_back(vectors[vector]);
    }
    work_up_to(loop_.steps.size());
  }

  void put(std::size_t vector) {
    for (std::size_t store = 0; store < loop_.stores.size(); ++store) {
      const Loop::Operand& value = loop_.stored[store];
      const Loop::Access& to = loop_.stores[store];
      memory_.put(to, vector,
                  value.is_loaded ? loaded_[vector * loop_.loads.size() + value.number]
                                  : lanes_of(text_, narrowed(to.atom, name_of(value, vector))));
    }
  }

  // Between steps a bool is a mask as wide as what was compared.
  Name narrowed(Type atom, const Name& name) {
    return atom == Base::Bool ? text_.call(atom, "narrow", {name}) : name;
  }

  Names perform(const Loop::Step& step, std::size_t vector, const Names& inputs) {
    if (const auto* patch = std::get_if<Loop::Patch>(&step.form)) return {patched(*patch, vector, inputs)};
    if (const auto* delay = std::get_if<Loop::Delay>(&step.form))
      return {delayed(*delay, fmt::format("last{}", &step - loop_.steps.data()),
                      narrowed(delay->atom, inputs[0]))};
    const auto& apply = std::get<Loop::Apply>(step.form);
    return write_formula_at(program_, text_, *apply.formula, inputs, apply.position,
                            {shape_.lanes, shape_.registers, shape_.loops, vector},
                            {.leaves_masks_wide = true});
  }

  Name delayed(const Loop::Delay& delay, const Name& last, const Name& now) {
    std::vector<int> sources(text_.lanes());
    std::iota(sources.begin(), sources.end(), text_.lanes() - delay.distance);
    Name name = text_.value(text_.shuffle(last, now, sources));
    text_.statement(last + " = " + now);
    return name;
  }

  // A place is 0 in a few lanes of one turn, or of one for each list, and only those turns pay for it.
  Name patched(const Loop::Patch& patch, std::size_t vector, Names inputs) {
    for (Name& input : inputs) input = narrowed(patch.atom, input);
    std::map<std::string, Lanes> turns;
    for (std::size_t k = 0; k < patch.places.size(); ++k) {
      const Index& place = patch.places[k];
      const auto turn = static_cast<long>(place.origin & place.at({shape_.loops}).used());
      for (int lane = 0; lane < text_.lanes(); ++lane) {
        if (static_cast<long>(place.origin) + place.offset(shape_.registers, vector) +
                place.offset(shape_.lanes, lane) !=
            turn)
          continue;
        turns.try_emplace(is_zero(place), lanes_of(text_, inputs[0])).first->second[lane].vector =
            inputs[k + 1];
      }
    }
    Name name = inputs[0];
    for (const auto& [condition, lanes] : turns)
      name = text_.value(
          fmt::format("__builtin_expect({}, 0) ? {} : {}", condition, assemble(text_, {lanes})[0], name));
    return name;
  }

  // Of the bits of `place` that move with the kernel's loop. The turn before the first counts as the last.
  const std::string& is_zero(const Index& place) {
    const Index moving = place.at({shape_.loops});
    Mask wanted = 0;
    for (int bit = 0; bit < std::ssize(shape_.loops); ++bit) wanted |= Mask{moving.stride(bit) < 0} << bit;
    std::string& condition = conditions_[{moving.dimensions(), wanted}];
    if (condition.empty()) {
      const int bits = static_cast<int>(shape_.loops.size());
      const std::string turn = text_.cursor(Index::natural(bits).strides(first_dimensions(bits)));
      const std::string mask = text_.number(static_cast<long>(moving.dimensions()));
      condition = fmt::format("({} & {}) == {}", turn, mask,
                              wanted == 0 ? "0" : text_.number(static_cast<long>(wanted)));
    }
    return condition;
  }

  Program& program_;
  const Loop& loop_;
  LoopShape shape_;
  KernelText text_;
  LoopMemory memory_;
  std::vector<Lanes> loaded_;                // each load, at each setting of the register dimensions in turn
  std::map<std::size_t, Name> inputs_;       // those of them that steps take
  std::vector<std::vector<Names>> results_;  // of each step, for each vector
  std::map<std::size_t, std::unique_ptr<RunningTotal>> running_;
  std::map<std::pair<Mask, Mask>, std::string> conditions_;
};

}  // namespace

NodeId write_loop(Program& program, const Loop& loop) { return LoopWriter(program, loop).write(); }

}  // namespace tiezip::native
