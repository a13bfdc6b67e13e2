#pragma once

#include "prover/search/prove.hpp"
#include "rewriter/specialise/specialiser.hpp"

namespace tiezip {

struct BlockSetting;

// Proves `statement`, which `specialiser` made of `claim` in `store`: by the claim's `proof` block if it has
// one, and otherwise by search alone. A block that is wrong or unfinished gives no theorem, and the reason
// starts with its line. Several lemmas may share a name, as one theorem at several types does.
Attempt prove_claim(Specialiser& specialiser, TermStore& store, const ast::Claim& claim,
                    const Statement& statement, std::span<const Theorem> lemmas, Budget& budget);

// What the block makes of each claim, which the kernel has yet to certify. Throws BlockFailure, unless the
// setting's listener catches it.
std::vector<Proof> follow_block(BlockSetting& setting, std::span<const Rule> claims, const ast::Block& block);

// The names that a block gives as reasons, facts or lemmas.
std::set<std::string> names_cited_in(const ast::Block& block);
std::set<std::string> names_cited_in(const ast::Claim& claim);

}  // namespace tiezip
