#include "prover/search/simplifier.hpp"

#include <map>
#include <queue>

#include "prover/kernel/kernel.hpp"

namespace tiezip::search {
namespace {

using inference::Calculate;

constexpr std::size_t kWaysForEachMove = 12;
constexpr std::uint32_t kDeepestTerm = 80;
constexpr std::size_t kLargestSearchedSize = 400;

// Where each subterm stands, but for those that are only part of a nest.
void collect_places(Term term, Position& position, std::map<Term, std::vector<Position>>& places,
                    const Algebra& algebra, bool is_inner) {
  if (!is_inner) places[term].push_back(position);
  for (std::size_t i = 0; i < term.operands().size(); ++i) {
    position.push_back(i);
    collect_places(term[i], position, places, algebra,
                   same_head(term, term[i]) && algebra.laws_of(term).is_associative);
    position.pop_back();
  }
}

Position extended(Position position, std::span<const std::size_t> more) {
  position.insert(position.end(), more.begin(), more.end());
  return position;
}

bool are_parallel(Term a, Term b) {
  return same_head(a, b) && std::ranges::equal(a.operands(), b.operands(), {}, &Term::type, &Term::type);
}

}  // namespace

void append_at(Calculate& calculation, const Position& position, const Calculate& inner) {
  tiezip::append_at(calculation.left, position, inner.left);
  tiezip::append_at(calculation.right, position, inner.right);
}

Simplifier::Simplifier(RuleBook& book, std::span<const Rule> laws, Rules rules, Budget& budget)
    : store_(book.store()),
      budget_(budget),
      rules_(std::move(rules)),
      algebra_(store_, laws, budget),
      matcher_(store_, algebra_, budget),
      normaliser_(book, budget, [this](Term term) { return extend(term); }) {}

std::vector<Step> Simplifier::extend(Term term) {
  if (!rules_.empty() && term.depth() > kDeepestTerm) throw Stopped(StopReason::Work);
  if (const Term tidy = algebra_.rearranged(term); tidy != term) return {{.from = term, .to = tidy}};
  for (const Oriented* rule : rules_) {
    if (auto ways = matcher_.rewrites(*rule, term, 1); !ways.empty()) return std::move(ways.front());
  }
  return {};
}

Reduction Simplifier::reduce(Equation equation) {
  Reduction reduction;
  if (equation.left == equation.right) return reduction;
  equation.left = normal(equation.left, &reduction.calculation.left);
  equation.right = normal(equation.right, &reduction.calculation.right);
  align(equation, {}, reduction);
  return reduction;
}

void Simplifier::align(Equation equation, const Position& position, Reduction& reduction) {
  if (equation.left == equation.right) return;
  budget_.spend();
  Calculate steps;
  if (!open_up(equation, steps)) return reduction.residues.push_back({position, equation});
  append_at(reduction.calculation, position, steps);
  for (std::size_t i = 0; i < equation.left.operands().size(); ++i) {
    Reduction part = reduce({equation.left[i], equation.right[i]});
    const Position inner = extended(position, {&i, 1});
    append_at(reduction.calculation, inner, part.calculation);
    for (const Residue& residue : part.residues)
      reduction.residues.push_back({extended(inner, residue.position), residue.equation});
  }
}

// Gives both sides one head that loses nothing when it is taken off.
bool Simplifier::open_up(Equation& equation, Calculate& steps) {
  auto& [left, right] = equation;
  const auto rewrite = [](Term& side, Term result, std::vector<Step>& taken) {
    if (side != result) taken.push_back({.from = side, .to = result});
    side = result;
  };
  if ((left.is(Kind::Single) || left.is(Kind::Fill) || left.is(Kind::Tuple)) && are_parallel(left, right))
    return true;
  for (const Term side : {left, right}) {
    if (!side.is(Kind::Join)) continue;
    steps = {};
    const Term a = normaliser_.split(left, side.constructor(), &steps.left);
    const Term b = a ? normaliser_.split(right, side.constructor(), &steps.right) : Term();
    if (!b) continue;
    equation = {a, b};
    return true;
  }
  steps = {};
  if (left.is(Kind::Tuple) || right.is(Kind::Tuple)) {
    const auto spelt_out = [&](Term whole) {
      if (whole.is(Kind::Tuple) && !whole.is_lifted()) return whole;
      std::vector<Term> parts;
      while (parts.size() < whole.type().parts().size()) parts.push_back(store_.field(whole, parts.size()));
      return whole.type().is_list() ? store_.lifted_tuple(parts) : store_.tuple(parts);
    };
    rewrite(left, spelt_out(left), steps.left);
    rewrite(right, spelt_out(right), steps.right);
    return true;
  }
  if (!left.is(Op::And) || right != truth_like(store_, left)) return false;
  rewrite(right, store_.apply(Op::And, {truth_like(store_, left[0]), truth_like(store_, left[1])}),
          steps.right);
  return true;
}

std::vector<Reduction> Simplifier::successors(Equation equation, const Rules& moves) {
  std::vector<Reduction> found;
  if (size_of(equation) > kLargestSearchedSize) return found;
  for (const auto& [side, steps] :
       {std::pair(&Equation::left, &Calculate::left), std::pair(&Equation::right, &Calculate::right)}) {
    std::map<Term, std::vector<Position>> places;
    Position root;
    collect_places(equation.*side, root, places, algebra_, false);
    for (const auto& [term, positions] : places) {
      for (const Oriented* move : moves) {
        for (const std::vector<Step>& way : matcher_.rewrites(*move, term, kWaysForEachMove)) {
          Calculate calculation;
          for (const Position& position : positions) tiezip::append_at(calculation.*steps, position, way);
          Equation next = equation;
          next.*side = take_steps(store_, equation.*side, calculation.*steps);
          Reduction rest = reduce(next);
          append_at(calculation, {}, rest.calculation);
          found.push_back({std::move(calculation), std::move(rest.residues)});
        }
      }
    }
  }
  return found;
}

std::size_t Simplifier::distance(std::span<const Residue> residues) {
  std::size_t total = 0;
  for (const Residue& residue : residues) {
    for (const Equation& difference : differences(store_, algebra_, residue.equation))
      total += size_of(difference);
  }
  return total;
}

std::optional<Calculate> Simplifier::join(Equation equation, const Rules& moves, int expansions,
                                          std::vector<Equation>& seen) {
  struct State {
    std::size_t parent;
    Reduction reduction;  // its steps are at the place of the parent's first residue
  };
  std::vector<State> states{{0, reduce(equation)}};
  std::set<std::vector<Equation>> known;
  std::priority_queue<std::pair<std::size_t, std::size_t>, std::vector<std::pair<std::size_t, std::size_t>>,
                      std::greater<>>
      queue;
  const auto is_solved_or_queue = [&] {
    const std::vector<Residue>& residues = states.back().reduction.residues;
    std::vector<Equation> key;
    for (const Residue& residue : residues) key.push_back(residue.equation);
    if (!known.insert(key).second) return false;
    seen.insert(seen.end(), key.begin(), key.end());
    queue.emplace(distance(residues), states.size() - 1);
    return residues.empty();
  };
  const auto path_to_last = [&] {
    std::vector<std::size_t> path;
    for (std::size_t i = states.size() - 1; i != 0; i = states[i].parent) path.insert(path.begin(), i);
    Calculate whole = states.front().reduction.calculation;
    for (const std::size_t i : path)
      append_at(whole, states[states[i].parent].reduction.residues.front().position,
                states[i].reduction.calculation);
    return whole;
  };

  if (is_solved_or_queue()) return path_to_last();
  for (; expansions > 0 && !queue.empty(); --expansions) {
    const std::size_t parent = queue.top().second;
    queue.pop();
    const std::vector<Residue> residues = states[parent].reduction.residues;
    for (Reduction& next : successors(residues.front().equation, moves)) {
      for (Residue& residue : next.residues)
        residue.position = extended(residues.front().position, residue.position);
      next.residues.insert(next.residues.end(), residues.begin() + 1, residues.end());
      states.push_back({parent, std::move(next)});
      if (is_solved_or_queue()) return path_to_last();
    }
  }
  return std::nullopt;
}

}  // namespace tiezip::search
