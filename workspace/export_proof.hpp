#pragma once

#include <atomic>
#include <filesystem>
#include <vector>

#include "prover/verdict.hpp"

namespace tiezip {

struct Spec;

enum class ProofFormat { Json, Smt2, Coq, Latex, Markdown };

struct ProofExportRequest {
  std::filesystem::path spec;
  std::string claim;  // a theorem, or a function for its generated claims
  ProofFormat format = ProofFormat::Json;
  std::filesystem::path output;
  double timeout = 10;  // in seconds, for each proof
  const std::atomic<bool>* cancelled = nullptr;
};

struct ProofExport {
  // The name of each claim that is not proved, with what is known of it. If there is any, no file was
  // written.
  std::vector<std::pair<std::string, Finding>> unproved;
  // What a Coq file assumes, because Coq cannot redo it.
  std::vector<std::string> premises;
};

// Proves the claim and writes the file. SMT-LIB only states the claim, so it needs no proof. Throws Error.
ProofExport export_proof(const ProofExportRequest& request);
// The same for a spec that is loaded already.
ProofExport export_proof(const Spec& spec, const ProofExportRequest& request);

// What to tell the user of one of the unproved claims, and of one of the premises.
std::string unproved_text(const std::string& name, const Finding& finding);
std::string premise_text(const std::string& premise);

}  // namespace tiezip
