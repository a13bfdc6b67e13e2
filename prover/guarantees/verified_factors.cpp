#include "prover/guarantees/verified_factors.hpp"

#include <bit>

#include <fmt/core.h>

#include "prover/claims/generated_claims.hpp"
#include "prover/claims/level_check.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/print.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

constexpr int kLevelsChecked = 5;

// A modulus has roots of unity of only so many orders, and the claim is not defined past them.
int top_level_for(const Statement& claim) {
  int top = kLevelsChecked;
  for (const Term term : terms_behind(claim)) {
    if ((term.is(Kind::Roots) || term.is(Kind::Twiddles)) && term.type().base() == Base::Mod)
      top = std::min(top, std::countr_zero(term.type().modulus() - 1));
  }
  return top;
}

void require(TermStore& store, const Statement& claim, Budget& budget) {
  Tester tester(store, claim, budget);
  const Finding finding = check_levels(store, claim, top_level_for(claim), tester, budget);
  budget.check();
  if (finding.verdict == Verdict::Checked && finding.reason.empty()) return;
  std::string message = fmt::format("the claim `{}` fails for `{}`", claim.name,
                                    to_source(claim.goals[0].left, {.limit = 200}));
  if (!finding.counterexample) throw ClaimFailed(message + ": " + finding.reason);
  for (const Counterexample::Entry& entry : finding.counterexample->values)
    message += entry.is_definition ? ", with " + entry.value
                                   : fmt::format(", with {} = {}", entry.name, entry.value);
  throw ClaimFailed(message);
}

// The body that runs, with its helpers unfolded, must be the function that the user wrote.
Statement unfolding_claim(const Analysis& analysis) {
  Statement claim{.name = "unfolding",
                  .variables = analysis.function.parameters,
                  .goals = {{.left = analysis.function.body, .right = analysis.body}}};
  claim.functions = functions_run_by(sides_of(claim.goals[0]));
  std::erase_if(claim.functions, [](const Function* function) { return !function->is_quantified(); });
  return claim;
}

}  // namespace

VerifiedFactors verify_factors(TermStore& store, Analysis analysis, Budget& budget) {
  if (analysis.obstacle) throw std::logic_error("a function outside the templates has no factors");
  if (analysis.body != analysis.function.body) require(store, unfolding_claim(analysis), budget);
  std::unordered_map<Term, const Factors*> verified;
  for (TemplateCall& call : analysis.calls) {
    // Another call of one function takes the factors that were verified for it.
    if (const auto [known, is_new] = verified.try_emplace(call.whole.body, &call.factors); !is_new) {
      call.factors = *known->second;
      continue;
    }
    for (const Statement& claim : claims_of_factors(store, call.whole, call.factors))
      require(store, claim, budget);
    if (const auto fault = fault_in_rounds(store, call.factors))
      throw ClaimFailed("the claim `rounds` fails: " + *fault);
  }
  return VerifiedFactors(std::move(analysis));
}

}  // namespace tiezip
