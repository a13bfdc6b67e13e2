#include "workspace/export_proof.hpp"

#include <fmt/core.h>

#include "prover/export/certificate.hpp"
#include "prover/export/coq.hpp"
#include "prover/export/paper.hpp"
#include "prover/export/smtlib.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/files.hpp"
#include "workspace/spec_files.hpp"
#include "workspace/specs.hpp"
#include "workspace/verify_report.hpp"
#include "workspace/verifying/named_claim.hpp"

namespace tiezip {
namespace {

std::string text_of(NamedClaim& claim, const ProofExportRequest& request, ProofExport& result) {
  const CheckLimits limits{.seconds = request.timeout, .cancelled = request.cancelled};
  if (request.format == ProofFormat::Smt2) {
    Budget budget = limits.budget();
    for (const Statement& statement : claim.statements()) {
      if (is_vacuous(claim.store(), statement, budget))
        result.unproved.emplace_back(statement.name, vacuity(statement));
    }
    return !result.unproved.empty() ? "" : to_smtlib(claim.store(), claim.statements(), budget);
  }
  std::vector<Theorem> theorems;
  for (const Statement& statement : claim.statements()) {
    const auto [finding, theorem] = claim.verify(statement, limits);
    if (theorem) {
      theorems.push_back(*theorem);
    } else {
      result.unproved.emplace_back(statement.name, finding);
    }
  }
  if (!result.unproved.empty()) return "";
  if (request.format == ProofFormat::Json) return to_certificate(theorems);
  if (request.format != ProofFormat::Coq) {
    const auto markup = request.format == ProofFormat::Latex ? latex_markup() : markdown_markup();
    return to_paper(claim.store(), request.claim, theorems, *markup);
  }
  Budget unlimited(std::chrono::duration<double>::max(), request.cancelled);
  CoqFile file = to_coq(claim.store(), theorems, unlimited);
  result.premises = std::move(file.premises);
  return std::move(file.text);
}

}  // namespace

ProofExport export_proof(const ProofExportRequest& request) {
  return export_proof(*open_spec(request.spec), request);
}

ProofExport export_proof(const Spec& spec, const ProofExportRequest& request) {
  NamedClaim claim(spec, request.claim);
  if (claim.statements().empty()) {
    throw Error(fmt::format(fmt::runtime(
                                spec.scope.contains(request.claim)
                                    ? "`{}` is no HDF, CDF or mixed family, so no claims are generated for it"
                                    : "there is no theorem or function named `{}`"),
                            request.claim),
                fmt::format("`tiezip verify {}` lists the claims", spec.source->name()));
  }
  for (const Spec* home : spec.closure()) require_no_source("-o", request.output, home->source->name());
  OutputFile output(request.output);
  ProofExport result;
  const std::string text = text_of(claim, request, result);
  if (result.unproved.empty()) {
    if (request.cancelled && *request.cancelled) throw Stopped(StopReason::Cancelled);
    output.write(text);
    output.commit();
  }
  return result;
}

std::string unproved_text(const std::string& name, const Finding& finding) {
  std::string text = fmt::format("`{}` is not proved, so nothing was written; its verdict is {}", name,
                                 name_of(finding.verdict));
  for (const std::string& line : details_of(finding)) text += "\n  " + line;
  return text;
}

std::string premise_text(const std::string& premise) {
  return "Coq cannot redo this fact, so the theorem assumes it as the premise " + premise;
}

}  // namespace tiezip
