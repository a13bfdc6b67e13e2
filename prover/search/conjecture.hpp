#pragma once

#include "prover/search/closer.hpp"
#include "prover/search/term_bank.hpp"

namespace tiezip::search {

// Invents statements that may get a proof past an impasse. Each that it gives is normal, has passed the
// sampler's test, and has its variables named in one standard way.
class Conjecturer {
 public:
  // `scope` holds the terms of the theorem.
  Conjecturer(Theory& theory, std::vector<Term> scope)
      : theory_(theory), store_(theory.store), scope_(std::move(scope)) {}

  // Laws for the calls that are stuck: a function's clause for the other constructor, how it passes an
  // operator, what it makes of another function's result, and what its accumulator does.
  std::vector<Rule> laws_for(std::span<const Impasse> impasses);

  // For an equation with a call on one side: that the other side obeys that function's clauses.
  std::vector<Rule> transferred_clauses(Equation equation);

  // The impasses without their common context, and with variables for their repeated subterms. The smallest
  // come first.
  std::vector<Rule> generalisations(std::span<const Impasse> impasses);

  // For impasses about order: that a call in them is bounded by 0, a length, or its argument or an end of
  // that.
  std::vector<Rule> bounds(std::span<const Impasse> impasses);

  // That a call in an impasse equals another subterm there which has the same values.
  std::vector<Rule> coincidences(std::span<const Impasse> impasses);

  // The rule for all its variables and levels, but for the theory's constants.
  Rule standard(const Rule& rule);

 private:
  Term variable(Type type, std::size_t index);
  Term fresh(Type type) { return store_.variable("fresh" + std::to_string(++fresh_count_), type); }
  bool is_fixed(Term term) const;
  bool offer(Rule rule, std::vector<Rule>& found);

  Term skeleton(Term term);
  void add_laws(Term term, std::vector<Rule>& found);
  void add_lookalike(Term pattern, std::span<const Term> scope, std::size_t size, std::vector<Rule>& found);
  void add_homomorphisms(Term call, std::size_t index, Term operation, std::vector<Rule>& found);
  void add_lifted_clauses(Term call, std::vector<Rule>& found);

  Rule generalised(Rule rule);

  Theory& theory_;
  TermStore& store_;
  std::vector<Term> scope_;
  std::size_t fresh_count_ = 0;
  std::map<Type, std::size_t> type_numbers_;
  std::map<Term, std::vector<Rule>> lookalikes_;
  std::map<std::pair<std::vector<Term>, std::vector<const Function*>>, TermBank> banks_;
};

// Tells two conjectures apart.
std::vector<Term> key_of(const Rule& rule);

}  // namespace tiezip::search
