#pragma once

#include <map>

#include "prover/smt/atoms.hpp"

namespace tiezip::smt {

// Turns formulas into Z3's.
class Translator {
 public:
  Translator(z3::context& context, Encoding encoding, Budget& budget)
      : atoms_(context, encoding), budget_(budget) {}

  // What has a model if the formula can be false.
  z3::expr_vector negation(const ScalarFormula& formula);

  const Parts& parts(Term scalar);
  Atoms& atoms() { return atoms_; }
  bool has_quantifier() const { return has_quantifier_; }

 private:
  z3::expr translate(const ScalarFormula& formula);
  z3::expr all_of(std::span<const Equation> equations);
  Parts make(Term scalar);
  std::string symbol(const void* identity, const std::string& name);
  std::optional<z3::expr> membership(const z3::expr& part, Type atom);
  void add_memberships(z3::expr_vector& facts);

  Atoms atoms_;
  Budget& budget_;
  std::map<Term, Parts> parts_;
  std::unordered_map<const void*, std::string> symbols_;
  std::unordered_map<std::string, int> name_counts_;
  bool has_quantifier_ = false;
  bool binds_fractions_ = false;
};

}  // namespace tiezip::smt
