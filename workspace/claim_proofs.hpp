#pragma once

#include "prover/blocks/outline.hpp"
#include "workspace/named_claim.hpp"

namespace tiezip {

// The proof of a theorem, or those of the claims that are generated for a function.
class ClaimProofs {
 public:
  struct Part {
    Statement statement;
    Attempt attempt;
  };

  // Has no parts if `name` is neither a theorem's nor that of an HDF or a CDF. The spec must outlive it.
  // Throws ClaimFailed if a test shows that the theorem is false, and Stopped.
  ClaimProofs(const Spec& spec, const std::string& name, Budget& budget);

  TermStore& store() { return claim_.store(); }
  const std::vector<Part>& parts() const { return parts_; }
  // Of a part that is proved. It cites the theorems that stand before the claim, and spells out other lemmas.
  outline::Outline outline_of(const Part& part);

 private:
  NamedClaim claim_;
  std::set<std::string> earlier_;
  std::vector<Part> parts_;
};

struct Derivation {
  std::string blocks;                 // one for each part that is proved
  std::vector<std::string> unproved;  // where each other part is stuck
};

// Nothing if `name` is no claim's. Throws as ClaimProofs does.
std::optional<Derivation> derive_claim(const Spec& spec, const std::string& name, Budget& budget);

}  // namespace tiezip
