#pragma once

#include "exec/native/bundle.hpp"
#include "exec/native/target.hpp"
#include "exec/native/unroll.hpp"
#include "exec/passes/laws/law_finder.hpp"

namespace tiezip::native {

// Which operations of a routine, on one batch, go into the loops of their neighbours. The others are
// *barriers*: they take their arguments from memory, and leave their results there.
class Fusion {
 public:
  Fusion(const Plan& plan, const Unroller& unroller, LawFinder& laws, const Target& target, Batch batch)
      : plan_(plan), unroller_(unroller), laws_(laws), target_(target), batch_(batch) {}

  const Unroller& unroller() const { return unroller_; }
  // The law by which a stage or a call of `routine` is run, or null.
  const Law* law_of(Callee callee, const Routine& routine, const std::vector<std::size_t>& reads) const;
  // Whether calls of that routine run as in reduction.hpp.
  bool is_reduced(std::size_t callee) const;
  bool is_barrier(const Routine& routine, const Operation& operation) const;

  // With the calls put in that fusion gains by, and its operations in the best order.
  Routine prepared(const Routine& routine) const;

 private:
  // The barriers that are left once its calls are put in as deep as that.
  int barriers_in(const Routine& routine, int depth) const;
  Routine hoisted(Routine routine) const;

  const Plan& plan_;
  const Unroller& unroller_;
  LawFinder& laws_;
  const Target& target_;
  Batch batch_;
};

}  // namespace tiezip::native
