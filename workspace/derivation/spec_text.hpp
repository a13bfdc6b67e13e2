#pragma once

#include "rewriter/modules/spec.hpp"
#include "workspace/derivation/subject.hpp"

// Reads and writes `proof` blocks in the text of a spec, which need only be parsed. A block is whole lines,
// with
// \n between them and none after the last. In the spec they end as its first line does.
namespace tiezip::derivation {

// Of the spec's own. Null if there is none.
const ast::Claim* theorem_in(const Spec& spec, const std::string& name);

// Empty if it has none.
std::string block_under(const ast::Claim& theorem);
// A block of these moves, at the spec's margin.
std::string new_block(const Spec& spec, const std::string& moves);

// The spec's text, with every other byte as it was.
std::string with_block(const ast::Claim& theorem, const std::string& block);
std::string with_theorem(const Spec& spec, const NewTheorem& theorem, const std::string& block);

// The theorem's first line, and the name that it gets in that spec.
std::string heading_of(const Spec& spec, const NewTheorem& theorem);
std::string name_of(const Spec& spec, const NewTheorem& theorem);

// What someone has typed, with spaces for line endings and none at its ends.
std::string one_line(std::string typed);

}  // namespace tiezip::derivation
