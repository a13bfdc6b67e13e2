#pragma once

#include <map>

#include "rewriter/base/error.hpp"
#include "rewriter/fp_algebra/law_rule.hpp"
#include "rewriter/rules/rule_book.hpp"

namespace tiezip::fp {

// A step that fits at one position. It may be taken only if nothing is unmet.
struct Rewrite {
  Step step;
  Fit fit;
  Role role = Role::Simplify;
  const Law* law = nullptr;  // null for a definition or an evaluation
};

class TooManySteps : public Error {
 public:
  explicit TooManySteps(std::size_t most_steps);
};

// FP's laws and a program's definitions, as rules of the rewriter. The program must outlive it. It belongs to
// one thread at a time, and needs a deep stack. Its calls throw Stopped, and Error past a limit.
class Algebra {
 public:
  explicit Algebra(const Program& program);
  // By these laws and the short definitions alone, on terms that keep their places.
  Algebra(const Program& program, std::span<const Law> only);

  FunctionTerms& terms() { return terms_; }
  // Whether the definition that is called comes to call itself.
  bool is_recursive(Term call) const;

  // In either direction, at the start of the composition that stands at `position` in the flat `whole`.
  std::vector<Rewrite> rewrites_at(Term whole, const Position& position, Budget& budget);
  // Those at `position` and within it, from the outside in, as far as the first `most_positions`.
  std::vector<Rewrite> rewrites_within(Term whole, const Position& position, std::size_t most_positions,
                                       Budget& budget);

  // By the laws up to `role`, by evaluation, and by the definitions that are not recursive. The terms between
  // the steps need not be flat, but the result is. Throws TooManySteps past `most_steps`.
  Term normal(Term function, Role role, std::size_t most_steps, Budget& budget,
              std::vector<Step>* steps = nullptr);

 private:
  // Gives each to `take`, until that returns true.
  using Take = std::function<bool(const Rewrite&)>;
  bool by_laws(Term function, Direction direction, Role up_to, Budget& budget, const Take& take);
  bool by_unfolding(Term function, const Take& take);
  bool by_evaluation(Term function, Budget& budget, const Take& take);
  void by_folding(Term function, Budget& budget, const Take& take);
  std::optional<Step> first_step(Term function, Role up_to, Budget& budget);

  Rewrite rewrite_of(Term function, Fit fit, Step step);
  const LawRule& rule_for(const Law& law, std::size_t n, std::size_t s);

  FunctionTerms terms_;
  RuleBook book_{terms_.store()};
  std::span<const Law> laws_;
  std::map<std::tuple<const Law*, std::size_t, std::size_t>, LawRule> rules_;
  std::vector<bool> is_recursive_;
};

}  // namespace tiezip::fp
