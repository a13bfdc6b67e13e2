#include "prover/search/induction.hpp"

#include "prover/kernel/binding.hpp"
#include "prover/kernel/scalar_view.hpp"
#include "prover/search/facts.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::search {
namespace {

using namespace inference;

constexpr int kHighestBoundedLevel = 6;
constexpr int kHighestRewrittenLevel = 1;

FreeNames names_in(const Goal& goal) {
  FreeNames names = free_names(goal.left, goal.right);
  for (const Rule& fact : goal.facts) names.add(fact);
  return names;
}

void split_level(Chain& chain, int level, Constructor constructor) {
  const FreeNames used = names_in(chain.goal());
  for (const Term variable : std::vector(chain.goal().variables)) {
    if (variable.type().is_list() && variable.level().variable == level && used.variables.contains(variable))
      chain.split(variable, constructor);
  }
}

std::optional<Proof> finish(Chain chain, std::optional<Proof> rest) {
  return rest ? std::optional(std::move(chain).finish(std::move(*rest))) : std::nullopt;
}

// Level 1 apart, and the lists split twice.
std::optional<Proof> close_deep_step(Theory& theory, const Goal& goal, int level, Constructor constructor,
                                     std::vector<Impasse>* impasses) {
  Chain chain(theory.kernel, goal);
  split_level(chain, level, constructor);
  const Induction cases{.level = level};
  const std::vector<Goal> parts = theory.kernel.refine(chain.goal(), cases);
  auto low = close_base(theory, parts[0], impasses);
  if (!low) return std::nullopt;
  auto high = close(theory, parts[1], impasses);
  if (!high) return std::nullopt;
  return std::move(chain).finish({cases, {std::move(*low), std::move(*high)}});
}

std::vector<Term> generalised_in(const Theory& theory, const Goal& goal, const Hints& hints) {
  std::vector<Term> variables;
  std::ranges::copy_if(goal.variables, std::back_inserter(variables), [&](Term variable) {
    return hints.generalise ? std::ranges::count(*hints.generalise, variable.name()) > 0
                            : !theory.constants.contains(variable);
  });
  return variables;
}

std::set<int> levels_to_try(const Goal& goal, const Hints& hints) {
  const auto named = std::ranges::find(goal.variables, hints.induct_on, &Term::name);
  return named == goal.variables.end() ? free_names(goal.left, goal.right).levels : free_names(*named).levels;
}

// The proof of false = true.
std::optional<Proof> refute_facts(Theory& theory, const Goal& goal) {
  const Rule absurd{.name = fresh_fact_name(goal, "absurd"),
                    .left = theory.store.boolean(false),
                    .right = theory.store.boolean(true)};
  auto proof = close(theory, open_rule(goal, absurd));
  if (!proof) return std::nullopt;
  return Proof{Have{absurd}, {std::move(*proof), {Decompose{absurd.name}}}};
}

// Each pair of elements goes to the solver as it is, since rewriting would undo the sharing in it.
std::optional<Proof> solve_elements(Theory& theory, const Goal& goal, const Solver& solver) {
  Proof proof{goal.left.type().is_scalar() ? Inference(solver) : Congruence{}};
  try {
    for (const Goal& part : theory.kernel.refine(goal, proof.inference)) {
      auto subproof = solve_elements(theory, part, solver);
      if (!subproof) return std::nullopt;
      proof.subproofs.push_back(std::move(*subproof));
    }
  } catch (const Rejected&) {
    return std::nullopt;
  }
  return proof;
}

std::optional<Proof> by_evaluation(Theory& theory, const Goal& goal) {
  Chain chain(theory.kernel, goal);
  chain.split_known_lists(Constructor::Tie);
  tidy_facts(theory, chain);
  if (chain.is_closed()) return std::move(chain).finish();
  Calculate calculation;
  for (const auto& [side, steps] :
       {std::pair(chain.goal().left, &calculation.left), std::pair(chain.goal().right, &calculation.right)}) {
    const Term known = transform(theory.store, side, [&](Term term) {
      return is_blank(term) && term.level().is_constant()
                 ? theory.store.constant(Value::of_items(std::vector(std::size_t{1} << term.level().offset,
                                                                     Value::zero(term.type().element()))),
                                         term.type())
                 : Term();
    });
    if (!free_names(known).levels.empty()) return std::nullopt;
    if (known != side) steps->push_back({.from = side, .to = known});
    const Term value =
        theory.store.constant(Evaluator(theory.store, theory.budget).evaluate(known), side.type());
    if (value != known) steps->push_back({.reason = Reason::Evaluation, .from = known, .to = value});
  }
  chain.calculate(std::move(calculation));
  if (chain.is_closed()) return std::move(chain).finish();
  Solver solver;
  for (const Rule* fact : visible_facts(chain.goal())) {
    if (has_scalar_view(*fact) && fact->left != fact->right && !fact->left.is(Kind::Constant) &&
        fact->left.has_variables())
      solver.facts.push_back(fact->name);
  }
  auto rest = solve_elements(theory, chain.goal(), solver);
  return finish(std::move(chain), std::move(rest));
}

}  // namespace

bool has_deep_patterns(const Goal& goal) {
  return std::ranges::any_of(functions_of(std::array{goal.left, goal.right}), [](const Function* function) {
    return std::ranges::any_of(function->clauses, [](const Clause& clause) {
      return std::ranges::any_of(clause.patterns, [](Term pattern) {
        return pattern.type().is_list() && pattern.level().offset > (pattern.level().is_constant() ? 0 : 1);
      });
    });
  });
}

std::array<Constructor, 2> likely_constructors(const Goal& goal) {
  int ties = 0;
  std::vector<Term> terms = subterms(std::array{goal.left, goal.right});
  for (const Term term : terms) {
    if (!term.is(Kind::Call) || !std::ranges::any_of(term.operands(), [](Term operand) {
          return operand.type().is_list() && atoms_of({&operand, 1}).empty();
        }))
      continue;
    for (const Clause& clause : term.function().clauses) {
      for (const Term pattern : clause.patterns)
        ties +=
            static_cast<int>(pattern.is(Constructor::Tie)) - static_cast<int>(pattern.is(Constructor::Zip));
    }
  }
  const Constructor first = ties >= 0 ? Constructor::Tie : Constructor::Zip;
  return {first, other(first)};
}

std::optional<Proof> close_base(Theory& theory, const Goal& goal, std::vector<Impasse>* impasses) {
  Chain chain(theory.kernel, goal);
  chain.split_known_lists(Constructor::Tie);
  auto rest = close(theory, chain.goal(), impasses);
  return finish(std::move(chain), std::move(rest));
}

std::optional<Proof> close_step(Theory& theory, const Goal& goal, int level, Constructor constructor,
                                std::vector<Impasse>* impasses) {
  Chain chain(theory.kernel, goal);
  split_level(chain, level, constructor);
  auto rest = close(theory, chain.goal(), impasses);
  return finish(std::move(chain), std::move(rest));
}

std::optional<Proof> by_induction(Theory& theory, const Goal& goal, const Hints& hints, bool deep,
                                  std::vector<Impasse>& impasses) {
  const bool needs_depth = has_deep_patterns(goal);
  for (const int level : levels_to_try(goal, hints)) {
    const Induction induction{level, generalised_in(theory, goal, hints), fresh_fact_name(goal, "IH")};
    const std::vector<Goal> cases = theory.kernel.refine(goal, induction);
    std::optional<Proof> step;
    for (const Constructor constructor : likely_constructors(goal)) {
      if (step || hints.constructor.value_or(constructor) != constructor) continue;
      step = close_step(theory, cases[1], level, constructor, &impasses);
      if (!step && (deep || needs_depth))
        step = close_deep_step(theory, cases[1], level, constructor, needs_depth ? &impasses : nullptr);
    }
    if (!step) continue;
    std::vector<Impasse> in_base;
    if (auto base = close_base(theory, cases[0], &in_base))
      return Proof{induction, {std::move(*base), std::move(*step)}};
    impasses.insert(impasses.begin(), in_base.begin(), in_base.end());
  }
  return std::nullopt;
}

std::optional<Proof> by_levels(Theory& theory, const Goal& goal) {
  std::set<int> bounded;
  for (const Rule& fact : goal.facts) {
    for (const Term term : fact.is_quantified() ? std::vector<Term>() : subterms(fact.left)) {
      if (term.is(Kind::Len) && !term[0].level().is_constant()) bounded.insert(term[0].level().variable);
    }
  }
  if (bounded.empty()) return std::nullopt;
  const Induction cases{.level = *bounded.begin()};
  std::vector<Goal> levels;
  Goal rest = goal;
  std::optional<Proof> proof;
  while (!proof && std::ssize(levels) <= kHighestBoundedLevel) {
    std::vector<Goal> parts = theory.kernel.refine(rest, cases);
    levels.push_back(std::move(parts[0]));
    rest = std::move(parts[1]);
    if (theory.sampler.test({.premises = rest.facts, .left = rest.left, .right = rest.left}) ==
        Sampler::Verdict::Untested)
      proof = refute_facts(theory, rest);
  }
  for (int level = std::ssize(levels) - 1; proof && level >= 0; --level) {
    auto low = level <= kHighestRewrittenLevel ? close_base(theory, levels[level], nullptr)
                                               : by_evaluation(theory, levels[level]);
    proof = low ? std::optional(Proof{cases, {std::move(*low), std::move(*proof)}}) : std::nullopt;
  }
  return proof;
}

}  // namespace tiezip::search
