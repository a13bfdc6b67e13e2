#pragma once

#include <optional>

#include "prover/kernel/kernel.hpp"

namespace tiezip {

// What a user may tell the search. All of it is optional.
struct Hints {
  // Induct on the level of this list variable, before anything else.
  std::string induct_on;
  std::optional<Constructor> constructor;
  // If given, just these variables vary in the induction hypothesis, beside the lists of that level.
  std::optional<std::vector<std::string>> generalise;
  // If given, only the lemmas with these names are used.
  std::optional<std::vector<std::string>> lemmas;
  // Whether it may conjecture and prove lemmas of its own.
  bool conjectures = true;
  // Whether it may use induction at all. Without, it only rewrites, splits cases and asks Z3.
  bool induction = true;
};

// Where a search gave up.
struct Stuck {
  Goal goal;           // in the user's names
  std::string reason;  // a sentence without its full stop
};

struct ProofSearch {
  std::optional<Proof> proof;
  Stuck stuck;  // if there is no proof
};

// Looks for a proof of one goal, from its facts and from `lemmas`, which must belong to the kernel's store.
// Its work is bounded, and it throws Stopped only if `budget` runs out.
ProofSearch find_proof(ProofKernel& kernel, const Goal& goal, std::span<const Theorem> lemmas,
                       const Hints& hints, Budget& budget);

struct Attempt {
  std::optional<Theorem> theorem;
  Stuck stuck;  // if there is no theorem
};

// The same for each goal of a statement, certified by the kernel.
Attempt prove(TermStore& store, const Statement& statement, std::span<const Theorem> lemmas,
              const Hints& hints, Budget& budget);

}  // namespace tiezip
