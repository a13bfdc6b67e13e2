#pragma once

#include "rewriter/base/budget.hpp"
#include "rewriter/loops/loop_nest.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip::loops {

// Cheapest first.
enum class DependenceTest { Gcd, Banerjee, Split, Z3 };

// As the command line spells it.
std::string_view name_of(DependenceTest test);

using NamedIntegers = std::vector<std::pair<std::string, Integer>>;

// Two iterations that touch one place, in the order in which they run. The evaluator has confirmed it.
struct Collision {
  struct Visit {
    NamedIntegers iteration;  // the loops around the reference, outermost first
    std::size_t line = 0;
    std::string reference;
    bool writes = false;
  };
  NamedIntegers symbols;
  std::array<Visit, 2> visits;
  std::string array;
  std::vector<Integer> subscripts;
};

struct LoopVerdict {
  std::optional<bool> is_parallel;  // empty if no test decides
  DependenceTest decided_by = DependenceTest::Gcd;
  std::optional<Collision> collision;
};

// Whether Z3 shows that no values of the symbols meet their conditions. Every loop would then be parallel.
bool has_impossible_symbols(TermStore& store, const LoopNests& nests, Budget& budget);

// A loop is parallel if, while the loops around it stand still, no iteration touches a place that another
// writes. Throws Stopped only if cancelled; when time runs out, nothing is decided.
LoopVerdict test_loop(TermStore& store, const LoopNests& nests, std::size_t loop, Budget& budget);

}  // namespace tiezip::loops
