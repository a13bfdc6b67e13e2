#include "prover/search/facts.hpp"

namespace tiezip::search {
namespace {

using namespace inference;

bool can_decompose(TermStore& store, const Rule& fact) {
  const Term left = fact.left;
  if (left.is(Kind::Constant) && fact.right.is(Kind::Constant))
    return fact.premises.empty() && !same(left.value(), fact.right.value(), left.type());
  if (left.is(Op::And) || left.is(Op::Or))
    return fact.right == fill_to(store, store.boolean(left.is(Op::And)), left.type());
  return same_head(left, fact.right) && left != fact.right &&
         (left.is(Kind::Single) || left.is(Kind::Join) || (left.is(Kind::Tuple) && !left.is_lifted()));
}

}  // namespace

void restate(Theory& theory, Chain& chain, const Rule& fact) {
  if (!fact.premises.empty()) return;
  Rule tidy = fact;
  Calculate steps;
  const bool has_ended = theory.bounded([&] {
    Simplifier& simplifier = theory.simplifier();
    tidy.left = simplifier.normal(fact.left, &steps.left);
    tidy.right = simplifier.normal(fact.right, &steps.right);
    const Term right = tidy.left.is(Kind::Join)
                           ? simplifier.split(tidy.right, tidy.left.constructor(), &steps.right)
                           : Term();
    const Term left = !right && tidy.right.is(Kind::Join)
                          ? simplifier.split(tidy.left, tidy.right.constructor(), &steps.left)
                          : Term();
    if (left) tidy.left = left;
    if (right) tidy.right = right;
  });
  if (!has_ended || tidy.left == tidy.right || (tidy.left == fact.left && tidy.right == fact.right)) return;
  Calculate proof{reversed(steps.left), reversed(steps.right)};
  proof.left.push_back({Reason::Fact, fact.name, Direction::Forward, {}, fact.left, fact.right});
  Goal next = chain.goal();
  next.facts.push_back(tidy);
  chain.assume({Have{tidy}, {{std::move(proof)}}}, std::move(next));
}

bool is_spent(Theory& theory, const Goal& goal, const Rule& fact) {
  return (can_decompose(theory.store, fact) && goal.fact(fact.name + ".1")) ||
         theory.algebra().normal(fact.left) == theory.algebra().normal(fact.right);
}

void tidy_facts(Theory& theory, Chain& chain, std::size_t first) {
  for (std::size_t i = first; i < chain.goal().facts.size() && !chain.is_closed(); ++i) {
    const Rule fact = chain.goal().facts[i];
    if (chain.goal().fact(fact.name) != &chain.goal().facts[i] || is_spent(theory, chain.goal(), fact))
      continue;
    const std::size_t count = chain.goal().facts.size();
    restate(theory, chain, fact);
    if (chain.goal().facts.size() == count && can_decompose(theory.store, fact))
      chain.apply(Decompose{fact.name});
  }
}

}  // namespace tiezip::search
