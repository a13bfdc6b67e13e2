#include "exec/native/flow.hpp"

#include <bit>
#include <map>

namespace tiezip::native {
namespace {

Mask with_gap(Mask mask, int bit) { return mask >> bit << (bit + 1) | (mask & ((Mask{1} << bit) - 1)); }

// The dimensions that `index` takes to one of `bits`.
Mask leading_to(const Index& index, Mask bits) {
  Mask dimensions = 0;
  for (int dimension = 0; dimension < std::ssize(index.bits); ++dimension) {
    if (index.bit(dimension) != Index::kNone && has(bits, index.bit(dimension)))
      dimensions |= Mask{1} << dimension;
  }
  return dimensions;
}

bool reads_position(const Formula& formula) {
  return std::ranges::any_of(formula.code, [](const Instruction& instruction) {
    return instruction.form == Instruction::Form::Position || instruction.form == Instruction::Form::Root;
  });
}

}  // namespace

std::optional<Location> adjoined(int dimension, const Location& low, const Location& high) {
  const Mask difference = low.index.origin ^ high.index.origin;
  if (low.array != high.array || low.index.bits != high.index.bits || std::popcount(difference) > 1 ||
      (difference & low.index.used()) != 0) {
    return std::nullopt;
  }
  Location whole = low;
  whole.index.bits.insert(whole.index.bits.begin() + dimension,
                          difference == 0 ? Index::kNone : std::countr_zero(difference));
  return whole;
}

class Flow::LoopBuilder {
 public:
  LoopBuilder(const Flow& flow, Loop& loop) : flow_(flow), loop_(loop) {}

  // The atom of a column at an index that moves with the loop.
  Loop::Operand pull(Id id, const Index& index) {
    const Column& column = flow_[id];
    const Source& source = flow_.sources_[id];
    if (column.location) return load(column.atom, column.location->at(index));
    if (const auto* viewed = std::get_if<Viewed>(&source)) return pull(viewed->read, viewed->index.at(index));
    if (const auto* joined = std::get_if<Joined>(&source))
      return pull(has(index.origin, joined->dimension) ? joined->high : joined->low,
                  closed(index, joined->dimension));
    const auto& mapped = std::get<Mapped>(source);
    const std::pair key(id - mapped.output, index);
    if (!steps_.contains(key)) {
      Loop::Step step{mapped.formula, {}, mapped.position.at(index)};
      for (const Id read : mapped.reads) step.inputs.push_back(pull(read, index));
      steps_[key] = loop_.steps.size();
      loop_.steps.push_back(std::move(step));
    }
    return {false, steps_[key], mapped.output};
  }

 private:
  // Takes out a bit that does not move.
  static Index closed(Index index, int gap) {
    for (int& bit : index.bits) bit -= bit > gap ? 1 : 0;
    index.origin = index.origin >> (gap + 1) << gap | (index.origin & ((Mask{1} << gap) - 1));
    return index;
  }

  Loop::Operand load(Type atom, const Location& location) {
    const auto [entry, is_new] = loads_.try_emplace(location, loop_.loads.size());
    if (is_new) loop_.loads.push_back({atom, location});
    return {true, entry->second};
  }

  const Flow& flow_;
  Loop& loop_;
  std::map<Location, std::size_t> loads_;
  std::map<std::pair<Id, Index>, std::size_t> steps_;
};

Flow::Id Flow::add(Column column, Source source) {
  columns_.push_back(std::move(column));
  sources_.push_back(std::move(source));
  return columns_.size() - 1;
}

Flow::Id Flow::stored(Type atom, const Location& location) {
  return add({atom, static_cast<int>(location.index.bits.size()), location, location.index.dimensions()}, {});
}

Flow::Id Flow::view(Id read, const Index& index) {
  const Column& column = columns_[read];
  if (column.location) return stored(column.atom, column.location->at(index));
  return add({column.atom, static_cast<int>(index.bits.size()), std::nullopt,
              leading_to(index, column.varying), leading_to(index, column.joined)},
             Viewed{read, index});
}

Flow::Id Flow::join(int dimension, Id low, Id high) {
  const Column& a = columns_[low];
  const Column& b = columns_[high];
  const Mask bit = Mask{1} << dimension;
  if (low == high) return view(low, Index::packed(a.level + 1, ~bit));
  if (a.location && b.location) {
    if (const std::optional<Location> whole = adjoined(dimension, *a.location, *b.location))
      return stored(a.atom, *whole);
  }
  return add({a.atom, a.level + 1, std::nullopt, with_gap(a.varying | b.varying, dimension) | bit,
              with_gap(a.joined | b.joined, dimension) | bit},
             Joined{dimension, low, high});
}

std::vector<Flow::Id> Flow::map(const Formula& formula, const std::vector<Id>& reads, const Index& position) {
  Column column{.level = static_cast<int>(position.bits.size()),
                .varying = reads_position(formula) ? position.dimensions() : 0};
  for (const Id read : reads) {
    column.varying |= columns_[read].varying;
    column.joined |= columns_[read].joined;
  }
  std::vector<Id> outputs;
  for (const std::size_t output : formula.outputs) {
    column.atom = formula.code[output].type;
    outputs.push_back(add(column, Mapped{&formula, reads, position, outputs.size()}));
  }
  return outputs;
}

Loop Flow::store(std::span<const Store> stores) {
  Loop loop{.dimensions = std::popcount(stores[0].looped())};
  LoopBuilder builder(*this, loop);
  for (const Store& store : stores) {
    Index index;
    for (int dimension = 0; dimension < columns_[store.column].level; ++dimension) {
      if (has(store.looped(), dimension)) index.bits.push_back(dimension);
    }
    const Mask unrolled = store.unrolled & store.to.index.dimensions();
    do {
      loop.stored.push_back(builder.pull(store.column, index));
      loop.stores.push_back({columns_[store.column].atom, store.to.at(index)});
      index.origin = (index.origin - unrolled) & unrolled;
    } while (index.origin != 0);
  }
  for (const Store& store : stores) {
    Column& column = columns_[store.column];
    column = {column.atom, column.level, store.to, store.to.index.dimensions()};
  }
  return loop;
}

}  // namespace tiezip::native
