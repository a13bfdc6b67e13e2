#include "workspace/derivation/desk.hpp"

#include <fmt/core.h>

#include "prover/blocks/block.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/rules/names.hpp"
#include "rewriter/syntax/block_parser.hpp"
#include "workspace/derivation/spec_text.hpp"
#include "workspace/specs.hpp"

namespace tiezip::derivation {
namespace {

// Of the time, for proving the earlier theorems that no step cites yet.
constexpr double kShareOfLemmas = 0.2;

std::shared_ptr<const Spec> stating(const std::shared_ptr<const Spec>& spec, const Subject& subject,
                                    std::optional<NewTheorem> theorem) {
  if (!theorem) return spec;
  if (subject.form == Subject::Form::Expression) theorem->variables += " " + theorem->right;
  return reloaded(*spec, with_theorem(*spec, *theorem, ""));
}

const Goal& gap_of(const Transcript::Case& open) {
  if (!open.is_open()) throw Error("this case is not open", "go on from one of its lines first");
  return open.entries.back().goal;
}

}  // namespace

std::shared_ptr<const Spec> reloaded(const Spec& spec, std::string text) {
  return SpecLoader(library_folder()).load(spec.source->name(), std::move(text));
}

Desk::Desk(std::shared_ptr<const Spec> spec, Subject subject)
    : spec_(std::move(spec)),
      subject_(std::move(subject)),
      new_theorem_(subject_.form == Subject::Form::Theorem ? std::nullopt
                                                           : std::optional(theorem_about(*spec_, subject_))),
      working_(stating(spec_, subject_, new_theorem_)),
      claim_(new_theorem_ ? &working_->file.claims.back() : theorem_in(*spec_, subject_.text)),
      prover_(*working_),
      kernel_(prover_.store(), budget_) {
  if (!claim_) throw Error(fmt::format("there is no theorem `{}`", subject_.text), "state it again");
}

std::unique_lock<std::mutex> Desk::take(const CheckLimits& limits) {
  std::unique_lock lock(mutex_);
  limits_ = limits;
  budget_ = limits.budget();
  return lock;
}

void Desk::gather_lemmas(const std::set<std::string>& cited) {
  std::set<std::string> theorems = cited_.value_or(std::set<std::string>());
  for (const Spec* home : working_->closure()) {
    for (const ast::Claim& claim : home->file.claims) {
      if (cited.contains(claim.name) && std::ranges::count(lemmas_, claim.name, &Theorem::name) == 0)
        theorems.insert(claim.name);
    }
  }
  if (theorems == cited_) return;
  Budget spare = limits_.budget(kShareOfLemmas);
  lemmas_ = prover_.lemmas_for(*claim_, theorems, budget_, spare);
  cited_ = std::move(theorems);
}

Transcript Desk::follow(const std::string& block, TextRange fresh) {
  const std::vector<Token> tokens = tokenise(keep(block));
  if (tokens.empty() || !tokens[0].is_word("proof")) throw Error("this is no `proof` block");
  const ast::Block parsed = parse_block(tokens);
  gather_lemmas(names_cited_in(parsed));
  Transcript transcript = transcribe(setting(lemmas_), parsed, fresh);
  if (!is_expression()) return transcript;
  // The variable that stands for the result must not turn up in a line, not even for its length.
  const FreeNames result = free_names(statement().goals[0].right);
  for (Transcript::Entry& entry : transcript.cases[0].entries)
    std::erase_if(entry.goal.variables, [&](Term variable) { return result.variables.contains(variable); });
  return transcript;
}

BlockSetting Desk::setting(std::vector<Theorem> lemmas) {
  return {prover_.specialiser(), kernel_, statement(), budget_, silent_, std::move(lemmas)};
}

OpenGoal::OpenGoal(Desk& desk, const Transcript::Case& open)
    : desk_(desk), setting_(desk.setting(open.lemmas)), task_(setting_, gap_of(open), proof_) {}

std::vector<std::string> OpenGoal::citable() const {
  std::vector<std::string> names;
  const auto add = [&](const std::string& name) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  };
  for (std::size_t i = goal().facts.size(); i-- > 0;) add(goal().facts[i].name);
  for (std::size_t i = lemmas().size(); i-- > 0;) {
    if (!lemmas()[i].name().ends_with(kInstanceSuffix)) add(lemmas()[i].name());
  }
  return names;
}

}  // namespace tiezip::derivation
