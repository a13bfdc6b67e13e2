#pragma once

#include "exec/passes/laws/induction.hpp"

// Candidates for a law, read off the first few elements. They are not trusted.
namespace tiezip {

std::optional<Shift> guess_shift(const Subject& subject);

// The likeliest first. Unless they are to be trees, none combines floats.
std::vector<Scan> guess_scans(const Subject& subject, bool are_trees);

}  // namespace tiezip
