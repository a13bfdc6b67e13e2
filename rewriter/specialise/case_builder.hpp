#pragma once

#include "rewriter/specialise/draft.hpp"
#include "rewriter/specialise/operand.hpp"

namespace tiezip {

// Makes the terms of one case. It checks their shapes at once, and notes what they demand of their levels.
// Throws Misfit.
class CaseBuilder {
 public:
  explicit CaseBuilder(TermStore& store) : store_(store) {}

  // A builtin that takes no function, on all its arguments. `result` is its element type.
  Term builtin(const Builtin& builtin, std::span<const Operand> arguments, Type result, const Span& span);
  Term operate(Op op, std::span<const Term> operands, const Span& span);
  Term call(const Function& function, std::span<const Term> operands, const Span& span);
  Term tuple(std::span<const Term> parts, const Span& span);
  Term field(Term tuple, std::size_t index, const Span& span);
  Term list(std::span<const Operand> items, const Span& span);
  Term half(Constructor constructor, std::size_t side, const Operand& list, const Span& span);
  // The element of a list that must be a singleton.
  Term only_element(const Operand& list, const Span& span);
  // The scalars and lists of which a tuple of lists is made; any other term alone.
  void flatten(const Operand& operand, std::vector<Operand>& leaves);

  // The two must have one shape and the same levels. `what` names them for a diagnostic.
  void require_alike(std::string_view what, Term a, Term b, const Span& span);
  Term require_list(const Operand& operand) const;
  // No tuple of lists.
  static Term require_liftable(const Operand& operand);

  std::vector<Demand> take_demands() { return std::move(demands_); }

 private:
  template <class Make>
  Term make(std::span<const Term> operands, const Span& span, Make make_term);
  Term choose(Term condition, Term yes, Term no, const Span& span);
  Term compare_tuples(Op op, Term a, Term b, const Span& span);
  Term project(std::size_t index, std::span<const Operand> arguments, const Span& span);

  TermStore& store_;
  std::vector<Demand> demands_;
  std::vector<Term>
      dropped_;  // the scalars that pi0 and pi1 passed over, which as lists would have lifted them
};

}  // namespace tiezip
