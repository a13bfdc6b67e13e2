#include "workspace/derive_claim.hpp"

#include <fmt/core.h>

#include "prover/blocks/block_text.hpp"
#include "prover/refute/quick_test.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/print.hpp"
#include "workspace/verifying/named_claim.hpp"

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

Attempt attempt_in_time(NamedClaim& claim, const Statement& statement, Budget& budget) {
  try {
    if (claim.theorem() && quick_test(claim.store(), statement, budget) == TestOutcome::Failed)
      throw ClaimFailed(fmt::format("`{}` is false; `tiezip verify` shows a counterexample", statement.name));
    return claim.attempt(statement, budget);
  } catch (const Stopped& stopped) {
    if (stopped.reason() != StopReason::Time) throw;
    return {.stuck = {.reason = stopped.what()}};
  }
}

}  // namespace

std::optional<Derivation> derive_claim(const Spec& spec, const std::string& name, Budget& budget) {
  NamedClaim claim(spec, name);
  if (claim.statements().empty()) return std::nullopt;
  const std::set<std::string> earlier =
      claim.theorem() ? theorems_before(spec, *claim.theorem()) : std::set<std::string>();
  const auto is_stated = [&](const std::string& lemma) { return earlier.contains(lemma); };
  Derivation derivation;
  for (const Statement& statement : claim.statements()) {
    const Attempt attempt = attempt_in_time(claim, statement, budget);
    if (!attempt.theorem) {
      derivation.unproved.push_back(
          fmt::format("{} is not proved: {}", statement.name, stuck_text(claim.store(), attempt.stuck)));
      continue;
    }
    if (!claim.theorem()) {
      derivation.blocks +=
          fmt::format("{}-- {}: {} = {}\n", derivation.blocks.empty() ? "" : "\n", statement.name,
                      to_source(statement.goals[0].left), to_source(statement.goals[0].right));
    }
    derivation.blocks += block_text(outline::outline_of(claim.store(), *attempt.theorem, is_stated));
  }
  return derivation;
}

}  // namespace tiezip
