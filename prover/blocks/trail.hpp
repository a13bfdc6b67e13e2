#pragma once

#include "prover/blocks/outline.hpp"

namespace tiezip::outline {

// The tidy terms that one side of a goal goes through.
class Trail {
 public:
  Trail(TermStore& store, Term start);

  // `name` is that under which the step's rule is shown.
  void add(const Step& step, const std::string& name, const Goal& goal);
  // `other` ends where this does, and has no steps afterwards.
  void go_back_along(Trail& other);
  Term end() const { return terms_.back(); }

  // Steps by one rule, and the algebra among them, share a line if a block would find them again.
  std::vector<Line> lines(ProofKernel& kernel, const Goal& goal) const;

 private:
  struct Link {
    Step step;
    std::optional<Rule> fact;
  };

  std::size_t end_of_run(std::size_t first) const;
  bool is_one_line(ProofKernel& kernel, const Goal& goal, std::size_t first, std::size_t last) const;
  std::string justification(std::size_t first, std::size_t last) const;

  TermStore& store_;
  Term untidy_;
  std::vector<Term> terms_;
  std::vector<Link> links_;  // from each term to the next
};

}  // namespace tiezip::outline
