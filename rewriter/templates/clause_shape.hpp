#pragma once

#include "rewriter/templates/family.hpp"
#include "rewriter/templates/opener.hpp"

namespace tiezip {

// A function's two clauses, read as a member whose callees are still terms.
struct ClauseShape {
  Member member;
  std::array<Term, 2> callees;  // for f0 and f1; no term for id
};

// `call` is a callee with constant or symbolic scalar arguments. Throws Outside.
ClauseShape shape_of(TermStore& store, Opener& opener, Term call);

}  // namespace tiezip
