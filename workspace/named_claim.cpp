#include "workspace/named_claim.hpp"

#include "prover/generated_claims.hpp"

namespace tiezip {

NamedClaim::NamedClaim(const Spec& spec, const std::string& name)
    : spec_(spec), prover_(spec), specialiser_(spec, prover_.store(), Purpose::Proving) {
  // The file's own comes last, and hides an imported one.
  for (const Spec* home : spec.closure()) {
    for (const ast::Claim& claim : home->file.claims) {
      if (claim.form == ast::Claim::Form::Theorem && claim.name == name) theorem_ = &claim;
    }
  }
  if (theorem_) {
    statements_.push_back(prover_.statement(*theorem_));
    return;
  }
  const auto known = spec.scope.find(name);
  if (known == spec.scope.end() || known->second.size() != 1) return;
  const std::optional<Abstraction> function = specialiser_.generic(*known->second[0]);
  if (!function) return;
  const Analysis analysis = analyse(store(), *function);
  if (analysis.function_class == FunctionClass::Hdf || analysis.function_class == FunctionClass::Cdf)
    statements_ = claims_of_factors(store(), *function, analysis.calls[0].factors);
}

std::vector<NamedClaim::Part> NamedClaim::prove(const CheckLimits& limits) {
  std::vector<Part> parts;
  for (const Statement& statement : statements_) parts.push_back(theorem_ ? prove_theorem(limits) : prove_generated(statement, limits));
  return parts;
}

NamedClaim::Part NamedClaim::prove_theorem(const CheckLimits& limits) {
  const Finding started = start_theorem(prover_, *theorem_, limits);
  if (started.verdict == Verdict::Unknown) return {finish_theorem(spec_, *theorem_, started, limits)};
  Budget budget = limits.budget();
  return {started, started.verdict == Verdict::Proved ? prover_.attempt(*theorem_, budget).theorem : std::nullopt};
}

NamedClaim::Part NamedClaim::prove_generated(const Statement& statement, const CheckLimits& limits) {
  const Finding finding = check_generated(store(), statement, limits);
  Budget budget = limits.budget();
  return {finding, finding.verdict == Verdict::Proved ? tiezip::prove(store(), statement, {}, {}, budget).theorem : std::nullopt};
}

}  // namespace tiezip
