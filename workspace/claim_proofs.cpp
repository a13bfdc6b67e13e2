#include "workspace/claim_proofs.hpp"

#include <fmt/core.h>

#include "prover/blocks/block_text.hpp"
#include "prover/refute/quick_test.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/print.hpp"

namespace tiezip {
namespace {

std::set<std::string> theorems_before(const Spec& spec, const ast::Claim& theorem) {
  std::set<std::string> names;
  for (const Spec* home : spec.closure()) {
    for (const ast::Claim& claim : home->file.claims) {
      if (&claim == &theorem) return names;
      names.insert(claim.name);
    }
  }
  return names;
}

}  // namespace

ClaimProofs::ClaimProofs(const Spec& spec, const std::string& name, Budget& budget) : claim_(spec, name) {
  const ast::Claim* theorem = claim_.theorem();
  if (theorem) earlier_ = theorems_before(spec, *theorem);
  for (const Statement& statement : claim_.statements()) {
    if (theorem && quick_test(store(), statement, budget) == TestOutcome::Failed)
      throw ClaimFailed(fmt::format("`{}` is false; `tiezip verify` shows a counterexample", name));
    parts_.push_back({statement, claim_.attempt(statement, budget)});
  }
}

outline::Outline ClaimProofs::outline_of(const Part& part) {
  return outline::outline_of(store(), part.attempt.theorem.value(),
                             [&](const std::string& name) { return earlier_.contains(name); });
}

std::optional<Derivation> derive_claim(const Spec& spec, const std::string& name, Budget& budget) {
  ClaimProofs proofs(spec, name, budget);
  if (proofs.parts().empty()) return std::nullopt;
  Derivation derivation;
  for (const ClaimProofs::Part& part : proofs.parts()) {
    const auto& [statement, attempt] = part;
    if (!attempt.theorem) {
      derivation.unproved.push_back(
          fmt::format("{} is not proved: {}", statement.name, stuck_text(proofs.store(), attempt.stuck)));
      continue;
    }
    if (statement.name != name) {
      derivation.blocks +=
          fmt::format("{}-- {}: {} = {}\n", derivation.blocks.empty() ? "" : "\n", statement.name,
                      to_source(statement.goals[0].left), to_source(statement.goals[0].right));
    }
    derivation.blocks += block_text(proofs.outline_of(part));
  }
  return derivation;
}

}  // namespace tiezip
