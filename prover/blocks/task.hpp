#pragma once

#include "prover/blocks/listener.hpp"
#include "prover/blocks/step_finder.hpp"
#include "prover/search/prove.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/syntax/block_ast.hpp"

namespace tiezip {

// Ends the name of a version of a lemma that was carried over within a block.
inline constexpr const char* kInstanceSuffix = " (an instance)";

// Thrown where a block goes wrong or stops short.
struct BlockFailure {
  std::size_t line = 0;
  Stuck stuck;
};

// What all the goals of one block share.
struct BlockSetting {
  Specialiser& specialiser;
  ProofKernel& kernel;
  const Statement& statement;
  Budget& budget;
  BlockListener& listener;
  std::vector<Theorem> lemmas;  // with the block's own
};

// A goal of a block, and the place for its proof.
class Task {
 public:
  Task(BlockSetting& setting, Goal goal, Proof& proof)
      : setting_(&setting), goal_(std::move(goal)), proof_(&proof) {}

  Hints hints;

  BlockSetting& setting() const { return *setting_; }
  BlockListener& listener() const { return setting_->listener; }
  TermStore& store() const { return setting_->kernel.store(); }
  const Goal& goal() const { return goal_; }
  bool is_done() const { return proof_ == nullptr; }

  // Hands over to the goals that the inference leaves.
  std::vector<Task> branch(Inference inference);
  // Hands over to a copy.
  std::vector<Task> hand_over();
  // Goes on with the last of them, if there is one, and gives the others.
  std::vector<Task> advance(Inference inference);
  // Done afterwards if the sides differ only in what the page does not show.
  void tidy_up();
  // Hides the fact behind its tidy form. With `drops_lengths`, that does not quantify a list of which only
  // the length matters.
  void tidy_up(const std::string& fact, bool drops_lengths = false);
  void solve(const std::vector<std::string>& facts);
  void search(const Span& span);
  // Without induction, so that a wrong instance is reported at once.
  void search_briefly(const Span& span);

  // The facts and the claims of lemmas that have this name, the nearest to the goal first.
  std::vector<Warrant> warrants(const std::string& name) const;
  // The same, but there must be one.
  std::vector<Warrant> warrants(const ast::Word& name) const;
  // Adds the versions of a lemma for the functions and types in `terms`, which the theorem may not mention.
  void carry_over(const std::string& lemma, std::span<const Term> terms);
  // Makes it the fact of its name.
  void cite(const Warrant& warrant);
  // `stem`, or it with a number, such that no fact has that name.
  std::string fresh_name(const std::string& stem) const;

  Term variable(const ast::Word& name) const;
  Context context() const;
  // A scalar is repeated if `like` is a list.
  Term term(const ast::Expr& expr, Type like) const;

  [[noreturn]] void fail(const Span& span, const std::string& reason) const;
  // The stuck goal is left = right.
  [[noreturn]] void fail(const Span& span, const std::string& reason, Term left, Term right) const;
  // Runs `work`, and fails at `span` if the kernel or the specialiser refuses.
  void at(const Span& span, const std::function<void()>& work) const;

 private:
  BlockSetting* setting_;
  Goal goal_;
  Proof* proof_;
};

}  // namespace tiezip
