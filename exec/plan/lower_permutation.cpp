#include "exec/plan/lower_permutation.hpp"

#include <cmath>
#include <limits>
#include <map>

#include <fmt/core.h>

#include "exec/data/memory.hpp"
#include "exec/plan/cost.hpp"
#include "exec/plan/editing.hpp"
#include "exec/plan/permutation.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/templates/cost.hpp"

namespace tiezip {
namespace {

// The passes on a plan hold it a few times over.
constexpr double kCopiesOfTable = 4;

// f (p split q) = low p join high q. Movers come in pairs: number m ^ 1 is inv . m.
struct Mover {
  Constructor split = Constructor::Tie;
  Constructor join = Constructor::Tie;
  std::array<std::size_t, 2> halves{};
  std::string name;
};
constexpr std::size_t kId = 0;
constexpr std::size_t kInv = 1;

struct Way {
  enum class Form { Bits, Halves, Route };
  Form form = Form::Route;
  int rounds = 0;
  PermuteStep bits;                     // all that it does, or what follows the halves
  std::array<std::size_t, 2> halves{};  // their movers
};

// Evenly spaced indices.
struct Stretch {
  std::uint64_t first = 0;
  std::uint64_t stride = 1;

  Stretch half(Constructor constructor, std::size_t side, int level) const {
    if (constructor == Constructor::Zip) return {first + side * stride, 2 * stride};
    return {first + (side * stride << (level - 1)), stride};
  }
};

int bit_of(Constructor constructor, int level) { return constructor == Constructor::Tie ? level - 1 : 0; }

class PermutationLowering {
 public:
  PermutationLowering(const Family& family, bool makes_tables, Plan& plan)
      : makes_tables_(makes_tables), plan_(plan) {
    add({.halves = {kId, kId}, .name = "inv"});
    for (const Member& member : family.members)
      add({member.split, member.join, {mover_of(member.f0), mover_of(member.f1)}, member.origin});
  }

  static std::size_t mover_of(const FamilyCall& callee) {
    if (callee.form == FamilyCall::Form::Member) return 2 * (callee.member + 1);
    return callee.form == FamilyCall::Form::Id ? kId : kInv;
  }

  PlanSteps steps(std::size_t mover, int level) {
    const Way& way = best_way(mover, level);
    const Caption caption{Caption::Phase::Moving, movers_[mover].name};
    PlanSteps all;
    if (way.form == Way::Form::Route) {
      all.emplace_back(RouteStep{table(mover, level), caption});
      return all;
    }
    if (way.form == Way::Form::Halves) {
      const SplitStep split{bit_of(movers_[mover].split, level), procedure(way.halves[0], level - 1),
                            procedure(way.halves[1], level - 1), caption};
      all.emplace_back(split);
    }
    append(all, moving(way.bits, caption));
    return all;
  }

 private:
  void add(Mover mover) {
    movers_.push_back(mover);
    mover.join = other(mover.join);
    for (std::size_t& half : mover.halves) half ^= 1;
    movers_.push_back(std::move(mover));
  }

  std::size_t procedure(std::size_t mover, int level) {
    const std::pair key(mover, level);
    if (!procedures_.contains(key))
      procedures_.emplace(key, place_in(plan_.procedures, {level, steps(mover, level)}));
    return procedures_.at(key);
  }

  const Way& best_way(std::size_t mover, int level) {
    const std::pair key(mover, level);
    if (!ways_.contains(key))
      ways_.emplace(key, level == 0 ? Way{Way::Form::Bits} : choose_way(movers_[mover], level));
    return ways_.at(key);
  }

  // The halves may leave out an inv that both end with, as the permutation after them can do it as well.
  Way choose_way(const Mover& mover, int level) {
    const auto with_join = [&](const PermuteStep& in_each_half) {
      return permutation::widened(in_each_half, bit_of(mover.join, level), bit_of(mover.split, level));
    };
    const Way& low = best_way(mover.halves[0], level - 1);
    const Way& high = best_way(mover.halves[1], level - 1);
    if (low.form == Way::Form::Bits && high.form == Way::Form::Bits && low.bits == high.bits)
      return {Way::Form::Bits, rounds_of(with_join(low.bits)), with_join(low.bits)};
    Way best{Way::Form::Route, routing_rounds(level)};
    for (const std::size_t inverts : {1, 0}) {
      Way way{
          .form = Way::Form::Halves,
          .bits = with_join(inverts ? permutation::reversal(level - 1) : permutation::identity(level - 1)),
          .halves = {mover.halves[0] ^ inverts, mover.halves[1] ^ inverts}};
      way.rounds = rounds_of(way.bits) + std::max(best_way(way.halves[0], level - 1).rounds,
                                                  best_way(way.halves[1], level - 1).rounds);
      if (way.rounds <= best.rounds) best = std::move(way);
    }
    return best;
  }

  std::vector<std::uint32_t> table(std::size_t mover, int level) const {
    if (!makes_tables_) return {};
    if (constexpr int kMost = 26; level > kMost) {
      throw Error(fmt::format("`{}` needs a routing table for 2^{} elements, but the limit is 2^{}",
                              movers_[mover].name, level, kMost));
    }
    require_memory(std::ldexp(kCopiesOfTable * sizeof(std::uint32_t), level), "the routing table");
    std::vector<std::uint32_t> sources(std::size_t{1} << level);
    fill(sources, mover, level, {}, {});
    return sources;
  }

  void fill(std::vector<std::uint32_t>& sources, std::size_t mover, int level, Stretch from,
            Stretch to) const {
    if (level == 0) {
      sources[to.first] = static_cast<std::uint32_t>(from.first);
      return;
    }
    const Mover& moves = movers_[mover];
    for (const std::size_t side : {0, 1})
      fill(sources, moves.halves[side], level - 1, from.half(moves.split, side, level),
           to.half(moves.join, side, level));
  }

  bool makes_tables_;
  Plan& plan_;
  std::vector<Mover> movers_;
  std::map<std::pair<std::size_t, int>, Way> ways_;
  std::map<std::pair<std::size_t, int>, std::size_t> procedures_;
};

}  // namespace

PlanSteps lower_permutation(const Family& family, int level, bool makes_tables, Plan& plan) {
  return PermutationLowering(family, makes_tables, plan)
      .steps(PermutationLowering::mover_of(family.root), level);
}

}  // namespace tiezip
