#pragma once

#include <map>

#include "rewriter/rules/axioms.hpp"

namespace tiezip {

// The axioms and the clauses as rules, made when they are first asked for.
class RuleBook {
 public:
  explicit RuleBook(TermStore& store) : store_(store) {}
  TermStore& store() const { return store_; }

  // Those whose left side has the head of `term`. They last as long as the book.
  std::span<const BuiltInRule> rules_for(Term term);

  // Every step at `position` by an axiom, by a clause of a function that `term` reaches, by one of `facts` or
  // by arithmetic, in either direction.
  std::vector<Step> steps_at(Term term, const Position& position, std::span<const Rule> facts = {});

 private:
  // The head of a term, with the element type of each operand and whether it is a list.
  using Key = boost::container::small_vector<std::uintptr_t, 8>;

  std::span<const BuiltInRule> look_up(Term term);

  TermStore& store_;
  std::map<Key, std::vector<BuiltInRule>> rules_;
  std::array<std::pair<Term, std::span<const BuiltInRule>>, 256> recent_;  // by id
};

}  // namespace tiezip
