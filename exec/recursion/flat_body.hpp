#pragma once

#include "exec/recursion/program.hpp"

namespace tiezip::recursion {

// One call in a body. Its terms make no call: they read earlier sites' results from variables.
struct Site {
  Term is_made;  // whether evaluation by need would make the call
  std::vector<Term> arguments;
  Term result;  // a variable, which means nothing where the call is not made
};

struct SiteGroup {
  std::size_t callee = 0;
  std::vector<Site> sites;
};

// A body without branches around its calls, so that many environments can go through it at once.
struct FlatBody {
  std::vector<SiteGroup> groups;  // in the order in which they run
  Term result;
  // If the result is a 64-bit integer that is the sum of the calls that are made and of a term of its own,
  // that term. No call then waits for another.
  Term own_part;
};

// For a program without lazy parameters. None if two calls each decide, somewhere, whether the other is made.
std::optional<FlatBody> flatten(TermStore& store, const Program& program, const Definition& definition);

}  // namespace tiezip::recursion
