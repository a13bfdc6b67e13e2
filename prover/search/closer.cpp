#include "prover/search/closer.hpp"

#include "prover/kernel/binding.hpp"
#include "prover/kernel/scalar_view.hpp"
#include "prover/search/facts.hpp"
#include "prover/search/instances.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::search {
namespace {

using namespace inference;

constexpr int kExpansions = 25;
constexpr std::size_t kInstancesOfOneFact = 8;
constexpr std::size_t kMostInstances = 24;
constexpr std::uint64_t kWorkOfOneQuestion = 6000;

// How much more may be tried on a goal.
struct Effort {
  int instances = 2;
  int cases = 5;
};

bool is_ground(const Rule& fact) { return !fact.is_quantified() && fact.premises.empty(); }

// A variable that a stuck call or operator needs in parts.
std::optional<std::pair<Term, Constructor>> split_for(Term pattern, Term term) {
  if (!pattern.is(Kind::Join)) return std::nullopt;
  if (term.is(Kind::Variable) && !is_blank(term) && term.level().offset > 0)
    return std::pair(term, pattern.constructor());
  if (!term.is(Kind::Join) && !is_pointwise(term)) return std::nullopt;
  for (std::size_t i = 0; i < term.operands().size(); ++i) {
    if (!term[i].type().is_list()) continue;
    if (const auto wanted = split_for(term.is(pattern.constructor()) ? pattern[i] : pattern, term[i]))
      return wanted;
  }
  return std::nullopt;
}

std::vector<Term> ground_terms(const Goal& goal) {
  std::vector<Term> terms{goal.left, goal.right};
  for (const Rule* fact : visible_facts(goal)) {
    if (is_ground(*fact)) terms.insert(terms.end(), {fact->left, fact->right});
  }
  return terms;
}

class Closer {
 public:
  Closer(Theory& theory, std::vector<Impasse>* impasses)
      : theory_(theory), store_(theory.store), impasses_(impasses) {}

  std::optional<Proof> close(const Goal& goal, Effort effort) {
    Chain chain(theory_.kernel, goal);
    tidy_facts(theory_, chain);
    if (chain.is_closed()) return std::move(chain).finish();
    const Facts facts = facts_of(chain.goal());
    Reduction reduction;
    if (!simplify(facts.ground,
                  [&](Simplifier& simplifier) { reduction = simplifier.reduce({goal.left, goal.right}); })) {
      // Steps go through each occurrence of a shared term, of which a few bindings can make millions. The
      // solver meets it once.
      auto rest = atoms_of(std::array{goal.left, goal.right}).empty() ? solve(chain.goal()) : std::nullopt;
      return rest ? std::optional(std::move(chain).finish(std::move(*rest))) : fail(goal, {});
    }

    std::map<Equation, std::vector<Equation>> open;
    for (const auto& [position, equation] : reduction.residues) {
      std::vector<Equation> seen;
      if (const auto calculation =
              open.contains(equation) ? std::nullopt : calculate(equation, facts, seen)) {
        append_at(reduction.calculation, position, *calculation);
      } else {
        open.try_emplace(equation, std::move(seen));
      }
    }
    chain.calculate(std::move(reduction.calculation));
    if (chain.is_closed()) return std::move(chain).finish();
    auto rest = descend(chain.goal(), open, effort);
    return rest ? std::optional(std::move(chain).finish(std::move(*rest))) : std::nullopt;
  }

 private:
  struct Facts {
    RuleSet rules;
    Simplifier::Rules ground;                  // always applied
    std::array<Simplifier::Rules, 2> one_way;  // the others, forwards and backwards
  };

  Facts facts_of(const Goal& goal) {
    Facts facts;
    for (const Rule* fact : visible_facts(goal)) {
      if (is_spent(theory_, goal, *fact)) continue;
      for (const Direction direction : {Direction::Forward, Direction::Backward}) {
        const Oriented* move = facts.rules.add_move(*fact, direction);
        if (!move || move->pattern().operands().empty() || !is_terminating(*move)) continue;
        const bool settles =
            is_ground(*fact) && (move->result().is(Kind::Constant) || is_truth_value(move->result()));
        (settles ? facts.ground : facts.one_way[direction == Direction::Forward ? 0 : 1]).push_back(move);
      }
    }
    std::ranges::copy(theory_.lemmas().moves, std::back_inserter(facts.rules.moves));
    return facts;
  }

  bool simplify(const Simplifier::Rules& rules, const std::function<void(Simplifier&)>& work) {
    return theory_.bounded([&] {
      if (rules.empty()) return work(theory_.simplifier());
      Simplifier simplifier = theory_.simplifier_with(rules);
      work(simplifier);
    });
  }

  // Tries the facts from left to right throughout, then from right to left, and then one step at a time.
  std::optional<Calculate> calculate(Equation equation, const Facts& facts, std::vector<Equation>& seen) {
    std::optional<Calculate> calculation;
    for (const int expansions : {0, kExpansions}) {
      for (const Simplifier::Rules& extra : {facts.one_way[0], facts.one_way[1]}) {
        if (extra.empty() || calculation) continue;
        Simplifier::Rules rules = facts.ground;
        rules.insert(rules.end(), extra.begin(), extra.end());
        simplify(rules, [&](Simplifier& simplifier) {
          calculation = simplifier.join(equation, facts.rules.moves, expansions / 2, seen);
        });
      }
    }
    if (!calculation)
      simplify(facts.ground, [&](Simplifier& simplifier) {
        calculation = simplifier.join(equation, facts.rules.moves, kExpansions, seen);
      });
    return calculation;
  }

  // Takes off the heads that the sides share, down to the equations that are `open`.
  std::optional<Proof> descend(const Goal& goal, const std::map<Equation, std::vector<Equation>>& open,
                               Effort effort) {
    if (const auto residue = open.find({goal.left, goal.right}); residue != open.end())
      return decide(goal, residue->second, effort);
    return prove_all(goal, Congruence{}, [&](const Goal& part) { return descend(part, open, effort); });
  }

  std::optional<Proof> prove_all(const Goal& goal, const Inference& inference,
                                 const std::function<std::optional<Proof>(const Goal&)>& prove) {
    Proof proof{inference};
    const std::vector<Goal> subgoals = theory_.kernel.refine(goal, inference);
    for (const Goal& subgoal : subgoals) {
      if (auto subproof = prove(subgoal)) {
        proof.subproofs.push_back(std::move(*subproof));
      } else if (!impasses_) {
        break;
      }
    }
    return proof.subproofs.size() == subgoals.size() ? std::optional(std::move(proof)) : std::nullopt;
  }

  std::optional<Proof> decide(const Goal& goal, const std::vector<Equation>& seen, Effort effort) {
    if (auto proof = solve(goal)) return proof;
    if (const auto wanted = wanted_split(goal)) {
      Chain chain(theory_.kernel, goal);
      chain.split(wanted->first, wanted->second);
      auto rest = close(chain.goal(), effort);
      return rest ? std::optional(std::move(chain).finish(std::move(*rest))) : std::nullopt;
    }
    Chain chain(theory_.kernel, goal);
    if (effort.instances > 0) {
      if (auto proof = by_instances(chain, effort)) return proof;
    }
    if (const Term condition = effort.cases > 0 ? condition_in(goal) : Term()) {
      --effort.cases;
      return prove_all(goal, Cases{condition, fresh_fact_name(goal, "case")},
                       [&](const Goal& part) { return close(part, effort); });
    }
    return fail(chain.goal(), seen);
  }

  std::optional<Proof> fail(const Goal& goal, const std::vector<Equation>& seen) {
    if (impasses_) impasses_->push_back({goal, seen});
    return std::nullopt;
  }

  // The solver can itself tell apart the cases of an `if` that no list function is applied to.
  Term condition_in(const Goal& goal) {
    for (const Term term : subterms(std::array{goal.left, goal.right})) {
      if (!term.is(Op::If) || term[0].type() != Base::Bool) continue;
      const auto settles = [&](const Rule& fact) {
        return fact.left == term[0] && is_ground(fact) && is_truth_value(fact.right);
      };
      if (std::ranges::none_of(goal.facts, settles) && !atoms_of(std::array{goal.left, goal.right}).empty())
        return term[0];
    }
    return {};
  }

  // Leaves the instances in `chain` if it fails.
  std::optional<Proof> by_instances(Chain& chain, Effort effort) {
    const Goal goal = chain.goal();
    std::vector<Rule> general = theory_.lemmas().general;
    for (const Rule* fact : visible_facts(goal)) {
      if (!is_ground(*fact) && !is_spent(theory_, goal, *fact)) general.insert(general.begin(), *fact);
    }
    --effort.instances;
    std::size_t count = 0;
    bool may_rewrite = false;
    for (const Rule& fact : general) {
      std::vector<Bindings> instances = instances_of(theory_, fact, ground_terms(goal));
      instances.resize(std::min({instances.size(), kInstancesOfOneFact, kMostInstances - count}));
      for (const Bindings& bindings : instances) {
        if (!use(chain, fact, bindings, effort)) continue;
        ++count;
        may_rewrite = may_rewrite || !fact.premises.empty();
      }
    }
    if (count == 0) return std::nullopt;
    tidy_facts(theory_, chain, goal.facts.size());
    if (chain.is_closed()) return std::move(chain).finish();
    auto rest = may_rewrite ? Closer(theory_, nullptr).close(chain.goal(), {effort.instances, 0})
                            : solve(chain.goal());
    return rest ? std::optional(std::move(chain).finish(std::move(*rest))) : std::nullopt;
  }

  bool use(Chain& chain, const Rule& fact, const Bindings& bindings, Effort effort) {
    const Term left = theory_.normal(instantiate(store_, fact.left, bindings));
    const Term right = theory_.normal(instantiate(store_, fact.right, bindings));
    const auto says_so = [&](const Rule& known) {
      return is_ground(known) && known.left == left && known.right == right;
    };
    if (left == right || std::ranges::any_of(chain.goal().facts, says_so)) return false;

    const Use use{fact.name, bindings, fresh_fact_name(chain.goal(), fact.name + "_instance")};
    Goal context = chain.goal();
    if (!context.fact(fact.name)) context.facts.insert(context.facts.begin(), fact);
    std::vector<Goal> subgoals = theory_.kernel.refine(context, use);
    Proof link{use};
    for (std::size_t i = 0; i + 1 < subgoals.size(); ++i) {
      auto premise =
          Closer(theory_, nullptr)
              .close(subgoals[i], {std::min(effort.instances, fact.premises.size() > 3 ? 0 : 1), 0});
      if (!premise) return false;
      link.subproofs.push_back(std::move(*premise));
    }
    Goal next = chain.goal();
    next.facts.push_back(subgoals.back().facts.back());
    chain.assume(std::move(link), std::move(next));
    return true;
  }

  std::optional<Proof> solve(const Goal& goal) {
    if (!goal.left.type().element().is_scalar()) return std::nullopt;
    std::vector<Rule> facts;
    for (const Rule* fact : visible_facts(goal)) {
      if (has_scalar_view(*fact) && !is_spent(theory_, goal, *fact)) facts.push_back(*fact);
    }
    if (!is_promising(goal, facts)) return std::nullopt;
    Solver solver;
    for (const Rule& fact : facts) solver.facts.push_back(fact.name);
    theory_.budget.spend(kWorkOfOneQuestion);
    try {
      theory_.kernel.refine(goal, solver);
    } catch (const Rejected&) {
      return std::nullopt;
    }
    return Proof{std::move(solver)};
  }

  // Z3 takes milliseconds to say no, so the plainly hopeless questions are kept from it.
  bool is_promising(const Goal& goal, std::span<const Rule> facts) {
    const ScalarProblem problem = scalar_view(store_, goal.left, goal.right, facts);
    Rule question{.left = problem.goal.left, .right = problem.goal.right};
    FreeNames constrained;
    for (const Proposition& hypothesis : problem.hypotheses) {
      if (!hypothesis.bound.empty()) continue;
      constrained.add(question.premises.emplace_back(Rule{
          .left = hypothesis.left, .right = hypothesis.right ? hypothesis.right : store_.boolean(true)}));
    }
    if (theory_.sampler.has_model() && theory_.sampler.test(question) == Sampler::Verdict::Fails)
      return false;
    if (std::ranges::any_of(facts, is_truth_value, &Rule::right) || goal.left.type().element() == Base::Bool)
      return true;
    const auto is_interpreted = [](Term term) { return term.is(Kind::Apply); };
    if (!theory_.asks_freely && std::ranges::none_of(subterms(terms_of(question)), is_interpreted))
      return false;
    std::vector<Term> lonely;
    std::ranges::set_symmetric_difference(free_names(question.left).variables,
                                          free_names(question.right).variables, std::back_inserter(lonely));
    return question.premises.empty() ||
           std::ranges::all_of(lonely, [&](Term unknown) { return constrained.variables.contains(unknown); });
  }

  Theory& theory_;
  TermStore& store_;
  std::vector<Impasse>* impasses_;
};

}  // namespace

std::optional<std::pair<Term, Constructor>> wanted_split(const Goal& goal) {
  for (const Term term : subterms(ground_terms(goal))) {
    if (is_pointwise(term)) {
      const auto join = std::ranges::find(term.operands(), Kind::Join, &Term::kind);
      if (const auto wanted = join == term.operands().end() ? std::nullopt : split_for(*join, term))
        return wanted;
    }
    if (!term.is(Kind::Call)) continue;
    for (const Clause& clause : term.function().clauses) {
      for (std::size_t i = 0; i < clause.patterns.size(); ++i) {
        if (const auto wanted = split_for(clause.patterns[i], term[i])) return wanted;
      }
    }
  }
  const auto wanted = split_for(goal.left, goal.right);
  return wanted ? wanted : split_for(goal.right, goal.left);
}

std::optional<Proof> close(Theory& theory, const Goal& goal, std::vector<Impasse>* impasses) {
  return Closer(theory, impasses).close(goal, {});
}

}  // namespace tiezip::search
