#include "exec/native/lawful.hpp"

#include "exec/native/follow.hpp"
#include "exec/native/xor_move_text.hpp"

namespace tiezip::native {
namespace {

// What comes into a shifted list is worked out by the loop itself, if it takes no more than this.
constexpr long kFillTime = 4;

}  // namespace

LawfulCalls::Ids LawfulCalls::write(const Law& law, const Ids& reads, const std::vector<Result>& results) {
  const auto* running = std::get_if<Scan>(&law.form);
  return running ? scan(law, *running, reads, results) : shift(law, std::get<Shift>(law.form), reads);
}

LawfulCalls::Ids LawfulCalls::write(XorMove move, const Ids& reads, const std::vector<Result>& results) {
  for (int bit = 0; bit < row_bits_; ++bit) move.columns.push_back(Mask{1} << move.columns.size());
  Ids ids;
  for (const Flow::Id read : in_natural_order(reads)) {
    const auto& [slot, is_used, home] = results[ids.size()];
    const Location to =
        home && is_natural(*home) ? *home : frame_.allocate(slot.atom, slot.level + row_bits_);
    if (is_used) frame_.run(write_xor_move(program_, move, slot.atom, flow_[read].location.value(), to));
    ids.push_back(flow_.stored(slot.atom, to));
  }
  return ids;
}

LawfulCalls::Ids LawfulCalls::in_natural_order(Ids columns) {
  for (Flow::Id& column : columns) column = frame_.in_memory(column, true);
  frame_.flush();
  return columns;
}

LawfulCalls::Ids LawfulCalls::scan(const Law& law, const Scan& scan, const Ids& reads,
                                   const std::vector<Result>& results) {
  const int level = law.level + row_bits_;
  const Flow::Order opposite = law.is_backward ? Flow::Order::Forward : Flow::Order::Backward;
  Ids lists = items_at(reads, law.lists);
  const auto is_opposed = [&](Flow::Id id) { return flow_[id].order == opposite; };
  if (!flow_.go_together(lists) || std::ranges::any_of(lists, is_opposed)) lists = in_natural_order(lists);
  Ids seeds;
  if (scan.seed)
    seeds =
        frame_.stored_apart(flow_.map(*scan.seed, items_at(reads, law.scalars), Index::natural(row_bits_)));
  const Ids states =
      flow_.scan(scan, flow_.map(scan.lift, lists, position_in(scan.lift, law.level, {0, row_bits_})), seeds,
                 {law.level, law.is_backward});
  Ids ids;
  for (const auto& [form, atom] : scan.outputs) {
    const auto& [slot, is_used, home] = results[ids.size()];
    ids.push_back(states[form == Scan::Output::Form::Exclusive ? states.size() / 2 + atom : atom]);
    if (form != Scan::Output::Form::Total || !is_used) continue;
    const Location total = frame_.allocate(slot.atom, row_bits_);
    const auto by_list = [&](int bits) {
      return total.at(Index::packed(bits, ~Mask{0} << (bits - row_bits_)));
    };
    frame_.request_total(ids.back(), by_list(level));
    ids.back() = flow_.stored(slot.atom, by_list(slot.level + row_bits_));
  }
  return ids;
}

LawfulCalls::Ids LawfulCalls::shift(const Law& law, const Shift& shift, const Ids& reads) {
  Ids lists = frame_.lightened(items_at(reads, law.lists));
  if (std::ranges::any_of(lists, [&](Flow::Id id) { return !flow_[id].slides; }))
    lists = in_natural_order(lists);
  Ids ends = items_at(reads, law.scalars);
  const Index end{{}, law.is_backward ? 0 : Index::natural(law.level).used()};
  for (const Flow::Id list : lists)
    ends.push_back(flow_.view(list, over_batch(end, law.level, {0, row_bits_})));
  Ids fills = flow_.map(shift.fill, ends, Index::natural(row_bits_));
  if (time_of(frame_.loop_for(fills)) > kFillTime * std::ssize(fills)) fills = frame_.stored_apart(fills);
  Ids ids;
  for (const Flow::Id list : items_at(lists, shift.sources))
    ids.push_back(flow_.shift(list, fills[ids.size()], {law.level, law.is_backward}));
  return ids;
}

}  // namespace tiezip::native
