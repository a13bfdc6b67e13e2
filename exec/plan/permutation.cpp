#include "exec/plan/permutation.hpp"

#include <algorithm>

#include "exec/plan/editing.hpp"

namespace tiezip::permutation {
namespace {

std::uint64_t flip_of(const PermuteStep& step, std::size_t bit) { return step.flips >> bit & 1; }

void add_bit(PermuteStep& step, int source_bit, std::uint64_t flip) {
  step.flips |= flip << step.source_bits.size();
  step.source_bits.push_back(source_bit);
}

}  // namespace

PermuteStep identity(int level) { return {bits_in_order(level)}; }

PermuteStep reversal(int level) {
  PermuteStep step = identity(level);
  std::ranges::reverse(step.source_bits);
  return step;
}

bool is_identity(const PermuteStep& step) {
  return step.flips == 0 && std::ranges::is_sorted(step.source_bits);
}

PermuteStep then(const PermuteStep& first, const PermuteStep& second) {
  PermuteStep both;
  for (std::size_t bit = 0; bit < second.source_bits.size(); ++bit) {
    const int middle = second.source_bits[bit];
    add_bit(both, first.source_bits[middle], flip_of(first, middle) ^ flip_of(second, bit));
  }
  return both;
}

PermuteStep inverse(const PermuteStep& step) {
  PermuteStep back{step.source_bits};
  for (int bit = 0; bit < std::ssize(step.source_bits); ++bit) {
    back.source_bits[step.source_bits[bit]] = bit;
    back.flips |= flip_of(step, bit) << step.source_bits[bit];
  }
  return back;
}

PermuteStep narrowed(const PermuteStep& step, int bit) {
  PermuteStep rest;
  for (int other = 0; other < std::ssize(step.source_bits); ++other) {
    const int source = step.source_bits[other];
    if (other != bit)
      add_bit(rest, source > step.source_bits[bit] ? source - 1 : source, flip_of(step, other));
  }
  return rest;
}

PermuteStep widened(const PermuteStep& rest, int bit, int source_bit, bool is_flipped) {
  PermuteStep whole;
  for (int other = 0; other <= std::ssize(rest.source_bits); ++other) {
    if (other == bit) add_bit(whole, source_bit, is_flipped ? 1 : 0);
    if (other == std::ssize(rest.source_bits)) break;
    const int source = rest.source_bits[other];
    add_bit(whole, source >= source_bit ? source + 1 : source, flip_of(rest, other));
  }
  return whole;
}

std::uint64_t source_of(const PermuteStep& step, std::uint64_t index) {
  std::uint64_t source = 0;
  for (std::size_t bit = 0; bit < step.source_bits.size(); ++bit)
    source |= ((index ^ step.flips) >> bit & 1) << step.source_bits[bit];
  return source;
}

}  // namespace tiezip::permutation
