#pragma once

#include "rewriter/base/budget.hpp"
#include "rewriter/rules/rule_book.hpp"
#include "rewriter/rules/rule_code.hpp"

namespace tiezip {

// Rewrites from the leaves up by the axioms, the clauses and arithmetic, until none applies. It uses L0 and
// L3 only where a pattern needs the other constructor.
//
// Each call adds its steps to `steps`, unless that is null. It throws Stopped when the budget runs out, and
// Error when the rules loop, or a term or the rewriting nests past limits::kTermDepth.
class Normaliser {
 public:
  // More rules: the steps to take from a term whose operands are normal, or none.
  using Extension = std::function<std::vector<Step>(Term)>;

  Normaliser(RuleBook& book, Budget& budget, Extension extension = {});
  Normaliser(Normaliser&&) noexcept;
  ~Normaliser();

  Term normal(Term term, std::vector<Step>* steps = nullptr);

  // A normal list as a Join by `constructor` of normal lists. No term, and no steps, if it cannot be seen so.
  Term split(Term list, Constructor constructor, std::vector<Step>* steps = nullptr);

  // A normal term with each list in it that is written out in full turned into ties of singletons.
  Term as_ties(Term term, std::vector<Step>* steps = nullptr);

 private:
  struct Halves {
    Term left;
    Term right;
    explicit operator bool() const { return static_cast<bool>(left); }
  };
  class Within;
  struct Head;
  struct Candidate;
  using Operands = std::span<const Term>;

  void start(std::vector<Step>* steps);
  Term& normal_form(Term term);
  Head& head_of(Term term);
  Term normalise(Term term);
  Term calculate(Term term);
  // Each gives the normal form of `like` with other operands, which are normal.
  Term reduce(Head& head, Term like, Operands operands);
  Term reduce_otherwise(Head& head, Term like, Operands operands);
  Term reduce_once_for_all(Head& head, Term like, Operands operands);
  // Likewise, but no term if the rules do not apply.
  Term reduce_by_splitting(Head& head, Term like, Operands operands);
  Term fire(Candidate& candidate, Term like, Operands operands);
  Term fire_and_record(Candidate& candidate, Term like, Operands operands);
  Term run_code(Candidate& candidate, Operands operands);
  Term make(const RuleCode::Make& part, Head*& head, const Term* slots);
  bool fit(Term pattern, std::span<Term> operands);
  Halves halves_of(Term list, Constructor constructor);
  Halves halves_by_axiom(Term list, Constructor constructor);
  Halves interchange(Term join);
  Term tie_up(Term term);
  void record(Reason reason, const std::string& rule, Term from, Term to);
  void forget_steps_after(std::size_t count);
  std::size_t steps_taken() const { return steps_ ? steps_->size() : 0; }

  RuleBook& book_;
  TermStore& store_;
  Budget& budget_;
  Extension extension_;
  static constexpr std::size_t kPageSize = 256;
  std::vector<std::unique_ptr<std::array<Term, kPageSize>>> normal_forms_;  // by id
  std::vector<Term> rewriting_;  // the terms that are being rewritten, from the outermost in
  std::unordered_map<const BuiltInRule*, std::unique_ptr<Head>> heads_;
  std::vector<Step>* steps_ = nullptr;
  Position position_;
  int depth_ = 0;
};

}  // namespace tiezip
