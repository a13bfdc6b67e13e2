#include "exec/native/loop_text.hpp"

#include <bit>

#include <fmt/core.h>

#include "exec/native/lanes.hpp"
#include "exec/native/passes.hpp"
#include "exec/native/position_text.hpp"

namespace tiezip::native {
namespace {

// A kernel is unrolled to this many instructions, if that lets it move whole vectors.
constexpr long kUnrolledSize = 160;
// Threads share a loop in 2^kBlockBits blocks.
constexpr int kBlockBits = 5;
constexpr long kLineBytes = 64;

long size_of(const Loop& loop) {
  long size = std::ssize(loop.loads) + std::ssize(loop.stores);
  for (const Loop::Step& step : loop.steps) size += instruction_count(*step.formula);
  return size;
}

class LoopWriter {
 public:
  LoopWriter(Program& program, const Loop& loop)
      : program_(program),
        loop_(loop),
        lane_bits_(loop.dimensions >= program.loop_lane_bits() ? program.loop_lane_bits() : 0),
        text_(lane_bits_),
        loops_(first_dimensions(loop.dimensions)) {
    std::ranges::sort(loops_, {},
                      [&](int dimension) { return loop.stores[0].location.index.bit(dimension); });
    lanes_.assign(loops_.begin(), loops_.begin() + lane_bits_);
    choose_registers();
    loops_ = without(without(loops_, lanes_), registers_);
    for (const Loop::Access* access : accesses()) {
      const Index& index = access->location.index;
      reaches_[access->location.array] |=
          index.origin | index.at({lanes_}).used() | index.at({registers_}).used();
    }
  }

  NodeId write() {
    lane_bits_ == 0 ? write_scalars() : write_vectors();
    for (const Loop::Access& access : loop_.loads) note_read(access.location);
    const long bytes = size_of(loop_) * atom_bytes(loop_.stores[0].atom) << loop_.dimensions;
    const int bits = static_cast<int>(loops_.size());
    const int block_bits = program_.is_worth_sharing(bytes / 2) ? std::min(bits, kBlockBits) : 0;
    return program_.repeat(block_bits, {program_.pass(text_.finish(bits - block_bits))}, bytes / 2);
  }

 private:
  // An aligned vector of memory that moves with the loop, or a single atom.
  struct Window {
    int array = 0;
    std::vector<long> strides;
    long offset = 0;
    friend auto operator<=>(const Window&, const Window&) = default;
  };
  struct Outgoing {
    Type atom;
    Lanes lanes;  // with no name where nothing is stored
  };

  std::vector<const Loop::Access*> accesses() const {
    std::vector<const Loop::Access*> all;
    for (const auto* list : {&loop_.stores, &loop_.loads}) {
      for (const Loop::Access& access : *list) all.push_back(&access);
    }
    return all;
  }

  Dimensions within_a_vector(const Index& index, Dimensions dimensions) const {
    std::erase_if(dimensions, [&](int dimension) {
      return index.bit(dimension) == Index::kNone || index.bit(dimension) >= lane_bits_;
    });
    return dimensions;
  }

  bool differs_by_lane(const Index& index) const { return index.at({lanes_}).used() != 0; }

  void choose_registers() {
    for (const Loop::Access* access : accesses()) {
      const Location& location = access->location;
      if (!differs_by_lane(location.index) || location.array_level < lane_bits_) continue;
      const Dimensions more = without(without(within_a_vector(location.index, loops_), lanes_), registers_);
      if (size_of(loop_) << (registers_.size() + more.size()) <= kUnrolledSize)
        registers_.insert(registers_.end(), more.begin(), more.end());
    }
  }

  bool takes_vectors(const Location& location) const {
    return lane_bits_ == 0 || (location.array_level >= lane_bits_ && differs_by_lane(location.index) &&
                               within_a_vector(location.index, loops_).empty());
  }

  // The window that holds a lane's atom, and the atom's place in it.
  std::pair<Window, int> window_of(const Location& location, std::size_t vector, int lane) const {
    const Index& index = location.index;
    const long offset =
        static_cast<long>(index.origin) + index.offset(registers_, vector) + index.offset(lanes_, lane);
    const int place = takes_vectors(location) ? static_cast<int>(offset % text_.lanes()) : 0;
    return {{location.array, index.strides(loops_), offset - place}, place};
  }

  // An offset stands in the text only if it does not depend on the level, so that all levels share the
  // kernel.
  std::string address(Type atom, const Window& window) {
    std::string& address = addresses_[window];
    if (!address.empty()) return address;
    const Mask reach = reaches_.at(window.array) | (text_.lanes() - 1);
    const bool is_compact = std::has_single_bit(reach + 1) && reach < 64UL * text_.lanes();
    address = text_.pointer(atom, window.array, false) + " + ";
    address += text_.cursor(window.strides) + " + ";
    return address += is_compact ? std::to_string(window.offset) : text_.number(window.offset);
  }

  void write_vectors() {
    const std::size_t vectors = std::size_t{1} << registers_.size();
    for (std::size_t vector = 0; vector < vectors; ++vector) {
      for (const Loop::Access& access : loop_.loads) loaded_.push_back(load(access, vector));
    }
    assemble_inputs(vectors);
    for (std::size_t vector = 0; vector < vectors; ++vector) compute(vector);
    store();
  }

  // Each atom is loaded when it is needed and stored when it is known, so that few registers are in use. A
  // place that is both read and written is read only for what is written there.
  void write_scalars() {
    std::vector<std::vector<Name>> results;
    const auto name_of = [&](const Loop::Operand& operand) {
      return operand.is_loaded ? load(loop_.loads[operand.number], 0)[0].vector
                               : results[operand.number][operand.output];
    };
    for (std::size_t store = 0; store < loop_.stores.size(); ++store) {
      const Loop::Operand& value = loop_.stored[store];
      while (!value.is_loaded && results.size() <= value.number)
        results.push_back(perform(loop_.steps[results.size()], 0, name_of));
      const auto& [atom, location] = loop_.stores[store];
      if (value.is_loaded && loop_.loads[value.number].location == location) continue;
      const Name name = name_of(value);
      store_vector(atom, window_of(location, 0, 0).first, name);
    }
  }

  template <class Naming>
  std::vector<Name> perform(const Loop::Step& step, std::size_t vector, Naming name_of) {
    std::vector<Name> inputs(step.inputs.size());
    std::ranges::transform(step.inputs, inputs.begin(), name_of);
    return write_formula_at(program_, text_, *step.formula, inputs, step.position,
                            {lanes_, registers_, loops_, vector});
  }

  // Whether so much is written to an array, which is not read here, that it had better go round the caches.
  bool is_far(Type atom, int array) const {
    const auto is_there = [&](const Loop::Access& access) { return access.location.array == array; };
    const long bytes = std::ranges::count_if(loop_.stores, is_there) * atom_bytes(atom) << loop_.dimensions;
    return atom_bytes(atom) * text_.lanes() >= kLineBytes && native::is_far(program_.target(), bytes) &&
           std::ranges::none_of(loop_.loads, is_there);
  }

  void store_vector(Type atom, const Window& window, const Name& name) {
    text_.touch({window.array, true, window.offset, window.strides, {{text_.lanes(), 1}}});
    const bool streams = is_far(atom, window.array);
    text_.statement(
        fmt::format("{}::store<{}>({}, {})", class_of(atom), streams, address(atom, window), name));
    if (streams) text_.end_with("finish_streaming()");
  }

  void note_read(const Location& location) {
    const Index& index = location.index;
    text_.touch({location.array, false, static_cast<long>(index.origin), index.strides(loops_),
                 binary_loops(index.strides(without(first_dimensions(loop_.dimensions), loops_)))});
  }

  Lanes load(const Loop::Access& access, std::size_t vector) {
    Lanes lanes;
    const bool is_whole = takes_vectors(access.location);
    for (int lane = 0; lane < text_.lanes(); ++lane) {
      const auto [window, place] = window_of(access.location, vector, lane);
      const Name name =
          text_.call(access.atom, is_whole ? "load" : "load_one", {address(access.atom, window)});
      if (is_whole) held_[window] = name;
      lanes.push_back({name, is_whole ? place : lane});
    }
    return lanes;
  }

  // What is only moved stays as lanes until it is stored, and so is shuffled once.
  void assemble_inputs(std::size_t vectors) {
    std::set<std::size_t> needed;
    for (const Loop::Step& step : loop_.steps) {
      for (const Loop::Operand& input : step.inputs) {
        for (std::size_t vector = 0; vector < vectors && input.is_loaded; ++vector)
          needed.insert(vector * loop_.loads.size() + input.number);
      }
    }
    std::vector<Lanes> wanted;
    wanted.reserve(needed.size());
    for (const std::size_t load : needed) wanted.push_back(loaded_[load]);
    const std::vector<Name> names = assemble(text_, wanted);
    for (const std::size_t load : needed) inputs_.emplace(load, names[inputs_.size()]);
  }

  void compute(std::size_t vector) {
    const std::size_t first_load = vector * loop_.loads.size();
    std::vector<std::vector<Name>> results;
    const auto name_of = [&](const Loop::Operand& input) {
      return input.is_loaded ? inputs_.at(first_load + input.number) : results[input.number][input.output];
    };
    for (const Loop::Step& step : loop_.steps) results.push_back(perform(step, vector, name_of));
    for (std::size_t store = 0; store < loop_.stores.size(); ++store) {
      const Loop::Operand& value = loop_.stored[store];
      const Lanes lanes = value.is_loaded ? loaded_[first_load + value.number]
                                          : lanes_of(text_, results[value.number][value.output]);
      for (int lane = 0; lane < text_.lanes(); ++lane) {
        const auto [window, place] = window_of(loop_.stores[store].location, vector, lane);
        Outgoing& outgoing = outgoing_[window];
        outgoing.atom = loop_.stores[store].atom;
        outgoing.lanes.resize(text_.lanes());
        outgoing.lanes[place] = lanes[lane];
      }
    }
  }

  void store() {
    std::erase_if(outgoing_, [&](const auto& entry) {
      return held_.contains(entry.first) && entry.second.lanes == lanes_of(text_, held_[entry.first]);
    });
    const auto is_full = [](const Lanes& lanes) {
      return std::ranges::none_of(lanes, [](const Lane& lane) { return lane.vector.empty(); });
    };
    std::vector<Lanes> full;
    for (const auto& [window, outgoing] : outgoing_) {
      if (is_full(outgoing.lanes)) full.push_back(outgoing.lanes);
    }
    const std::vector<Name> names = assemble(text_, full);
    auto name = names.begin();
    for (const auto& [window, outgoing] : outgoing_) {
      const std::string type = class_of(outgoing.atom);
      const std::string to = address(outgoing.atom, window);
      if (is_full(outgoing.lanes)) {
        store_vector(outgoing.atom, window, *name++);
        continue;
      }
      for (int place = 0; place < text_.lanes(); ++place) {
        const Lane& lane = outgoing.lanes[place];
        if (lane.vector.empty()) continue;
        text_.touch({window.array, true, window.offset + place, window.strides});

        text_.statement(
            fmt::format("store_lane<{}>({} + {}, {}, {})", type, to, place, lane.vector, lane.lane));
      }
    }
  }

  Program& program_;
  const Loop& loop_;
  int lane_bits_;
  KernelText text_;
  Dimensions loops_;
  Dimensions lanes_;
  Dimensions registers_;
  std::map<int, Mask> reaches_;  // for each array, the bits of the offsets in the loop's first turn
  std::map<Window, std::string> addresses_;
  std::map<Window, Name> held_;
  std::vector<Lanes> loaded_;           // each load, at each setting of the register dimensions in turn
  std::map<std::size_t, Name> inputs_;  // those of them that formulas take
  std::map<Window, Outgoing> outgoing_;
};

}  // namespace

NodeId write_loop(Program& program, const Loop& loop) { return LoopWriter(program, loop).write(); }

}  // namespace tiezip::native
