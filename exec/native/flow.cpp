#include "exec/native/flow.hpp"

#include <bit>

#include "exec/plan/formula.hpp"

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

// Past the end of a list it would compute on atoms that do not belong together, and might overflow.
bool is_checked(const Formula& formula) {
  return std::ranges::any_of(formula.code, [](const Instruction& instruction) {
    return instruction.form == Instruction::Form::Apply && instruction.type == Base::Int;
  });
}

Flow::Column in_memory(Type atom, const Location& location) {
  const Index& index = location.index;
  return {atom,
          static_cast<int>(index.bits.size()),
          location,
          index.dimensions(),
          0,
          is_linear(index),
          is_linear(index)};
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

Flow::Id Flow::add(Column column, Source source) {
  columns_.push_back(std::move(column));
  sources_.push_back(std::move(source));
  return columns_.size() - 1;
}

Flow::Column Flow::combined(const Ids& reads, int level) const {
  Column column{.level = level};
  for (const Id id : reads) {
    const Column& read = columns_[id];
    column.varying |= read.varying;
    column.joined |= read.joined;
    column.is_linear = column.is_linear && read.is_linear;
    column.slides = column.slides && read.slides;
    column.halvings = std::max(column.halvings, read.halvings);
    column.order = std::max(column.order, read.order);
  }
  return column;
}

Location Flow::placement(Id id) const {
  if (const std::optional<Location>& location = columns_[id].location) return *location;
  if (const auto* viewed = std::get_if<Viewed>(&sources_[id]))
    return placement(viewed->read).at(viewed->index);
  return {-1 - static_cast<int>(id), 0, Index::natural(columns_[id].level)};
}

bool Flow::go_together(const Ids& ids) const {
  const Column all = combined(ids, 0);
  const auto is_opposed = [&](Id id) {
    return columns_[id].order != Order::Any && columns_[id].order != all.order;
  };
  return all.is_linear && all.joined == 0 && std::ranges::none_of(ids, is_opposed);
}

Flow::Id Flow::stored(Type atom, const Location& location) {
  return add(in_memory(atom, location), location);
}

Flow::Id Flow::view(Id read, const Index& index) {
  Column column = columns_[read];
  if (column.location) return stored(column.atom, column.location->at(index));
  column.halvings += column.level - std::popcount(index.used());
  column.level = static_cast<int>(index.bits.size());
  column.varying = leading_to(index, column.varying);
  column.joined = leading_to(index, column.joined);
  column.is_linear = column.is_linear && is_linear(index);
  column.slides = column.slides && is_linear(index);
  return add(column, Viewed{read, index});
}

Flow::Id Flow::join(int dimension, Id low, Id high) {
  Column column = combined({low, high}, columns_[low].level + 1);
  column.atom = columns_[low].atom;
  const Mask bit = Mask{1} << dimension;
  if (low == high) return view(low, Index::packed(column.level, ~bit));
  if (const std::optional<Location> whole = adjoined(dimension, placement(low), placement(high)))
    return whole->array >= 0 ? stored(column.atom, *whole) : view(-1 - whole->array, whole->index);
  column.varying = with_gap(column.varying, dimension) | bit;
  column.joined = with_gap(column.joined, dimension) | bit;
  column.slides = column.slides && dimension == 0;
  return add(column, Joined{dimension, low, high});
}

Flow::Ids Flow::map(const Formula& formula, const Ids& reads, const Index& position) {
  Column column = combined(reads, static_cast<int>(position.bits.size()));
  if (reads_position(formula)) column.varying |= position.dimensions();
  column.slides = column.slides && !reads_position(formula) && !is_checked(formula);
  Ids outputs;
  for (const std::size_t output : formula.outputs) {
    column.atom = formula.code[output].type;
    outputs.push_back(add(column, Mapped{&formula, reads, position, outputs.size()}));
  }
  return outputs;
}

Flow::Id Flow::shift(Id read, Id fill, Along along) {
  Column column = combined({read}, columns_[read].level);
  column.atom = columns_[read].atom;
  column.varying = Index::natural(column.level).used();
  return add(column, Shifted{read, fill, along});
}

Flow::Ids Flow::scan(const Scan& scan, const Ids& reads, const Ids& seeds, Along along) {
  Column column = combined(reads, columns_[reads[0]].level);
  column.varying = Index::natural(column.level).used();
  column.slides = false;
  column.order = along.is_backward ? Order::Backward : Order::Forward;
  Ids outputs;
  while (outputs.size() < (scan.is_tree ? 1 : 2) * reads.size()) {
    column.atom = columns_[reads[outputs.size() % reads.size()]].atom;
    outputs.push_back(add(column, Scanned{&scan, reads, seeds, along, outputs.size()}));
  }
  return outputs;
}

Mask Flow::Store::dimensions() const {
  return is_total ? Index::natural(static_cast<int>(to.index.bits.size())).used() : to.index.dimensions();
}

Loop Flow::store(std::span<const Store> stores) {
  Loop loop = loop_for(stores);
  for (const Store& store : stores) {
    if (store.is_total) continue;
    Column& column = columns_[store.column];
    // A shift may count on that, which the new place need not be.
    if (column.location && column.slides) sources_[store.column] = *column.location;
    column = in_memory(column.atom, store.to);
  }
  return loop;
}

}  // namespace tiezip::native
