#include "prover/search/theory.hpp"

#include "prover/kernel/binding.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::search {
namespace {

constexpr std::uint64_t kWorkForOneCalculation = 25000;

std::vector<Rule> laws_of(const Goal& goal) {
  std::vector<Rule> laws;
  for (const Rule* fact : visible_facts(goal)) {
    if (fact->is_quantified() && fact->levels.empty() && free_names(*fact).levels.empty())
      laws.push_back(*fact);
  }
  return laws;
}

std::vector<Term> terms_in(const Goal& goal) {
  std::vector<Term> terms{goal.left, goal.right};
  for (const Rule& fact : goal.facts) std::ranges::copy(terms_of(fact), std::back_inserter(terms));
  return terms;
}

// Whether the rule moves a list function inwards, past a constructor or an operator, or makes the term
// smaller.
bool simplifies(const Oriented& oriented) {
  Term pattern = oriented.pattern();
  const bool shrinks = size_of(oriented.result()) < size_of(pattern);
  while (pattern.is(Kind::Field)) pattern = pattern[0];
  if (is_operation(pattern) || pattern.is(Kind::Join) || !is_terminating(oriented)) return false;
  const auto is_shallow = [&](Term operand) {
    return (operand.is(Kind::Join) || operand.is(Kind::Single) || operand.is(Kind::Fill) ||
            is_pointwise(operand)) &&
           atoms_of(operand.operands()).empty();
  };
  return shrinks ||
         (std::ranges::any_of(pattern.operands(), is_shallow) &&
          !std::ranges::any_of(subterms(oriented.result()), [&](Term term) {
            return same_head(term, pattern) && size_of(term) >= size_of(pattern) &&
                   term.type() == pattern.type() && atoms_of(term.operands()).empty() &&
                   std::ranges::equal(term.operands(), pattern.operands(), {}, &Term::type, &Term::type);
          }));
}

}  // namespace

bool is_terminating(const Oriented& oriented) {
  return std::ranges::none_of(subterms(oriented.result()), [&](Term term) {
    Bindings bindings;
    return match(oriented.rule, oriented.pattern(), term, bindings);
  });
}

const Oriented* RuleSet::add_move(const Rule& fact, Direction direction) {
  auto oriented = orient(fact, direction);
  return oriented ? moves.emplace_back(&storage.emplace_back(std::move(*oriented))) : nullptr;
}

void RuleSet::add_lemma(const Rule& lemma) {
  for (const auto& [direction, opposite] : {std::pair(Direction::Forward, Direction::Backward),
                                            std::pair(Direction::Backward, Direction::Forward)}) {
    auto oriented = orient(lemma, direction);
    if (!oriented || !simplifies(*oriented)) continue;
    simplifying.push_back(&storage.emplace_back(std::move(*oriented)));
    const auto is_constructor = [](Term operand) {
      return operand.is(Kind::Join) || operand.is(Kind::Single);
    };
    if (std::ranges::none_of(storage.back().pattern().operands(), is_constructor)) add_move(lemma, opposite);
    return;
  }
  add_move(lemma, Direction::Forward);
  add_move(lemma, Direction::Backward);
  general.push_back(lemma);
}

Theory::Theory(ProofKernel& kernel, const Goal& root, Budget& budget)
    : kernel(kernel),
      store(kernel.store()),
      budget(budget),
      laws(laws_of(root)),
      sampler(store, terms_in(root), laws, budget),
      algebra_(store, laws, budget) {
  for (const Rule& law : laws) constants.merge(free_names(law).variables);
}

void Theory::add_lemma(const Rule& lemma) {
  lemmas_.add_lemma(lemma);
  ++lemma_count_;
  simplifier_.reset();
}

Simplifier& Theory::simplifier() {
  if (!simplifier_) simplifier_.emplace(kernel.book(), laws, lemmas_.simplifying, rewriting_);
  return *simplifier_;
}

Simplifier Theory::simplifier_with(const Simplifier::Rules& first) {
  Simplifier::Rules rules = first;
  rules.insert(rules.end(), lemmas_.simplifying.begin(), lemmas_.simplifying.end());
  return {kernel.book(), laws, std::move(rules), rewriting_};
}

bool Theory::bounded(const std::function<void()>& work) {
  rewriting_ = budget.limited_to(kWorkForOneCalculation);
  bool has_ended = false;
  try {
    work();
    has_ended = true;
  } catch (const Stopped& stopped) {
    if (stopped.reason() != StopReason::Work) throw;
  } catch (const Error&) {
    has_ended = false;
  }
  budget.spend(1 + rewriting_.spent());
  return has_ended;
}

Term Theory::normal(Term term) {
  bounded([&] { term = simplifier().normal(term); });
  return term;
}

}  // namespace tiezip::search
