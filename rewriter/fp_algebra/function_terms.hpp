#pragma once

#include <unordered_map>

#include "rewriter/fp/program.hpp"
#include "rewriter/terms/printed_term.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip::fp {

// FP's functions as terms of one abstract type. Each form, primitive, constant and name is an opaque function
// of its parts, and of one more operand, which is its place in the program. A composition has two parts. It
// is flat if the first is no composition, so that f:g:h is f:(g:h), and f, g and h are its stages.
class FunctionTerms {
 public:
  // Unless it keeps places, functions that are written alike are one term.
  FunctionTerms(const Program& program, bool keeps_places) : program_(program), keeps_places_(keeps_places) {}

  TermStore& store() { return store_; }
  const Program& program() const { return program_; }
  bool keeps_places() const { return keeps_places_; }

  // Flat. Where places are kept, `function` must last as long as this does.
  Term term_of(const Expr& function) { return convert(function, false); }
  // Its undefined names are variables, and so are its places: one for each head.
  Term pattern_of(const Expr& function) { return convert(function, true); }
  // No term for an undefined name.
  Term body_of(Term call);
  // Whether it holds no undefined name.
  bool is_closed(Term term) const;
  Expr expr_of(Term term, Budget& budget) const;
  // Past `limit` bytes the text ends in an ellipsis.
  PrintedTerm printed(Term term, std::size_t limit) const;

  // The function without its parts. `term` is no variable.
  const Expr& head(Term term) const { return heads_.at(&term.function()); }
  bool is(Term term, Form form) const { return term.is(Kind::Call) && head(term).form == form; }
  static std::span<const Term> parts(Term term) { return term.operands().first(term.operands().size() - 1); }
  static Term place(Term term) { return term.operands().back(); }
  Term nowhere() { return store_.integer(0, Base::Int); }

  std::vector<Term> stages(Term term) const;
  // Flat, if they are; `id` of none.
  Term composed(std::span<const Term> functions);
  // A composition whose parts are flat, made flat. Anything else stays.
  Term regrouped(Term term) { return is(term, Form::Compose) ? composed(parts(term)) : term; }

 private:
  Term convert(const Expr& function, bool is_pattern);
  const Function& function_for(const Expr& function);
  void print(Term term, PrintedPart part, std::size_t limit, PrintedTerm& out) const;

  const Program& program_;
  bool keeps_places_;
  TermStore store_;
  Type type_ = Type::abstract("function");
  std::unordered_map<std::string, const Function*> functions_;
  std::unordered_map<const Function*, Expr> heads_;
  std::unordered_map<std::size_t, Term> bodies_;
  std::vector<const Expr*> places_{nullptr};
};

}  // namespace tiezip::fp
