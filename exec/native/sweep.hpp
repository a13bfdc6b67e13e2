#pragma once

#include <algorithm>
#include <list>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "exec/plan/plan.hpp"

namespace tiezip::native {

// A dimension is a bit of the index with which an element enters a sweep. It keeps that name when the
// elements are permuted, so a permutation costs nothing until the sweep stores its result.
using Dimensions = std::vector<int>;

// A bit of a position that no list has, so that it is always 0. It leaves a gap in Formula::position_bits.
inline constexpr int kNoDimension = 63;

// A set of dimensions, or of the bits of an index.
using Mask = std::uint64_t;
inline bool has(Mask mask, int bit) { return (mask >> bit & 1) != 0; }

// The types of an element's atoms.
using Row = std::vector<Type>;

inline bool has(const Dimensions& dimensions, int dimension) {
  return std::ranges::find(dimensions, dimension) != dimensions.end();
}
inline int place_of(const Dimensions& dimensions, int dimension) {
  return static_cast<int>(std::ranges::find(dimensions, dimension) - dimensions.begin());
}
// 0, 1 ... count - 1.
Dimensions first_dimensions(int count);
Dimensions without(Dimensions dimensions, const Dimensions& removed);

// A map or an exchange that every element takes part in.
struct Action {
  const Formula* formula = nullptr;
  std::optional<int> across;  // of an exchange
  Dimensions position;        // lowest bit first
  Mask flips = 0;             // the dimensions whose complement it takes for a bit of the index
  Mask swaps = 0;             // an exchange swaps its outputs where an odd number of these are set

  Row result() const;
};

// Work that is the same all over a sublist, which is in natural order before and after it.
struct Sweep {
  std::vector<Action> actions;
  Dimensions order;  // the bits of the result's index, lowest first
  Mask flips = 0;    // the dimensions that are complemented in it

  bool permutes() const { return flips != 0 || !std::ranges::is_sorted(order); }
  // The same as bits of the result's index.
  Mask flipped_bits() const;
};

// Two procedures, on the lower and the upper half of a sublist.
struct Fork {
  std::size_t low = 0;
  std::size_t high = 0;
};

using Piece = std::variant<Sweep, Fork, const RouteStep*>;

// A plan's procedures as sweeps, forks and routes.
class Flattener {
 public:
  explicit Flattener(const Plan& plan);

  const Procedure& procedure(std::size_t number) const { return *procedures_[number]; }
  // Returns its number, which follows the plan's.
  std::size_t add(Procedure procedure);

  // Whether the procedure has no fork and no route.
  bool is_uniform(std::size_t procedure) const { return is_uniform_[procedure]; }
  Row result(std::size_t procedure, const Row& given) const { return results_[procedure].value_or(given); }
  // What the steps leave in an element, if they change it.
  std::optional<Row> result(std::span<const PlanStep> steps) const;
  // None of them is idle.
  std::vector<Piece> pieces(std::size_t procedure) const;
  // As one sweep, if it only exchanges and maps, and its halves differ only by swapped outputs. It takes time
  // in proportion to the list.
  std::optional<Sweep> with_swaps(std::size_t procedure) const;

 private:
  void note(const Procedure& procedure);
  bool is_uniform(const PlanStep& step) const;
  void append(const PlanStep& step, Dimensions& window, Sweep& sweep) const;
  bool append_with_swaps(std::size_t procedure, const Dimensions& window, Sweep& sweep) const;

  std::vector<const Procedure*> procedures_;
  std::list<Procedure> added_;
  std::vector<bool> is_uniform_;
  std::vector<std::optional<Row>> results_;
};

// Null unless the step is a map or an exchange.
const Formula* formula_of(const PlanStep& step);
std::vector<const Formula*> formulas_of(const Plan& plan);

}  // namespace tiezip::native
