#pragma once

#include <map>
#include <set>

#include "exec/plan/plan.hpp"
#include "rewriter/base/budget.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// The claim that `rewritten` does what `original` does, on lists whose indices have some bits complemented.
// The bits are flips[i] before step i of either, and flips[i + 1] after it.
struct FlipRewrite {
  std::size_t original = 0;
  std::size_t rewritten = 0;
  std::vector<std::uint64_t> flips;
};

// Checks such claims step by step, and so for lists of any length: a formula by Z3, for all elements and
// positions, and a split by the claims about its halves that it has accepted before.
class FlipChecker {
 public:
  // The procedures must be valid. More may be added between the claims.
  FlipChecker(const std::vector<Procedure>& procedures, Budget& budget)
      : procedures_(procedures), budget_(budget) {}

  bool accepts(const FlipRewrite& rewrite);

 private:
  struct Flips {
    std::uint64_t before = 0;
    std::uint64_t after = 0;
  };

  bool agree(const PlanStep& original, const PlanStep& rewritten, Flips flips);
  bool halves_agree(const SplitStep& original, const SplitStep& rewritten, Flips flips) const;
  // Where the two elements of an exchange change places as the lowest bits of `sides` say.
  bool agree(const Formula& original, const Formula& rewritten, Flips sides, bool moves_position);

  const std::vector<Procedure>& procedures_;
  Budget& budget_;
  TermStore store_;
  std::set<std::tuple<std::size_t, std::size_t, std::uint64_t, std::uint64_t>> accepted_;
  std::map<std::pair<Term, Term>, bool> answers_;
};

}  // namespace tiezip
