#include "prover/refute/quick_test.hpp"

#include "prover/refute/tester.hpp"

namespace tiezip {

TestOutcome quick_test(TermStore& store, const Statement& statement, Budget& budget, int top_level) {
  Tester tester(store, statement, budget);
  const int trials = statement.functions.empty() && statement.hypotheses.empty() ? 4 : 6;
  if (tester.search({top_level, trials, 20000, 100000, 6})) return TestOutcome::Failed;
  return tester.has_tested() ? TestOutcome::Passed : TestOutcome::Untested;
}

}  // namespace tiezip
