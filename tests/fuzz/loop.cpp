#include "prover/dependence/dependence.hpp"
#include "rewriter/loops/loop_parser.hpp"
#include "tests/fuzz/harness.hpp"

namespace tiezip::fuzz {

// Loop nests, through the tests of dependence.
void take(const std::string& bytes) {
  const Source source("fuzz.loop", bytes);
  TermStore store;
  const loops::LoopNests nests = loops::parse_loops(store, source);
  Budget budget(std::chrono::milliseconds(100), nullptr);
  if (has_impossible_symbols(store, nests, budget)) return;
  for (std::size_t loop = 0; loop < nests.loops.size(); ++loop) {
    const loops::LoopVerdict verdict = test_loop(store, nests, loop, budget);
    expect(verdict.collision.has_value() == (verdict.is_parallel == false),
           "just the loops that are not parallel have a collision");
  }
}

}  // namespace tiezip::fuzz
