#pragma once

#include "rewriter/terms/traversal.hpp"

namespace tiezip {

// Shows what a term does with its lists: unfolds helper functions and takes tuples apart, until only calls
// that split a list are left. Scalar functions stay folded.
class Opener {
 public:
  explicit Opener(TermStore& store) : store_(store) {}

  Term open(Term term);
  // A template's instance goes by the name of the definition that it is the body of.
  const std::string& name_of(const Function& function) const;

 private:
  Term simplify(Term term);
  // The value of a scalar with no variables, if that is cheap to find; else the scalar.
  Term fold(Term scalar);

  TermStore& store_;
  Substitution opened_;
  std::unordered_map<const Function*, std::string> names_;
};

// Whether it comes from HDF, CDF or DC.
bool is_template_instance(const Function& function);

}  // namespace tiezip
