#pragma once

#include <cstdint>
#include <string>

namespace tiezip::test {

struct RandomGeneral {
  std::string source;  // a whole spec, whose function `main` takes two lists of one level
  std::string type;    // of their elements
};

// Functions outside the templates, the same for one seed on every machine. They mix several parameters,
// nested patterns, calls in sequence and under conditions, mutual recursion, permutations, positions, and
// results of every shape, in types on which all engines give the same bits. The work may grow as 6^n.
RandomGeneral random_general(std::uint64_t seed);

}  // namespace tiezip::test
