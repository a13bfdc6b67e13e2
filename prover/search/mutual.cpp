#include "prover/search/mutual.hpp"

#include "prover/kernel/binding.hpp"
#include "prover/search/induction.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::search {
namespace {

using namespace inference;

// For each function that the first equations reach.
constexpr std::size_t kEquationsForOneFunction = 2;
constexpr std::uint64_t kWorkForOneFunction = 12000;
// How many symbols an added equation may have beyond those of the first.
constexpr std::size_t kGrowth = 4;

bool has_one_level(const Rule& rule) { return rule.levels == std::vector{0} && rule.premises.empty(); }

// The constructor by which the step of equations[index] goes through, after it has added those that it needs.
std::optional<Constructor> find_step(Theory& theory, Conjecturer& conjecturer, const Goal& context,
                                     std::vector<Rule>& equations, std::size_t index) {
  const Goal goal = open_rule(context, equations[index]);
  const std::size_t count = equations.size();
  for (const Constructor constructor : likely_constructors(goal)) {
    for (int round = 0; round < 3; ++round) {
      Goal step = theory.kernel.refine(goal, Induction{}).back();
      for (Rule hypothesis : equations) {
        hypothesis.name = fresh_fact_name(step, "IH");
        hypothesis.levels.clear();
        step.facts.push_back(std::move(hypothesis));
      }
      std::vector<Impasse> impasses;
      if (close_step(theory, step, 0, constructor, &impasses)) return constructor;
      const std::size_t before = equations.size();
      for (const Rule& needed : conjecturer.coincidences(impasses)) {
        const bool is_small = size_of({needed.left, needed.right}) <=
                              size_of({equations[0].left, equations[0].right}) + kGrowth;
        if (is_small && has_one_level(needed) && std::ranges::count(equations, key_of(needed), key_of) == 0)
          equations.push_back(needed);
      }
      if (equations.size() == before) break;
    }
    equations.resize(count);
  }
  return std::nullopt;
}

}  // namespace

Rule one_level_up(TermStore& store, const Rule& equation) {
  Bindings higher{.levels = {{0, Level::of_variable(0, 1)}}};
  Rule rule{.levels = equation.levels};
  for (const Term variable : equation.variables)
    higher.terms.emplace_back(variable, rule.variables.emplace_back(store.variable(
                                            variable.name() + "_up", map_levels(variable.type(), higher))));
  rule.left = instantiate(store, equation.left, higher);
  rule.right = instantiate(store, equation.right, higher);
  return rule;
}

std::optional<ProvedLemma> by_mutual_induction(Theory& theory, Conjecturer& conjecturer, const Goal& context,
                                               std::vector<Rule> equations) {
  if (!std::ranges::all_of(equations, has_one_level)) return std::nullopt;
  const std::size_t functions = 2 + functions_of(terms_of(equations.front())).size();
  const std::uint64_t last_work = theory.budget.spent() + kWorkForOneFunction * functions;
  std::vector<Constructor> constructors;
  while (constructors.size() < equations.size()) {
    const auto constructor = find_step(theory, conjecturer, context, equations, constructors.size());
    if (!constructor || equations.size() > kEquationsForOneFunction * functions ||
        theory.budget.spent() > last_work)
      return std::nullopt;
    constructors.push_back(*constructor);
  }

  std::vector<Term> lefts;
  std::vector<Term> rights;
  std::map<std::string, Term> variables;
  for (const Rule& equation : equations) {
    lefts.push_back(equation.left);
    rights.push_back(equation.right);
    for (const Term variable : equation.variables) {
      if (variables.try_emplace(variable.name(), variable).first->second != variable) return std::nullopt;
    }
  }
  if (equations.size() == 1) return std::nullopt;
  Rule lemma{.levels = {0}, .left = theory.store.tuple(lefts), .right = theory.store.tuple(rights)};
  for (const auto& [name, variable] : variables) lemma.variables.push_back(variable);

  const Goal goal = open_rule(context, lemma);
  const Induction induction{0, lemma.variables, fresh_fact_name(goal, "IH")};
  Proof proof{induction};
  for (const Goal& each : theory.kernel.refine(goal, induction)) {
    const bool is_step = !proof.subproofs.empty();
    Chain chain(theory.kernel, each);
    if (is_step) chain.apply(Decompose{induction.hypothesis});
    Proof parts{Congruence{}};
    for (const Goal& part : theory.kernel.refine(chain.goal(), parts.inference)) {
      auto subproof = is_step ? close_step(theory, part, 0, constructors[parts.subproofs.size()], nullptr)
                              : close_base(theory, part, nullptr);
      if (!subproof) return std::nullopt;
      parts.subproofs.push_back(std::move(*subproof));
    }
    proof.subproofs.push_back(std::move(chain).finish(std::move(parts)));
  }
  return ProvedLemma{std::move(lemma), std::move(proof)};
}

}  // namespace tiezip::search
