#include "prover/smt/translator.hpp"

#include <set>

#include "prover/smt/operations.hpp"

namespace tiezip::smt {
namespace {

constexpr Bases kFractions{Base::Rat, Base::Complex};

// Other solvers refuse an `and` of fewer than two operands.
z3::expr conjunction(const z3::expr_vector& all) {
  if (all.size() > 1) return z3::mk_and(all);
  return all.empty() ? all.ctx().bool_val(true) : all[0];
}

// At any weight but 1, Z3 prints an attribute that other solvers warn of.
z3::expr for_all(const z3::expr_vector& bound, const z3::expr& body) {
  const z3::array<Z3_app> variables(bound);
  return checked(body.ctx(),
                 Z3_mk_forall_const(body.ctx(), 1, variables.size(), variables.ptr(), 0, nullptr, body));
}

}  // namespace

z3::expr_vector Translator::negation(const ScalarFormula& formula) {
  z3::expr_vector facts(atoms_.context());
  for (const ScalarFormula& premise : formula.premises) facts.push_back(translate(premise));
  facts.push_back(!all_of(formula.conclusions));
  add_memberships(facts);
  return facts;
}

z3::expr Translator::all_of(std::span<const Equation> equations) {
  z3::expr_vector all(atoms_.context());
  for (const auto& [left, right] : equations) {
    const Parts& a = parts(left);
    const Parts& b = parts(right);
    for (std::size_t k = 0; k < a.size(); ++k) all.push_back(b[k].is_true() ? a[k] : a[k] == b[k]);
  }
  return conjunction(all);
}

z3::expr Translator::translate(const ScalarFormula& formula) {
  z3::expr_vector bound(atoms_.context());
  z3::expr_vector premises(atoms_.context());
  for (const Term variable : formula.bound) {
    const std::vector<Type> types = atoms_.atoms_of(variable.type());
    for (std::size_t k = 0; k < types.size(); ++k) {
      binds_fractions_ = binds_fractions_ || types[k].is_in(kFractions);
      // An unused integer need not fit the query's words, but then it does not matter either.
      bound.push_back(parts(variable)[k]);
      if (const auto guard = membership(bound.back(), types[k])) premises.push_back(*guard);
    }
  }
  for (const ScalarFormula& premise : formula.premises) premises.push_back(translate(premise));
  z3::expr body = all_of(formula.conclusions);
  if (!premises.empty()) body = z3::implies(conjunction(premises), body);
  if (bound.empty()) return body;
  has_quantifier_ = true;
  return for_all(bound, body);
}

// What holds of all fractions need not hold of all reals: x * x != 2. So a quantifier ranges only over some
// unknown set of reals, in which each term lies.
std::optional<z3::expr> Translator::membership(const z3::expr& part, Type atom) {
  if (atom.base() == Base::Mod) return part >= 0 && part < atoms_.modulus(atom);
  if (!binds_fractions_ || !atom.is_in(kFractions)) return std::nullopt;
  return atoms_.stand_in("in." + atom.to_string(), {part}, Base::Bool)[0];
}

void Translator::add_memberships(z3::expr_vector& facts) {
  std::set<const Function*> closed;
  for (const auto& [term, translated] : parts_) {
    if (!binds_fractions_ && !term.is(Kind::Variable)) continue;
    const bool is_new_function = term.is(Kind::Call) && closed.insert(&term.function()).second;
    const std::vector<Type> types = atoms_.atoms_of(term.type());
    for (std::size_t k = 0; k < types.size(); ++k) {
      if (const auto fact = membership(translated[k], types[k])) facts.push_back(*fact);
      if (!is_new_function || !types[k].is_in(kFractions)) continue;
      z3::expr_vector arguments(atoms_.context());
      for (unsigned i = 0; i < translated[k].num_args(); ++i)
        arguments.push_back(
            atoms_.context().constant(("any." + std::to_string(i)).c_str(), translated[k].arg(i).get_sort()));
      facts.push_back(for_all(arguments, *membership(translated[k].decl()(arguments), types[k])));
    }
  }
}

const Parts& Translator::parts(Term scalar) {
  if (const auto known = parts_.find(scalar); known != parts_.end()) return known->second;
  budget_.spend(8);
  Parts made = make(scalar);
  return parts_.emplace(scalar, std::move(made)).first->second;
}

// Two variables or functions may share a name.
std::string Translator::symbol(const void* identity, const std::string& name) {
  const auto [entry, is_new] = symbols_.try_emplace(identity);
  if (is_new) entry->second = "$" + symbol_for(name) + std::string(name_counts_[name]++, '~');
  return entry->second;
}

Parts Translator::make(Term scalar) {
  if (!scalar.type().is_scalar()) throw std::logic_error("Z3 is given a list");
  if (scalar.is(Kind::Constant)) return atoms_.constant(scalar.value(), scalar.type());
  if (scalar.is(Kind::Variable))
    return atoms_.unknown(symbol(scalar.node(), scalar.name()), {}, scalar.type());
  std::vector<Parts> operands;
  Parts flat;
  for (const Term operand : scalar.operands()) {
    operands.push_back(parts(operand));
    flat.insert(flat.end(), operands.back().begin(), operands.back().end());
  }
  if (scalar.is(Kind::Apply)) return operate(atoms_, scalar, operands);
  if (scalar.is(Kind::Tuple)) return flat;
  if (scalar.is(Kind::Call) && scalar.function().is_opaque)
    return atoms_.unknown(symbol(&scalar.function(), scalar.function().name), flat, scalar.type());
  if (!scalar.is(Kind::Field)) throw std::logic_error("Z3 is given a term that is not evaluated");
  auto start = flat.begin();
  for (const Type before : scalar[0].type().parts().first(scalar.index()))
    start += std::ssize(atoms_.atoms_of(before));
  return {start, start + std::ssize(atoms_.atoms_of(scalar.type()))};
}

}  // namespace tiezip::smt
