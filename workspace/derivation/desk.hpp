#pragma once

#include <deque>
#include <mutex>

#include "prover/blocks/transcript.hpp"
#include "prover/claims/claims.hpp"
#include "workspace/derivation/subject.hpp"

namespace tiezip::derivation {

// One subject in one text of a spec, with the terms and the lemmas that all the versions of its block share.
class Desk {
 public:
  // Throws Error if the spec has no such subject.
  Desk(std::shared_ptr<const Spec> spec, Subject subject);

  const Spec& spec() const { return *spec_; }
  const Subject& subject() const { return subject_; }
  bool is_expression() const { return subject_.form == Subject::Form::Expression; }
  // Nothing if the spec states the theorem.
  const std::optional<NewTheorem>& new_theorem() const { return new_theorem_; }
  // In the spec, or in a copy to which the new theorem is added.
  const ast::Claim& claim() const { return *claim_; }
  bool is_defined(const std::string& name) const { return working_->scope.contains(name); }

  // All below needs the lock, and works within these limits.
  [[nodiscard]] std::unique_lock<std::mutex> take(const CheckLimits& limits);

  const CheckLimits& limits() const { return limits_; }
  Budget& budget() { return budget_; }
  TermStore& store() { return prover_.store(); }
  ProofKernel& kernel() { return kernel_; }
  const Statement& statement() { return prover_.statement(*claim_); }

  // Terms may point into what they were read from, so it is kept.
  const Source& keep(std::string text) { return sources_.emplace_back("<derivation>", std::move(text)); }
  // Throws Error if it is no block.
  Transcript follow(const std::string& block, TextRange fresh = {});
  BlockSetting setting(std::vector<Theorem> lemmas);

 private:
  void gather_lemmas(const std::set<std::string>& cited);

  std::shared_ptr<const Spec> spec_;
  Subject subject_;
  std::optional<NewTheorem> new_theorem_;
  std::shared_ptr<const Spec> working_;
  const ast::Claim* claim_;
  std::mutex mutex_;
  CheckLimits limits_;
  Budget budget_;
  std::deque<Source> sources_;
  TheoremProver prover_;
  ProofKernel kernel_;
  BlockListener silent_;
  std::optional<std::set<std::string>> cited_;  // the theorems that `lemmas_` were gathered for
  std::vector<Theorem> lemmas_;
};

// The goal at which a case is unfinished, to try things on. The desk must be taken.
class OpenGoal {
 public:
  // Throws Error if the case is not open.
  OpenGoal(Desk& desk, const Transcript::Case& open);
  OpenGoal(const OpenGoal&) = delete;
  OpenGoal& operator=(const OpenGoal&) = delete;

  Desk& desk() const { return desk_; }
  const Task& task() const { return task_; }
  const Goal& goal() const { return task_.goal(); }
  const std::vector<Theorem>& lemmas() const { return setting_.lemmas; }
  // The names that a step can give: of facts, the latest first, and then of lemmas.
  std::vector<std::string> citable() const;

 private:
  Desk& desk_;
  BlockSetting setting_;
  Proof proof_;
  Task task_;
};

// The spec with another text. Throws Error.
std::shared_ptr<const Spec> reloaded(const Spec& spec, std::string text);

}  // namespace tiezip::derivation
