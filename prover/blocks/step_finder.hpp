#pragma once

#include "prover/kernel/kernel.hpp"

namespace tiezip {

// A fact of the goal, or a claim of a theorem that may have to be cited first.
struct Warrant {
  Rule rule;
  std::optional<Theorem> theorem;
};

// What one line of a calculation may use.
struct Reasons {
  std::set<std::string> built_in;  // the names of axioms and functions
  std::vector<Warrant> warrants;
  bool algebra = false;
  bool evaluation = false;
  bool simplification = false;
};

// Some steps, of which one at most is by a fact. If that has premises, they are still to be shown.
struct Hop {  // NOLINT(bugprone-exception-escape): moving Bindings does not throw
  std::vector<Step> steps;
  const Warrant* warrant = nullptr;
  Bindings bindings;
};

// Finds where, how often and in which direction the reasons lead from one tidy term to another. Its work is
// bounded.
std::optional<std::vector<Hop>> find_hops(ProofKernel& kernel, const Goal& goal, const Reasons& reasons,
                                          Term from, Term to, Budget& budget);

}  // namespace tiezip
