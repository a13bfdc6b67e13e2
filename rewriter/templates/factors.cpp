#include <map>
#include <utility>

#include "rewriter/templates/family.hpp"
#include "rewriter/templates/local.hpp"

namespace tiezip {
namespace {

using Shape = FamilyCall::Form;

Abstraction projection(TermStore& store, std::initializer_list<const char*> names, Type element,
                       std::size_t index) {
  Abstraction chosen;
  for (const char* name : names)
    chosen.parameters.push_back(store.variable(name, Type::list(element, Level::of_variable(0))));
  chosen.body = chosen.parameters[index];
  return chosen;
}

template <class Change>
void change_callees(Family& family, Change change) {
  family.root = change(family.root);
  for (Member& member : family.members) {
    member.f0 = change(member.f0);
    member.f1 = change(member.f1);
  }
}

// A member that adjusts nothing has the clauses of id, or of inv, provided that its callees are that function
// too.
void recognise_id_and_inv(TermStore& store, Family& family) {
  std::vector<Shape> shapes;
  for (const Member& member : family.members) {
    shapes.push_back(!adjusts_nothing(store, member) ? Shape::Member
                     : member.split == member.join   ? Shape::Id
                                                     : Shape::Inv);
  }
  const auto shape_of = [&](const FamilyCall& callee) {
    return callee.form == Shape::Member ? shapes[callee.member] : callee.form;
  };
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      const Member& member = family.members[i];
      if (shapes[i] == Shape::Member ||
          (shape_of(member.f0) == shapes[i] && shape_of(member.f1) == shapes[i]))
        continue;
      shapes[i] = Shape::Member;
      has_changed = true;
    }
  }
  change_callees(family, [&](const FamilyCall& callee) {
    return shape_of(callee) == Shape::Member ? callee : FamilyCall{shape_of(callee)};
  });
}

void drop_uncalled(Family& family) {
  std::vector<Member> kept;
  std::map<std::size_t, std::size_t> places;
  const std::function<FamilyCall(const FamilyCall&)> keep = [&](const FamilyCall& callee) {
    if (callee.form != Shape::Member) return callee;
    const auto [place, is_new] = places.try_emplace(callee.member, kept.size());
    if (is_new) {
      const Member& member = family.members[callee.member];
      kept.push_back(member);
      const std::pair callees{keep(member.f0), keep(member.f1)};
      std::tie(kept[place->second].f0, kept[place->second].f1) = callees;
    }
    return FamilyCall{Shape::Member, place->second};
  };
  family.root = keep(family.root);
  family.members = std::move(kept);
}

Family simplified(TermStore& store, Family family, const std::string& suffix) {
  recognise_id_and_inv(store, family);
  drop_uncalled(family);
  for (Member& member : family.members) member.name += suffix;
  return family;
}

void drop_descent(TermStore& store, Family& family) {
  family.input = family.output;
  for (Member& member : family.members) {
    member.t = projection(store, {"x"}, family.output, 0);
    member.g = projection(store, {"p", "q"}, family.output, 0);
    member.h = projection(store, {"p", "q"}, family.output, 1);
  }
}

FamilyCall inv_as_id(const FamilyCall& callee) { return callee.form == Shape::Inv ? FamilyCall{} : callee; }

}  // namespace

bool adjusts_nothing(TermStore& store, const Member& member) {
  return is_projection(store, member.t, 0) && is_projection(store, member.g, 0) &&
         is_projection(store, member.h, 1) && is_projection(store, member.k, 0) &&
         is_projection(store, member.j, 1);
}

Factors factorise(TermStore& store, const Family& family) {
  Family down = family;
  for (Member& member : down.members) {
    member.k = projection(store, {"v", "w"}, family.output, 0);
    member.j = projection(store, {"v", "w"}, family.output, 1);
  }

  Family up = family;
  drop_descent(store, up);
  for (Member& member : up.members) member.split = member.join;
  change_callees(up, inv_as_id);

  Factors factors{.up = simplified(store, up, "_up")};
  Family homogeneous = down;
  for (Member& member : homogeneous.members) member.join = member.split;
  if (std::ranges::all_of(family.members, is_cross)) {
    factors.down = simplified(store, down, "_down");
    change_callees(homogeneous, [](const FamilyCall& callee) {
      return callee.form == Shape::Member ? callee
                                          : FamilyCall{callee.form == Shape::Id ? Shape::Inv : Shape::Id};
    });
    factors.homogeneous = simplified(store, homogeneous, "_homogeneous");
  } else if (std::ranges::none_of(family.members, is_cross)) {
    factors.down = simplified(store, down, "_down");
  } else {
    change_callees(homogeneous, inv_as_id);
    factors.down = simplified(store, homogeneous, "_split");
    drop_descent(store, down);
    factors.permutation = simplified(store, down, "_permutation");
  }
  return factors;
}

}  // namespace tiezip
