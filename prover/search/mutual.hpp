#pragma once

#include "prover/search/conjecture.hpp"

namespace tiezip::search {

struct ProvedLemma {  // NOLINT(bugprone-exception-escape): moving a small_vector does not grow it
  Rule lemma;
  Proof proof;  // of open_rule(context, lemma)
};

// The equation at n + 1, over other variables. Proved together with it, it gives a hypothesis two levels
// down.
Rule one_level_up(TermStore& store, const Rule& equation);

// Proves equations about one level all at once, as an equation of tuples, so that each may use the others at
// the level below. Equations that the steps need are added on the way. This is what mutual recursion takes.
std::optional<ProvedLemma> by_mutual_induction(Theory& theory, Conjecturer& conjecturer, const Goal& context,
                                               std::vector<Rule> equations);

}  // namespace tiezip::search
