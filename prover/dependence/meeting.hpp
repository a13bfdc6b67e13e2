#pragma once

#include "prover/dependence/dependence.hpp"

namespace tiezip::loops {

// What it takes for two references to touch one place in different iterations of a loop.
struct Meeting {
  // The second has variables of its own for all the loops that do not stand still.
  struct Side {
    const Access* access = nullptr;
    std::vector<Range> ranges;  // outermost first
    std::vector<Term> subscripts;
  };
  std::array<Side, 2> sides;
  std::vector<Term> unknowns;
  std::size_t held = 0;   // how many of the outer loops stand still
  std::size_t depth = 0;  // of the loop that is tested
};

// Outermost first.
std::vector<std::size_t> loops_around(const LoopNests& nests, std::size_t innermost);

Meeting meeting_of(TermStore& store, const LoopNests& nests, const Access& first, const Access& second,
                   std::size_t depth, std::size_t held);

// Asks Z3. All the loops around the tested one must stand still.
LoopVerdict solve_meeting(TermStore& store, const LoopNests& nests, const Meeting& meeting, Budget& budget);

}  // namespace tiezip::loops
