#pragma once

#include "prover/kernel/kernel.hpp"

namespace tiezip::search {

// A proof under construction: a run of inferences, each of which goes on in the last goal that it leaves.
class Chain {
 public:
  Chain(ProofKernel& kernel, Goal goal) : kernel_(&kernel), goal_(std::move(goal)) {}

  const Goal& goal() const { return goal_; }
  bool is_closed() const { return is_closed_; }

  // `side_proofs` are for the goals before the last.
  void apply(Inference inference, std::vector<Proof> side_proofs = {});
  // For an inference whose last goal is known without the kernel.
  void assume(Proof link, Goal next);
  // Does nothing if there are no steps, unless the two sides are the same.
  void calculate(inference::Calculate calculation);

  // Splits a variable into parts that are named after it, and gives them.
  std::vector<Term> split(Term variable, Constructor constructor);
  // Splits each list of a known level into its elements.
  void split_known_lists(Constructor constructor);

  // `rest` proves goal(), unless the chain is closed.
  Proof finish(Proof rest = {}) &&;

 private:
  ProofKernel* kernel_;
  Goal goal_;
  std::vector<Proof> links_;
  bool is_closed_ = false;
};

// `stem`, with primes or a number if the goal has a fact of that name.
std::string fresh_fact_name(const Goal& goal, const std::string& stem);

// The facts that no later one hides.
std::vector<const Rule*> visible_facts(const Goal& goal);

// The proof without the lemmas, instances and parts of facts that nothing uses.
Proof pruned(Proof proof);

}  // namespace tiezip::search
