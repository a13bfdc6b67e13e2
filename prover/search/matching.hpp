#pragma once

#include "prover/search/shapes.hpp"

namespace tiezip::search {

// A fact, to be used in one direction.
struct Oriented {
  Rule rule;
  Direction direction = Direction::Forward;
  bool is_liftable = false;

  Term pattern() const { return direction == Direction::Forward ? rule.left : rule.right; }
  Term result() const { return direction == Direction::Forward ? rule.right : rule.left; }
};

// Nothing if the rule has premises, would match anything, or leaves a variable of its result open.
std::optional<Oriented> orient(const Rule& rule, Direction direction);

// Matching of normal terms, up to the associativity and commutativity that the algebra knows.
class Matcher {
 public:
  // Returns true to stop the search.
  using Found = std::function<bool(const Bindings&)>;

  Matcher(TermStore& store, Algebra& algebra, Budget& budget)
      : store_(store), algebra_(algebra), budget_(budget) {}

  // Calls `found` with each way to extend `bindings`. With `lifting`, scalar variables match lists too.
  bool match(const Rule& rule, bool lifting, Term pattern, Term term, const Bindings& bindings,
             const Found& found);

  // Up to `limit` ways to rewrite `term`, or some items of the nest that it is, each as a few steps.
  std::vector<std::vector<Step>> rewrites(const Oriented& oriented, Term term, std::size_t limit);

 private:
  class Search;

  TermStore& store_;
  Algebra& algebra_;
  Budget& budget_;
};

}  // namespace tiezip::search
