#include "workspace/verifying/named_claim.hpp"

#include "prover/claims/generated_claims.hpp"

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
  if (is_family(analysis.function_class))
    statements_ = claims_of_factors(store(), *function, analysis.calls[0].factors);
}

Attempt NamedClaim::attempt(const Statement& statement, Budget& budget) {
  return theorem_ ? prover_.attempt(*theorem_, budget) : prove(store(), statement, {}, {}, budget);
}

NamedClaim::Part NamedClaim::verify(const Statement& statement, const CheckLimits& limits) {
  Finding finding =
      theorem_ ? start_theorem(prover_, *theorem_, limits) : check_generated(store(), statement, limits);
  if (theorem_ && finding.verdict == Verdict::Unknown)
    finding = finish_theorem(spec_, *theorem_, finding, limits);
  Budget budget = limits.budget();
  return {finding, finding.verdict == Verdict::Proved ? attempt(statement, budget).theorem : std::nullopt};
}

}  // namespace tiezip
