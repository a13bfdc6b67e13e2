#pragma once

#include <optional>

#include "rewriter/terms/abstraction.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

struct FamilyCall {
  enum class Form { Id, Inv, Member };
  Form form = Form::Id;
  std::size_t member = 0;
  friend bool operator==(const FamilyCall&, const FamilyCall&) = default;
};

// One instance of a template:
//
//   f [x]         = t [x]
//   f (p split q) = k v w join j v w   where v = f0 (g p q); w = f1 (h p q)
//
// t has one list parameter and the others two, all of level n. Each body is a list that is local (see
// local.hpp), and t uses no position.
struct Member {
  std::string name;
  Constructor split = Constructor::Tie;
  Constructor join = Constructor::Tie;
  Abstraction t, g, h, k, j;
  FamilyCall f0, f1;
  std::string origin;  // the user's function that it is, or is a factor of
};

inline bool is_cross(const Member& member) { return member.split != member.join; }

// A template function with all that it calls. The members' input types may differ; their output type is one.
struct Family {
  FamilyCall root;
  std::vector<Member> members;
  Type input;                 // the root's element type
  Type output;                // every member's
  std::vector<Term> scalars;  // the variables, beside their parameters, that the adjusters use
};

// For an HDF or a CDF, f = up . down. For a CDF also inv . down = homogeneous, so f = up . inv . homogeneous.
// For a mixed family, f = up . permutation . down, where down joins as it splits.
struct Factors {
  Family down;
  std::optional<Family> homogeneous;
  Family up;
  std::optional<Family> permutation;
};

// For each member, the members that it calls.
std::vector<std::vector<std::size_t>> callees_in(const Family& family);

// 0 for id and inv, else one more than the highest among the other callees. None under mutual recursion.
std::optional<int> order_of(const Family& family);

// Theorems 6, 9 and 10, or their like for a mixed family, with each member that comes out as id or inv
// replaced by it.
Factors factorise(TermStore& store, const Family& family);

// Whether all its adjusters leave the elements as they are.
bool adjusts_nothing(TermStore& store, const Member& member);

// The family's root applied to `list`, through new Functions with the clauses shown at Member.
Term apply_family(TermStore& store, const Family& family, Term list);

// The rounds that the factors take on a cube of that level, by their recurrence.
int scheduled_rounds(TermStore& store, const Factors& factors, int level);

// Theorems 11 and 12, and a route between two phases: the rounds are at most this many times the level.
inline int rounds_per_level(const Factors& factors) {
  if (factors.permutation) return 4;
  return factors.homogeneous ? 3 : 2;
}

}  // namespace tiezip
