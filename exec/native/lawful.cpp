#include "exec/native/lawful.hpp"

#include "exec/native/scan_text.hpp"
#include "exec/native/xor_move_text.hpp"
#include "exec/plan/formula.hpp"

namespace tiezip::native {
namespace {

using Output = Scan::Output;

// Threads share a scan in 2^kBlockBits blocks.
constexpr int kBlockBits = 6;
// The atoms on either side of a list that is shifted. They are a whole number of cache lines.
constexpr long kPadding = 64;

// The totals of the blocks, their scan, and the blocks again, each with what comes before it.
NodeId write_shared_scan(Program& program, Frame& frame, const ScanPass& whole, long bytes) {
  ScanPass totals = whole;
  totals.block_bits = kBlockBits;
  ScanPass blocks = totals;
  ScanPass middle = whole;
  middle.lift = nullptr;
  middle.level = kBlockBits;
  const auto is_total = [](const ScanPass::Store& store) { return store.output.form == Output::Form::Total; };
  std::erase_if(blocks.stores, is_total);
  std::erase_if(middle.stores, std::not_fn(is_total));
  totals.stores.clear();
  totals.carries.clear();
  middle.elements.clear();
  blocks.carries.clear();
  for (const Type type : output_types(*whole.combine)) {
    const std::size_t atom = middle.elements.size();
    middle.elements.push_back(frame.allocate(type, kBlockBits));
    blocks.carries.push_back(frame.allocate(type, kBlockBits));
    totals.stores.push_back({{Output::Form::Total, atom}, middle.elements.back()});
    middle.stores.push_back({{Output::Form::Exclusive, atom}, blocks.carries.back()});
  }
  std::vector<NodeId> nodes{program.repeat(kBlockBits, {write_scan_pass(program, totals)}, bytes)};
  nodes.push_back(write_scan_pass(program, middle));
  if (!blocks.stores.empty())
    nodes.push_back(program.repeat(kBlockBits, {write_scan_pass(program, blocks)}, bytes));
  return program.call({}, nodes, 0);
}

}  // namespace

LawfulCalls::Ids LawfulCalls::write(const Law& law, const Ids& reads, const std::vector<Result>& results) {
  frame_.flush();
  const auto* running = std::get_if<Scan>(&law.form);
  return running ? scan(law, *running, reads, results) : shift(law, std::get<Shift>(law.form), reads);
}

LawfulCalls::Ids LawfulCalls::write(XorMove move, const Ids& reads, const std::vector<Result>& results) {
  for (int bit = 0; bit < row_bits_; ++bit) move.columns.push_back(Mask{1} << move.columns.size());
  Ids ids;
  for (const Location& from : stored(reads)) {
    const Result& result = results[ids.size()];
    const Location to = place_for(result);
    if (result.is_used) frame_.run(write_xor_move(program_, move, result.slot.atom, from, to));
    ids.push_back(flow_.stored(result.slot.atom, to));
  }
  return ids;
}

std::vector<Location> LawfulCalls::stored(Ids columns) {
  for (Flow::Id& column : columns) column = frame_.in_memory(column, true);
  frame_.flush();
  std::vector<Location> locations;
  for (const Flow::Id column : columns) locations.push_back(flow_[column].location.value());
  return locations;
}

LawfulCalls::Ids LawfulCalls::scan(const Law& law, const Scan& scan, const Ids& reads,
                                   const std::vector<Result>& results) {
  ScanPass pass{&scan.lift, &scan.combine, law.is_backward, law.level + row_bits_, row_bits_};
  pass.elements = stored(items_at(reads, law.lists));
  pass.is_seeded = scan.seed.has_value();
  if (scan.seed)
    pass.carries = stored(flow_.map(*scan.seed, items_at(reads, law.scalars), Index::natural(row_bits_)));
  Ids ids(results.size(), reads[0]);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!results[i].is_used) continue;
    const auto [atom, level] = results[i].slot;
    const bool is_total = scan.outputs[i].form == Output::Form::Total;
    const Location to = is_total ? frame_.allocate(atom, row_bits_) : place_for(results[i]);
    pass.stores.push_back({scan.outputs[i], to});
    ids[i] = flow_.stored(atom, is_total ? to.at(Index::packed(level + row_bits_, ~Mask{0} << level)) : to);
  }
  const long bytes = element_bytes(scan.lift.inputs) << pass.level;
  const NodeId rows = program_.repeat(row_bits_, {write_scan_pass(program_, pass)}, bytes);
  // Shared, one list is read twice, which pays only once it outgrows a core's cache.
  const bool is_shared = row_bits_ == 0 && pass.level >= 2 * kBlockBits && program_.is_worth_sharing(bytes) &&
                         bytes >= program_.target().second_cache_bytes;
  frame_.run(is_shared ? program_.either(rows, write_shared_scan(program_, frame_, pass, bytes)) : rows);
  return ids;
}

Location LawfulCalls::place_for(const Result& result) {
  if (result.home && is_natural(*result.home)) return *result.home;
  return frame_.allocate(result.slot.atom, result.slot.level + row_bits_);
}

Location LawfulCalls::allocate_padded(const Slot& slot) {
  padded_.push_back(
      {frame_.allocate_atoms(slot.atom, (1L << slot.level) + 2 * kPadding), kPadding, kPadding});
  Location middle = frame_.within(padded_.back().whole, slot.atom, kPadding, slot.level);
  windows_[middle.array] = {padded_.size() - 1, kPadding};
  return middle;
}

LawfulCalls::Window LawfulCalls::window_with_room(Flow::Id list, bool is_backward) {
  const Flow::Column column = flow_[list];
  std::vector<int> arrays;
  if (column.location && column.location->index == Index::natural(column.location->array_level))
    arrays.push_back(column.location->array);
  if (copies_.contains(list)) arrays.push_back(copies_[list]);
  for (const int array : arrays) {
    if (!windows_.contains(array)) continue;
    const auto [number, start] = windows_[array];
    if (is_backward ? start == padded_[number].highest && start < 2 * kPadding
                    : start == padded_[number].lowest && start > 0)
      return windows_[array];
  }
  const Location copy = allocate_padded({column.atom, column.level});
  frame_.request(column.location ? flow_.view(list, Index::natural(column.level)) : list, copy);
  frame_.flush();
  return windows_[copies_[list] = copy.array];
}

LawfulCalls::Ids LawfulCalls::shift(const Law& law, const Shift& shift, const Ids& reads) {
  const Ids lists = items_at(reads, law.lists);
  Ids ids;
  std::vector<Location> gaps;
  for (const Flow::Id list : items_at(lists, shift.sources)) {
    auto [number, start] = window_with_room(list, law.is_backward);
    Padded& padded = padded_[number];
    start = law.is_backward ? ++padded.highest : --padded.lowest;
    const Type atom = flow_[list].atom;
    const Location location = frame_.within(padded.whole, atom, start, law.level);
    gaps.push_back(location.at({{}, law.is_backward ? location.index.used() : 0}));
    ids.push_back(flow_.stored(atom, location));
    windows_[location.array] = {number, start};
  }
  Ids ends = items_at(reads, law.scalars);
  for (const Flow::Id list : lists)
    ends.push_back(flow_.view(list, {{}, law.is_backward ? 0 : Index::natural(law.level).used()}));
  const Ids fills = flow_.map(shift.fill, ends, {});
  for (std::size_t i = 0; i < fills.size(); ++i) frame_.request(fills[i], gaps[i]);
  frame_.flush();
  return ids;
}

}  // namespace tiezip::native
