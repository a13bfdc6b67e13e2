#pragma once

#include "workspace/derivation/desk.hpp"
#include "workspace/derivation/state.hpp"

namespace tiezip::derivation {

// One text of the block, with all that follows from it. The desk must be taken to make one.
struct Version {
  std::shared_ptr<Desk> desk;
  std::string block;
  Transcript transcript;
  State state;

  // What is saved, which for an expression has the last line as its right side, and no `unfinished`.
  std::optional<NewTheorem> new_theorem;
  std::string saved_block;

  // The theorem that this is a proof of, or null if `spec` does not state it.
  const ast::Claim* theorem_within(const Spec& spec) const;
  // `spec` need only be parsed. Throws Error if it lacks the theorem.
  std::string saved_into(const Spec& spec) const;
};

// Throws Error if it is no block.
std::shared_ptr<const Version> version_of(const std::shared_ptr<Desk>& desk, std::string block);

// With `moves` in the place of an entry and the rest of its case. Throws Error if one of them does not hold.
std::shared_ptr<const Version> edited(const Version& version, const Transcript::Entry& entry,
                                      const std::string& moves);

}  // namespace tiezip::derivation
