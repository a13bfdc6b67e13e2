#pragma once

#include "prover/search/theory.hpp"

namespace tiezip::search {

// The small terms over some leaves and heads, found by their values in the sampler's first worlds. Its lists
// all have the level n. It grows only as far as a lookup needs.
class TermBank {
 public:
  // The heads are those of the subterms of `scope`, and of the clauses that it reaches.
  TermBank(Theory& theory, std::span<const Term> variables, std::span<const Term> scope);

  // Terms of at most that size, or two of them joined, that seem equal to `term`, the smallest first.
  std::vector<Term> lookalikes(Term term, std::size_t size, const std::function<bool(Term)>& is_wanted);

 private:
  using Values = std::array<Value, 2>;
  struct Entry {
    Term term;
    Values values;
  };
  struct Hash {
    std::size_t operator()(const std::pair<Type, Values>& key) const {
      return key.second[0].hash() * 31 + key.second[1].hash();
    }
  };

  void add_head(Term term);
  void add_leaf(Term leaf);
  void add(Term term, const Values& values);
  void grow();
  void apply(Term head, std::vector<const Entry*>& operands, std::size_t size_left);
  std::optional<Values> values_of(Term term);
  std::vector<Term> lookup(Type type, const Values& values);

  Theory& theory_;
  std::set<Term> heads_;  // each applied to variables of its own
  std::size_t size_ = 1;
  std::size_t tried_ = 0;
  std::map<std::pair<std::size_t, Type>, std::deque<Entry>> entries_;
  std::unordered_map<std::pair<Type, Values>, std::vector<Term>, Hash> classes_;
};

}  // namespace tiezip::search
