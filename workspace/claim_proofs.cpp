#include "workspace/claim_proofs.hpp"

#include <fmt/core.h>

#include "prover/blocks/block_text.hpp"
#include "prover/generated_claims.hpp"
#include "prover/refute/quick_test.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/print.hpp"

namespace tiezip {
namespace {

// The file's own hides an imported one. Null if there is none.
const ast::Claim* theorem_named(const Spec& spec, const std::string& name) {
  const ast::Claim* found = nullptr;
  for (const Spec* home : spec.closure()) {
    for (const ast::Claim& claim : home->file.claims) {
      if (claim.form == ast::Claim::Form::Theorem && claim.name == name) found = &claim;
    }
  }
  return found;
}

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

ClaimProofs::ClaimProofs(const Spec& spec, const std::string& name, Budget& budget)
    : prover_(spec), specialiser_(spec, prover_.store(), Purpose::Proving) {
  if (const ast::Claim* theorem = theorem_named(spec, name)) {
    earlier_ = theorems_before(spec, *theorem);
    prove_theorem(*theorem, budget);
  } else if (const auto known = spec.scope.find(name);
             known != spec.scope.end() && known->second.size() == 1) {
    prove_generated(*known->second[0], budget);
  }
}

void ClaimProofs::prove_theorem(const ast::Claim& theorem, Budget& budget) {
  const Statement& statement = prover_.statement(theorem);
  if (quick_test(store(), statement, budget) == TestOutcome::Failed)
    throw ClaimFailed(fmt::format("`{}` is false; `tiezip verify` shows a counterexample", theorem.name));
  parts_.push_back({statement, prover_.attempt(theorem, budget)});
}

void ClaimProofs::prove_generated(const ast::Definition& definition, Budget& budget) {
  const std::optional<Abstraction> function = specialiser_.generic(definition);
  if (!function) return;
  const Analysis analysis = analyse(store(), *function);
  if (analysis.function_class != FunctionClass::Hdf && analysis.function_class != FunctionClass::Cdf) return;
  for (const Statement& claim : claims_of_factors(store(), *function, analysis.calls[0].factors))
    parts_.push_back({claim, prove(store(), claim, {}, {}, budget)});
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
