#pragma once

#include <map>

#include "exec/plan/general/bodies.hpp"
#include "prover/guarantees/verified_factors.hpp"

namespace tiezip::general {

// Finds the bodies that change a list in place, by maps, exchanges, splits and bit permutations, and adds
// their procedures to a plan. Several lists of one level count as one list of rows.
class InPlace {
 public:
  using Steps = std::vector<PlanStep>;

  // The procedure of a call takes the lists among its arguments, and gives all its results.
  struct Callee {
    std::size_t procedure = 0;
    Row arguments;
    Row results;
  };

  InPlace(TermStore& store, Graph& graph, Bodies& bodies, Budget& budget, Plan& plan, bool forks_only_ties)
      : store_(store),
        graph_(graph),
        bodies_(bodies),
        budget_(budget),
        plan_(plan),
        forks_only_ties_(forks_only_ties) {}

  std::optional<Callee> callee(Id call);
  // The steps from `inputs` to `outputs`, if all have one level.
  std::optional<Steps> steps(const Row& inputs, const Row& outputs, const Caption& caption);

 private:
  class Peeler;

  std::optional<std::size_t> procedure_of(std::size_t signature, const Body& body);
  std::optional<Steps> factor_steps(const Function& function, const Body& body, int level);

  TermStore& store_;
  Graph& graph_;
  Bodies& bodies_;
  Budget& budget_;
  Plan& plan_;
  bool forks_only_ties_;
  std::map<const Body*, std::optional<std::size_t>> procedures_;
  std::map<Term, std::optional<VerifiedFactors>> factors_;
};

}  // namespace tiezip::general
