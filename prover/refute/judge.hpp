#pragma once

#include "prover/refute/draw.hpp"
#include "prover/verdict.hpp"

namespace tiezip {

// Of a bool or a [bool].
bool is_true_throughout(const Value& value);

// Evaluates the propositions of one statement in concrete worlds. Throws what the Evaluator does.
class Judge {
 public:
  enum class Truth { False, Likely, True };

  Judge(TermStore& store, const Statement& statement, ValueDraw& draw, Budget& budget);

  Value value_of(Term term, const World& world);
  // Quantifiers over the carrier are run through, and others are sampled, which can give only Likely.
  Truth truth_of(const Proposition& proposition, const World& world);

  // For certain: Z3 takes what sampling leaves open.
  bool meets_hypotheses(const World& world);
  // Null if every goal holds.
  const Proposition* broken_goal(const World& world);

  // The rows of tables that were last read, which is where a false proposition went wrong.
  using Row = std::pair<const Function*, std::size_t>;
  std::span<const Row> recent_rows() const { return recent_rows_; }

  // The world must break a goal.
  Counterexample describe(const World& world);

 private:
  Value call(const Function& function, std::span<const Value> arguments);
  Truth quantified(const Proposition& proposition, Assignment variables);
  Truth matrix(const Proposition& proposition, const Assignment& variables);
  bool is_certain(const Proposition& hypothesis);
  std::pair<std::vector<Term>, std::vector<Term>> listed_and_other(const Proposition& proposition) const;
  bool for_each_listed(std::span<const Term> listed, Assignment& variables,
                       const std::function<bool()>& visit);

  TermStore& store_;
  const Statement& statement_;
  ValueDraw& draw_;
  Budget& budget_;
  Evaluator evaluator_;
  const World* world_ = nullptr;
  std::vector<Row> recent_rows_;
};

}  // namespace tiezip
