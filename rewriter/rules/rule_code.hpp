#pragma once

#include "rewriter/rules/axioms.hpp"

namespace tiezip {

// A rule whose left side is a head on constructor patterns, flattened so that it matches and builds without
// search. Each subterm of either side has a slot: first the head's operands, then their parts, then the right
// side's.
class RuleCode {
 public:
  using Slots = boost::container::small_vector<Term, 16>;

  // A subterm of the right side: `like`, with the terms in these slots as its operands.
  struct Make {
    Term like;
    boost::container::small_vector<std::uint32_t, 4> operands;
  };

  // Nothing for a rule that needs general matching.
  static std::optional<RuleCode> of(const Rule& rule);

  // Fills the slots of the left side, if it matches a well-typed term with its head and these operands.
  bool match(std::span<const Term> operands, Slots& slots) const {
    slots.clear();
    for (const Test& test : tests_) {
      const Term term = test.parent == kHead ? operands[test.index] : slots[test.parent][test.index];
      if (test.kind == Kind::Variable ? !fits(test.level, term.level()) : !has_shape(test, term))
        return false;
      slots.push_back(term);
    }
    return true;
  }

  // Operands first. Each takes the next slot.
  std::span<const Make> makes() const { return makes_; }
  std::size_t result() const { return result_; }

 private:
  static constexpr std::uint32_t kHead = -1;
  struct Test {
    std::uint32_t parent;
    std::uint32_t index;
    Kind kind;
    Constructor constructor;
    Level level;
  };

  // Typing has made the levels agree with each other already, so each need only be high enough.
  static bool fits(Level pattern, Level level) {
    return pattern.is_constant() ? pattern == level : level.offset >= pattern.offset;
  }
  static bool has_shape(const Test& test, Term term) {
    return term.is(test.kind) && term.constructor() == test.constructor;
  }

  std::vector<Test> tests_;
  std::vector<Make> makes_;
  std::size_t result_ = 0;
};

}  // namespace tiezip
