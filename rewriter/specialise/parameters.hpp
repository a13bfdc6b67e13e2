#pragma once

#include <set>

#include "rewriter/specialise/draft.hpp"
#include "rewriter/specialise/operand.hpp"

namespace tiezip {

// Hands out names that are all different.
class NameSupply {
 public:
  void reserve(const std::string& name) { taken_.insert(name); }
  // `stem`, or it with the least number that makes it new.
  std::string fresh(const std::string& stem);

 private:
  std::set<std::string> taken_;
};

// The left side of a case: the call, with a pattern in the place of each term that it is given.
struct Parameters {
  std::vector<Operand> arguments;
  std::vector<Term> patterns;  // one for each scalar and list in the arguments
};

Parameters parameters_for(TermStore& store, const Closure& call, const ast::Clause& clause);

// Which of the lists in the arguments some clause takes apart, counting from the left.
std::vector<std::size_t> matched_lists(const Closure& call);

// Throws Misfit if a scalar is among the arguments where the signature has a list.
void require_declared_lists(TermStore& store, const Closure& call, std::span<const Operand> arguments);

// The levels that the signature gives for the lists in the arguments and the result. Throws Misfit if the
// result has another shape than is written there.
std::vector<std::optional<ast::LevelExpr>> declared_levels(const Closure& call, Term result);

}  // namespace tiezip
