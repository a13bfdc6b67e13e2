#pragma once

#include <filesystem>
#include <vector>

#include "prover/verdict.hpp"

namespace tiezip {

enum class ProofFormat { Json, Smt2, Coq, Latex, Markdown };

struct ProofExportRequest {
  std::filesystem::path spec;
  std::string claim;  // a theorem, or a function for its generated claims
  ProofFormat format = ProofFormat::Json;
  std::filesystem::path output;
  double timeout = 10;  // in seconds, for each proof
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

}  // namespace tiezip
