#pragma once

#include "prover/smt/formula.hpp"

namespace tiezip {

// A value for each level variable, by its index.
using Levels = std::vector<int>;

int level_at(Level level, const Levels& levels);

// The levels of a claim's lists. The *height* of a choice of Levels is the level of the longest list whose
// level is not fixed, and is what `checked_to` counts.
class LevelSpace {
 public:
  explicit LevelSpace(std::span<const Term> variables);

  bool is_single() const { return offsets_.empty(); }
  int lowest_height() const;
  // The highest value of each level variable at that height.
  Levels tops(int height) const;
  // Stops when `visit` returns false, and tells whether it never did.
  bool for_each(int height, const std::function<bool(const Levels&)>& visit) const;

 private:
  std::vector<int> offsets_;  // the largest with each level variable, or -1 if it is not used
};

// A claim at one choice of levels, on symbolic elements.
struct Instance {
  Assignment lists;
  ScalarFormula formula;
  // False if a hypothesis about all lists stands only for short ones, so that a model may break it.
  bool has_all_hypotheses = true;
  // A hypothesis came out false, and the goals were left out.
  bool is_excluded = false;
};

// It bounds the memory of one instance's terms to some hundreds of megabytes.
inline constexpr std::uint64_t kUnfoldingWork = 24000000;

Instance instantiate(TermStore& store, const Statement& statement, const Levels& levels, Budget& budget);

}  // namespace tiezip
