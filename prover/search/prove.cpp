#include "prover/search/prove.hpp"

#include "prover/kernel/binding.hpp"
#include "prover/search/facts.hpp"
#include "prover/search/induction.hpp"
#include "prover/search/mutual.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace search {
namespace {

using namespace inference;

constexpr std::uint64_t kWorkOfOneSearch = 2500000;
constexpr std::uint64_t kWorkOfFirstLook = 200000;
constexpr std::uint64_t kWorkWithoutLemmas = 1000000;
constexpr int kDeepestLemma = 3;
constexpr int kRounds = 6;
constexpr std::size_t kGeneralisationsTried = 4;

bool is_closed(const Rule& fact) {
  const FreeNames fixed = free_names(fact);
  return !fact.levels.empty() && fixed.variables.empty() && fixed.levels.empty();
}

// One theorem may come at several types, but facts go by name. This keeps the version that shares the most
// functions with the goal.
std::vector<Theorem> nearest_versions(std::span<const Theorem> lemmas, const Goal& goal) {
  const std::vector<const Function*> reached = functions_of(std::array{goal.left, goal.right});
  const auto nearness = [&](const Theorem& lemma) {
    return std::ranges::count_if(
        functions_of(terms_of(lemma.claims().front())),
        [&](const Function* function) { return std::ranges::count(reached, function) > 0; });
  };
  std::vector<Theorem> kept;
  for (const Theorem& lemma : lemmas) {
    const auto namesake = std::ranges::find(kept, lemma.name(), &Theorem::name);
    if (namesake == kept.end()) {
      kept.push_back(lemma);
    } else if (nearness(lemma) > nearness(*namesake)) {
      *namesake = lemma;
    }
  }
  return kept;
}

class Session {
 public:
  Session(ProofKernel& kernel, const Goal& goal, std::span<const Theorem> lemmas, const Hints& hints,
          Budget& budget)
      : hints_(hints),
        theory_(kernel, goal, budget),
        conjecturer_(theory_, {goal.left, goal.right}),
        preamble_(kernel, goal),
        root_(goal) {
    std::erase_if(root_.facts, is_closed);
    for (const Rule* fact : visible_facts(goal)) {
      if (is_closed(*fact)) adopt(*fact);
    }
    for (const Theorem& lemma : nearest_versions(lemmas, goal)) {
      const bool is_wanted = !hints.lemmas || std::ranges::count(*hints.lemmas, lemma.name()) > 0;
      if (!is_wanted || std::ranges::any_of(lemma.claims(), [&](const Rule& claim) {
            return preamble_.goal().fact(claim.name);
          }))
        continue;
      preamble_.apply(Cite{lemma});
      for (const Rule& claim : lemma.claims()) adopt(claim);
    }
  }

  std::optional<Proof> run() {
    std::optional<Proof> proof = search();
    return proof ? std::optional(pruned(std::move(preamble_).finish(std::move(*proof)))) : std::nullopt;
  }

  Stuck stuck{};

 private:
  std::optional<Proof> search() {
    std::vector<Impasse> impasses;
    theory_.asks_freely = true;
    if (auto proof = close(theory_, root_, &impasses)) return proof;
    note(impasses, "no rule, lemma or fact about scalars joins the two sides");
    if (!hints_.induction) return std::nullopt;
    if (theory_.sampler.has_model() && theory_.sampler.test(as_rule(root_)) == Sampler::Verdict::Fails) {
      stuck = {root_, first_partial_in(std::array{as_rule(root_).left, as_rule(root_).right})
                          ? "it does not hold whatever the partial functions may be"
                          : "it fails on some small values"};
      return std::nullopt;
    }
    if (auto proof = by_levels(theory_, root_)) return proof;
    const bool conjectures = hints_.conjectures && theory_.sampler.has_model();
    if (conjectures && root_.facts.size() == theory_.laws.size())
      open_.push_back(key_of(
          conjecturer_.standard({.left = theory_.normal(root_.left), .right = theory_.normal(root_.right)})));
    for (int depth = conjectures ? 1 : 0; depth <= (conjectures ? kDeepestLemma : 0); ++depth) {
      theory_.asks_freely = depth != 1;
      if (auto proof = prove(root_, depth, true)) return proof;
    }
    return std::nullopt;
  }

  Rule as_rule(const Goal& goal) const {
    Rule rule{.left = goal.left, .right = goal.right};
    std::ranges::copy_if(goal.facts, std::back_inserter(rule.premises), [&](const Rule& fact) {
      return std::ranges::count(theory_.laws, fact.name, &Rule::name) == 0;
    });
    return rule;
  }

  void note(std::span<const Impasse> impasses, const char* reason) {
    if (!impasses.empty()) stuck = {impasses.front().goal, reason};
  }

  // By induction, with new lemmas nested at most `depth` deep.
  std::optional<Proof> prove(const Goal& goal, int depth, bool is_root) {
    for (int round = 0; round < kRounds; ++round) {
      if (round > 0) {
        if (auto proof = close(theory_, goal)) return proof;
      }
      Chain chain = prepared(goal);
      if (chain.is_closed()) return std::move(chain).finish();
      std::vector<Impasse> impasses;
      if (auto proof = by_induction(theory_, chain.goal(), is_root ? hints_ : Hints(), is_root && depth != 1,
                                    impasses))
        return std::move(chain).finish(std::move(*proof));
      if (is_root) note(impasses, "induction leaves this, and no lemma that was tried closes it");
      if (depth == 0 || !find_lemmas(chain.goal(), impasses, depth - 1, round == 0 && (is_root || depth > 0)))
        break;
    }
    return std::nullopt;
  }

  // Normal, and with the lists split that are known to be long enough, so that the hypothesis comes out
  // normal too.
  Chain prepared(const Goal& goal) {
    Chain chain(theory_.kernel, goal);
    while (true) {
      Calculate calculation;
      const bool has_ended = theory_.bounded([&] {
        theory_.simplifier().normal(chain.goal().left, &calculation.left);
        theory_.simplifier().normal(chain.goal().right, &calculation.right);
      });
      if (has_ended) chain.calculate(std::move(calculation));
      const auto wanted =
          chain.is_closed() || !hints_.induct_on.empty() ? std::nullopt : wanted_split(chain.goal());
      if (!wanted) return chain;
      chain.split(wanted->first, wanted->second);
    }
  }

  // Whether it proved any.
  bool find_lemmas(const Goal& goal, std::span<const Impasse> impasses, int depth, bool may_be_mutual) {
    const std::size_t count = theory_.lemma_count();
    const auto has_new = [&] { return theory_.lemma_count() > count; };
    if (may_be_mutual && establish_mutual(goal)) return true;
    for (const Rule& law : conjecturer_.laws_for(impasses)) establish(law, depth);
    if (has_new()) return true;
    std::vector<Rule> conjectures = conjecturer_.transferred_clauses({goal.left, goal.right});
    std::vector<Rule> generalisations = conjecturer_.generalisations(impasses);
    std::erase_if(generalisations, [&](const Rule& rule) { return is_pointless(rule, goal); });
    generalisations.resize(std::min(generalisations.size(), kGeneralisationsTried));
    conjectures.insert(conjectures.end(), generalisations.begin(), generalisations.end());
    std::ranges::copy(conjecturer_.coincidences(impasses), std::back_inserter(conjectures));
    for (const Rule& conjecture : conjectures) {
      if (!has_new()) establish(conjecture, depth);
    }
    if (has_new()) return true;
    for (const Rule& bound : conjecturer_.bounds(impasses)) establish(bound, 0);
    return has_new();
  }

  // Whether it is one of the statements whose proofs are under way, perhaps within some context.
  bool is_circular(const Rule& conjecture) {
    const auto is_open = [&](const Equation& part) {
      return std::ranges::count(open_,
                                key_of(conjecturer_.standard({.left = part.left, .right = part.right}))) > 0;
    };
    return std::ranges::count(open_, key_of(conjecture)) > 0 ||
           std::ranges::all_of(
               differences(theory_.store, theory_.algebra(), {conjecture.left, conjecture.right}), is_open);
  }

  bool is_pointless(const Rule& conjecture, const Goal& goal) {
    return is_circular(conjecture) || settled_.contains(key_of(conjecture)) ||
           size_of({conjecture.left, conjecture.right}) > 2 * size_of({goal.left, goal.right}) + 14;
  }

  void establish(Rule conjecture, int depth) {
    conjecture.left = theory_.normal(conjecture.left);
    conjecture.right = theory_.normal(conjecture.right);
    const std::vector<Term> key = key_of(conjecture);
    if (conjecture.left == conjecture.right || settled_.contains(key) || is_circular(conjecture)) return;
    const auto [failure, is_new] = failures_.try_emplace(key, depth, theory_.lemma_count());
    if (!is_new && failure->second.first >= depth && failure->second.second == theory_.lemma_count()) return;

    const Goal goal = open_rule(root_, conjecture);
    open_.push_back(key);
    std::optional<Proof> proof = close(theory_, goal);
    if (!proof) proof = prove(goal, depth, false);
    open_.pop_back();
    failure->second = {depth, theory_.lemma_count()};
    if (!proof) return;
    settled_.insert(key);
    add({std::move(conjecture), std::move(*proof)});
  }

  bool establish_mutual(const Goal& goal) {
    const Rule rule = conjecturer_.standard({.left = goal.left, .right = goal.right});
    if (!as_rule(goal).premises.empty() || !mutual_tries_.emplace(key_of(rule), theory_.lemma_count()).second)
      return false;
    auto proved = by_mutual_induction(theory_, conjecturer_, root_, {rule});
    if (!proved && has_deep_patterns(goal))
      proved = by_mutual_induction(theory_, conjecturer_, root_, {rule, one_level_up(theory_.store, rule)});
    if (proved) add(std::move(*proved));
    return proved.has_value();
  }

  void add(ProvedLemma proved) {
    proved.lemma.name = fresh_fact_name(preamble_.goal(), "lemma" + std::to_string(++invented_));
    Goal next = preamble_.goal();
    next.facts.push_back(proved.lemma);
    preamble_.assume({Have{proved.lemma}, {std::move(proved.proof)}}, std::move(next));
    adopt(proved.lemma);
  }

  // Lets the search use a closed fact of the preamble.
  void adopt(const Rule& lemma) {
    const std::size_t first = preamble_.goal().facts.size();
    if (preamble_.goal().facts.back().name != lemma.name || !lemma.premises.empty()) {
      if (!with_laws_discharged(lemma)) restate(theory_, preamble_, lemma);
    }
    const std::size_t start =
        preamble_.goal().facts.back().name == lemma.name ? preamble_.goal().facts.size() - 1 : first;
    tidy_facts(theory_, preamble_, start);
    const Goal& goal = preamble_.goal();
    if (start == goal.facts.size()) return theory_.add_lemma(lemma);
    for (const Rule* fact : visible_facts(goal)) {
      if (fact >= &goal.facts[start] && !is_spent(theory_, goal, *fact)) theory_.add_lemma(*fact);
    }
  }

  // Adds the instance of a lemma for the laws of this goal, such as the associativity of its operator.
  bool with_laws_discharged(const Rule& lemma) {
    if (lemma.premises.empty()) return false;
    Use use{.fact = lemma.name, .name = lemma.name};
    for (const Rule& premise : lemma.premises) {
      for (const Term variable : premise.is_quantified() ? free_names(premise).variables : std::set<Term>()) {
        const auto constant = std::ranges::find(theory_.constants, variable.type(), &Term::type);
        if (constant != theory_.constants.end() && !use.bindings.find(variable))
          use.bindings.terms.emplace_back(variable, *constant);
      }
    }
    const std::vector<Goal> subgoals = theory_.kernel.refine(preamble_.goal(), use);
    std::vector<Proof> proofs;
    for (Goal premise : std::span(subgoals).first(subgoals.size() - 1)) {
      std::erase_if(premise.facts, is_closed);
      auto proof = close(theory_, premise);
      if (!proof) return false;
      proofs.push_back(std::move(*proof));
    }
    if (proofs.empty()) return false;
    preamble_.apply(use, std::move(proofs));
    return true;
  }

  const Hints& hints_;
  Theory theory_;
  Conjecturer conjecturer_;
  Chain preamble_;  // cites and proves the lemmas
  Goal root_;
  int invented_ = 0;
  std::vector<std::vector<Term>> open_;
  std::set<std::vector<Term>> settled_;
  std::set<std::pair<std::vector<Term>, std::size_t>> mutual_tries_;
  std::map<std::vector<Term>, std::pair<int, std::size_t>>
      failures_;  // at what depth, and with how many lemmas
};

struct Outcome {
  ProofSearch search;
  bool ran_out = false;
};

Outcome search_within(std::uint64_t allowance, ProofKernel& kernel, const Goal& goal,
                      std::span<const Theorem> lemmas, const Hints& hints, Budget& budget) {
  Budget work = budget.limited_to(allowance);
  Outcome outcome{{.stuck = {goal, "it is too large to search"}}};
  std::optional<Session> session;
  try {
    outcome.search.proof = session.emplace(kernel, goal, lemmas, hints, work).run();
  } catch (const Stopped& stopped) {
    if (stopped.reason() != StopReason::Work) throw;
    outcome.ran_out = true;
  } catch (const Error& error) {
    outcome.search.stuck.reason = error.what();
  }
  if (session && session->stuck.goal.left) outcome.search.stuck = std::move(session->stuck);
  budget.spend(work.spent());
  return outcome;
}

}  // namespace
}  // namespace search

ProofSearch find_proof(ProofKernel& kernel, const Goal& goal, std::span<const Theorem> lemmas,
                       const Hints& hints, Budget& budget) {
  using namespace search;
  if (!lemmas.empty() && !hints.lemmas && hints.induction) {
    // A lemma can rewrite a goal into a harder one, so the goal also gets a turn without them.
    Outcome first = search_within(kWorkOfFirstLook, kernel, goal, lemmas, hints, budget);
    if (first.search.proof) return std::move(first.search);
    Outcome alone = search_within(kWorkWithoutLemmas, kernel, goal, {}, hints, budget);
    if (alone.search.proof) return std::move(alone.search);
    if (!first.ran_out) return std::move(first.search);
  }
  return search_within(kWorkOfOneSearch, kernel, goal, lemmas, hints, budget).search;
}

Attempt prove(TermStore& store, const Statement& statement, std::span<const Theorem> lemmas,
              const Hints& hints, Budget& budget) {
  ProofKernel kernel(store, budget);
  std::vector<Rule> claims = claims_of(store, statement);
  std::vector<Proof> proofs;
  Goal goal{.left = claims.front().left, .right = claims.front().right};
  try {
    for (const Rule& claim : claims) {
      goal = kernel.goal_of(claim);
      ProofSearch search = find_proof(kernel, goal, lemmas, hints, budget);
      if (!search.proof) return {.stuck = std::move(search.stuck)};
      proofs.push_back(std::move(*search.proof));
    }
    return {kernel.certify(statement.name, std::move(claims), std::move(proofs))};
  } catch (const Rejected& rejected) {
    return {.stuck = {std::move(goal),
                      std::string("the kernel rejects the proof that was found: ") + rejected.what()}};
  }
}

}  // namespace tiezip
