#pragma once

#include "rewriter/rules/axioms.hpp"

namespace tiezip {

// A rule whose left side is a head on constructor patterns, flattened so that it matches and builds without
// search. Each subterm of either side has a slot: first the head's operands, then their parts, then the right
// side's.
class RuleCode {
 public:
  // A subterm of the right side: `like`, with the terms in these slots as its operands.
  struct Make {
    Term like;
    boost::container::small_vector<std::uint32_t, 4> operands;
  };

  // Nothing for a rule that needs general matching.
  static std::optional<RuleCode> of(const Rule& rule);

  // A quick test that most terms that do not match fail.
  bool may_match(std::span<const Term> operands) const {
    return first_.kind == Kind::Variable || has_shape(first_, operands[first_.index]);
  }

  // Fills the slots of the left side, if it matches a well-typed term with its head and these operands.
  bool match(std::span<const Term> operands, Term* slots) const {
    Term* next = slots;
    for (const Test& test : tests_) {
      const Term term = test.parent == kHead ? operands[test.index] : slots[test.parent][test.index];
      if (test.kind == Kind::Variable ? !fits(test.level, term.level()) : !has_shape(test, term))
        return false;
      *next++ = term;
    }
    return true;
  }

  std::size_t left_size() const { return tests_.size(); }
  std::size_t size() const { return size_; }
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

  Test first_{.kind = Kind::Variable};  // the first test of an operand's shape, if there is one
  std::vector<Test> tests_;
  std::vector<Make> makes_;
  std::size_t size_ = 0;
  std::size_t result_ = 0;
};

}  // namespace tiezip
