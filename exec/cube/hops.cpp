#include "exec/cube/hops.hpp"

#include <array>
#include <limits>
#include <optional>

namespace tiezip::cube {
namespace {

constexpr int kNone = -1;

// A hop that thins the elements out goes before one that piles them up. So a cycle of bits is followed
// round once it is opened, and of the two elements that a node then holds exactly one must leave: the
// method of Nassimi and Sahni (1982).
enum class Urgency { Unfolds, Keeps, Opens, Folds, Copies };

// A dimension, with the index bit that it follows now and the one that it should follow.
struct Correction {
  Label across;
  int old_bit;
  int new_bit;
  Urgency urgency = Urgency::Keeps;
};

// For each dimension, the first index bit that it follows.
using BitsAlong = std::array<int, std::numeric_limits<Label>::digits>;

BitsAlong bits_along(const Affine& placement) {
  BitsAlong bits;
  bits.fill(kNone);
  for (int bit = placement.level(); bit-- > 0;) {
    for (Label rest = placement.steps[bit]; rest != 0; rest &= rest - 1) bits[std::countr_zero(rest)] = bit;
  }
  return bits;
}

Correction ranked(Correction next, const Affine& from, const Affine& to, Label repeats) {
  if (next.new_bit != kNone && from.steps[next.new_bit] == 0) {
    next.urgency = (repeats >> next.new_bit & 1) != 0 ? Urgency::Copies : Urgency::Unfolds;
  } else if (next.old_bit != kNone && next.old_bit != next.new_bit &&
             from.steps[next.old_bit] == next.across) {
    next.urgency = to.steps[next.old_bit] != 0 ? Urgency::Opens : Urgency::Folds;
  }
  return next;
}

std::optional<Correction> most_urgent(const Affine& from, const Affine& to, const BitsAlong& new_bits,
                                      Label repeats) {
  Label wrong = from.origin ^ to.origin;
  for (int bit = 0; bit < from.level(); ++bit) wrong |= from.steps[bit] ^ to.steps[bit];
  const BitsAlong old_bits = bits_along(from);
  std::optional<Correction> best;
  for (; wrong != 0; wrong &= wrong - 1) {
    const int dimension = std::countr_zero(wrong);
    const Correction next =
        ranked({lowest_bit(wrong), old_bits[dimension], new_bits[dimension]}, from, to, repeats);
    if (!best || next.urgency < best->urgency) best = next;
  }
  return best;
}

Hop hop(const Affine& from, const Affine& to, Label repeats, const Correction& next) {
  const Label flip = (from.origin ^ to.origin) & next.across;
  Hop hop{.across = next.across, .after = from};
  hop.after.origin ^= flip;
  if (next.old_bit != kNone) hop.after.steps[next.old_bit] ^= next.across;
  if (next.new_bit != kNone) hop.after.steps[next.new_bit] ^= next.across;

  // An element crosses if its old bit, its new bit and the flip have an odd sum. That settles one bit.
  Affine movers = from;
  int settled = kNone;
  if (next.old_bit != next.new_bit) {
    settled = next.new_bit != kNone ? next.new_bit : next.old_bit;
    if (flip == 0) movers.origin ^= from.steps[settled];
    if (next.old_bit != kNone && next.old_bit != settled) movers.steps[next.old_bit] ^= from.steps[settled];
  }
  hop.senders.origin = movers.origin;
  hop.senders.steps.reserve(movers.steps.size());
  for (int bit = 0; bit < movers.level(); ++bit) {
    if (bit == settled) continue;
    if (movers.steps[bit] != 0) {
      hop.senders.steps.push_back(movers.steps[bit]);
    } else if ((repeats >> bit & 1) == 0) {
      hop.rounds *= 2;
    }
  }
  return hop;
}

}  // namespace

std::vector<Hop> hops_between(Affine from, const Affine& to, Label repeats) {
  std::vector<Hop> hops;
  if (from == to) return hops;
  const BitsAlong new_bits = bits_along(to);
  while (const std::optional<Correction> next = most_urgent(from, to, new_bits, repeats))
    from = hops.emplace_back(hop(from, to, repeats, *next)).after;
  return hops;
}

Affine destinations(const PermuteStep& step) {
  Affine moved{step.flips, std::vector<Label>(step.source_bits.size())};
  for (int bit = 0; bit < moved.level(); ++bit) moved.steps[step.source_bits[bit]] = Label{1} << bit;
  return moved;
}

}  // namespace tiezip::cube
