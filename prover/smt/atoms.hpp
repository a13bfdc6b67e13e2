#pragma once

#include <optional>

#include <z3++.h>

#include "prover/smt/encoding.hpp"

namespace tiezip::smt {

// A scalar in Z3: one expression for each atom, and more for a complex number.
using Parts = std::vector<z3::expr>;

// The sorts and constants of one query.
class Atoms {
 public:
  Atoms(z3::context& context, Encoding encoding) : context_(context), encoding_(encoding) {}

  z3::context& context() const { return context_; }
  unsigned degree() const { return encoding_.degree; }
  bool is_word(Type atom) const {
    return atom.is_in(kMachineIntegers) || (atom == Base::Int && encoding_.int_width > 0);
  }
  unsigned width(Type word) const { return word == Base::Int ? encoding_.int_width : word.width(); }
  static bool is_signed(Type word) { return !word.is_in(kUnsigned); }

  // For each part of a scalar, the atom that it belongs to.
  std::vector<Type> atoms_of(Type scalar) const;
  z3::sort part_sort(Type atom) const;

  Parts constant(const Value& value, Type atom);
  Parts integer(const Integer& value, Type atom) { return constant(number(atom, value), atom); }
  z3::expr modulus(Type atom) const { return context_.int_val(atom.modulus()); }

  // A function of which nothing is known. `name` must be a simple symbol of SMT-LIB.
  Parts unknown(const std::string& name, const Parts& operands, Type result) const;
  // The same, in place of something that has a meaning. A model then need not be a true one.
  Parts stand_in(const std::string& name, const Parts& operands, Type result);
  void mark_inexact() { is_exact_ = false; }
  bool is_exact() const { return is_exact_; }

  // Nothing if the model's value is outside the type, as an irrational number is.
  std::optional<Value> read(const z3::model& model, std::span<const z3::expr> parts, Type scalar);

 private:
  z3::expr real(const Rational& value) const { return context_.real_val(value.to_string().c_str()); }
  Parts cyclotomic(const Cyclotomic& value);
  std::optional<Value> read_atom(const z3::model& model, const z3::expr& part, Type atom);

  z3::context& context_;
  Encoding encoding_;
  bool is_exact_ = true;
  std::vector<z3::expr> labelled_;
};

// A name as a simple symbol of SMT-LIB: letters and digits stay, and other bytes are spelt in hexadecimal.
std::string symbol_for(std::string_view name);

// The result of a call of Z3's C interface.
inline z3::expr checked(z3::context& context, Z3_ast made) {
  context.check_error();
  return {context, made};
}

}  // namespace tiezip::smt
