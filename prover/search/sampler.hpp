#pragma once

#include <map>

#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/rules/rule.hpp"

namespace tiezip::search {

// Tries terms in a few fixed worlds, each with its own levels and values, to tell which conjectures are worth
// an attempt. Nothing is concluded from it.
class Sampler {
 public:
  static constexpr std::size_t kWorlds = 14;

  // Gives the opaque functions in `terms`, and the fixed variables of `laws`, meanings that obey the laws, if
  // it can.
  Sampler(TermStore& store, std::span<const Term> terms, std::span<const Rule> laws, Budget& budget);

  bool has_model() const { return has_model_; }

  // Nothing if the evaluation fails, or takes too long.
  const std::optional<Value>& value(Term term, std::size_t world);
  std::optional<Value> evaluate(Term term, const Assignment& assignment);

  enum class Verdict { Holds, Fails, Untested };
  // Each variable takes one value in a world, whether the rule binds it or not.
  Verdict test(const Rule& rule);
  bool holds(const Rule& rule) { return test(rule) == Verdict::Holds; }

 private:
  std::optional<Value> sample(Term variable, std::size_t world);
  bool find_model(std::span<const Function* const> functions, std::span<const Term> constants,
                  std::span<const Rule> laws);
  std::optional<bool> is_true(const Rule& rule, std::size_t world);

  Budget& budget_;
  Budget evaluation_;
  Evaluator evaluator_;
  bool is_natural_ = false;
  bool has_model_ = false;
  Assignment constants_;
  std::map<std::pair<Term, std::size_t>, std::optional<Value>> values_;
};

}  // namespace tiezip::search
