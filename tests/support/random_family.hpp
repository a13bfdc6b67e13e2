#pragma once

#include <cstdint>
#include <string>

namespace tiezip::test {

struct RandomFamily {
  std::string source;    // a whole spec
  std::string function;  // the name of its root
  std::string type;      // of the root's elements, as --type takes it
  bool is_cross = false;
};

// An HDF or a CDF with its callees, the same for one seed on every machine. It mixes equations and templates,
// both constructors, id, inv, mutual recursion, positional adjusters, pairs and several types, on all of
// which every engine must give the same bits. It is defined up to level 20.
RandomFamily random_family(std::uint64_t seed);
// The same, but with HDFs and CDFs that call each other.
RandomFamily random_mixed_family(std::uint64_t seed);

}  // namespace tiezip::test
