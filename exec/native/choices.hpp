#pragma once

#include <array>
#include <string_view>

namespace tiezip::native {

// Departures from what the generator would estimate. None changes a result, but for the rounding of complex
// ones.
struct Choices {
  // These are added to a number of bits.
  int registers = 0;      // of the vectors that a pass loads
  int far_registers = 0;  // of those of them that are stored a page or more apart
  int first_block = 0;    // of a block for the first-level cache
  int second_block = 0;   // and for the second
  int table = 0;          // of the largest table of roots
  int sharing = 0;        // of the shortest list that threads share
  // These turn a decision round, if they are 1.
  int prefetches_sources = 0;
  int prefetches_results = 0;
  int streams = 0;
  int stages = 0;
  int packs = 0;
  int fuses = 0;
  int radix = 0;

  friend bool operator==(const Choices&, const Choices&) = default;
};

// One member of Choices, with the values that tuning tries beside 0. A 0 fills the array.
struct Knob {
  std::string_view name;
  int Choices::* member;
  std::array<int, 3> values;
};

// What is likeliest to gain comes first, among the knobs and among the values of each.
inline constexpr std::array kKnobs = {
    Knob{"sharing", &Choices::sharing, {-1, 3, -2}},
    Knob{"first_block", &Choices::first_block, {1, -1, 3}},
    Knob{"stages", &Choices::stages, {1}},
    Knob{"second_block", &Choices::second_block, {1, -1, 6}},
    Knob{"streams", &Choices::streams, {1}},
    Knob{"prefetches_results", &Choices::prefetches_results, {1}},
    Knob{"prefetches_sources", &Choices::prefetches_sources, {1}},
    Knob{"registers", &Choices::registers, {-1, 1}},
    Knob{"radix", &Choices::radix, {1}},
    Knob{"table", &Choices::table, {3, -3}},
    Knob{"fuses", &Choices::fuses, {1}},
    Knob{"packs", &Choices::packs, {1}},
    Knob{"far_registers", &Choices::far_registers, {1, -1}},
};

inline bool decide(bool estimate, int choice) { return estimate != (choice != 0); }
inline long scaled(long estimate, int choice) {
  return choice < 0 ? estimate >> -choice : estimate << choice;
}

}  // namespace tiezip::native
