#include "prover/search/chain.hpp"

#include "rewriter/terms/traversal.hpp"

namespace tiezip::search {
namespace {

using namespace inference;
using Names = std::set<std::string>;

// The algebra uses such a fact without naming it.
bool may_be_law(const Rule& rule) {
  const auto is_binary = [](Term side) {
    return side.is(Kind::Call) && side.function().is_scalar() && side.operands().size() == 2;
  };
  return rule.is_quantified() && lifts(rule) && (is_binary(rule.left) || is_binary(rule.right));
}

// Whether the inference brings in a fact that is in `used`. Changes `used` to what is needed before it.
bool is_needed(const Inference& inference, Names& used) {
  if (const auto* have = std::get_if<Have>(&inference))
    return used.erase(have->lemma.name) > 0 || may_be_law(have->lemma);
  if (const auto* cite = std::get_if<Cite>(&inference))
    return std::ranges::any_of(cite->theorem.claims(), [&](const Rule& claim) {
      return used.contains(claim.name) || may_be_law(claim);
    });
  if (const auto* use = std::get_if<Use>(&inference)) {
    if (used.erase(use->name) == 0) return false;
    used.insert(use->fact);
  } else if (const auto* decompose = std::get_if<Decompose>(&inference)) {
    const auto part = used.lower_bound(decompose->fact + ".");
    if (part == used.end() || !part->starts_with(decompose->fact + ".")) return false;
    used.insert(decompose->fact);
  } else if (const auto* solver = std::get_if<Solver>(&inference)) {
    used.insert(solver->facts.begin(), solver->facts.end());
  } else if (const auto* calculation = std::get_if<Calculate>(&inference)) {
    for (const auto* steps : {&calculation->left, &calculation->right}) {
      for (const Step& step : *steps) {
        if (step.reason == Reason::Fact) used.insert(step.rule);
      }
    }
  }
  return true;
}

// Gives the facts that the proof uses.
Names prune(Proof& proof) {
  if (const auto* decompose = std::get_if<Decompose>(&proof.inference); decompose && proof.subproofs.empty())
    return {decompose->fact};
  Names used = proof.subproofs.empty() ? Names() : prune(proof.subproofs.back());
  if (!is_needed(proof.inference, used)) {
    Proof rest = std::move(proof.subproofs.back());
    proof = std::move(rest);
    return used;
  }
  for (std::size_t i = 0; i + 1 < proof.subproofs.size(); ++i) used.merge(prune(proof.subproofs[i]));
  return used;
}

}  // namespace

void Chain::apply(Inference inference, std::vector<Proof> side_proofs) {
  std::vector<Goal> subgoals = kernel_->refine(goal_, inference);
  links_.push_back({std::move(inference), std::move(side_proofs)});
  is_closed_ = subgoals.empty();
  if (!is_closed_) goal_ = std::move(subgoals.back());
}

void Chain::assume(Proof link, Goal next) {
  links_.push_back(std::move(link));
  goal_ = std::move(next);
}

void Chain::calculate(Calculate calculation) {
  goal_.left = take_steps(kernel_->store(), goal_.left, calculation.left);
  goal_.right = take_steps(kernel_->store(), goal_.right, calculation.right);
  is_closed_ = goal_.left == goal_.right;
  if (!links_.empty() && std::holds_alternative<Calculate>(links_.back().inference)) {
    auto& earlier = std::get<Calculate>(links_.back().inference);
    append_at(earlier.left, {}, calculation.left);
    append_at(earlier.right, {}, calculation.right);
  } else if (is_closed_ || !calculation.left.empty() || !calculation.right.empty()) {
    links_.push_back({std::move(calculation)});
  }
}

std::vector<Term> Chain::split(Term variable, Constructor constructor) {
  const Type type = variable.type();
  const std::size_t count = type.is_list() ? (type.level().offset == 0 ? 1 : 2) : type.parts().size();
  Split split{variable, constructor};
  const std::vector<const Function*> functions = functions_of(std::array{goal_.left, goal_.right});
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::count(goal_.variables, name, &Term::name) +
               std::ranges::count(functions, name, &Function::name) >
           0;
  };
  constexpr std::array kElementNames{"x", "y", "z", "w"};
  for (std::size_t i = 0; i < count; ++i) {
    std::string name = variable.name() + std::to_string(i);
    const auto element = std::ranges::find_if_not(kElementNames, is_taken);
    if (count == 1 && element != kElementNames.end()) name = *element;
    while (is_taken(name)) name += '\'';
    split.names.push_back(name);
  }
  const auto place = std::ranges::find(goal_.variables, variable) - goal_.variables.begin();
  apply(split);
  return {goal_.variables.begin() + place, goal_.variables.begin() + place + count};
}

void Chain::split_known_lists(Constructor constructor) {
  const auto is_known_list = [](Term variable) {
    return variable.type().is_list() && variable.level().is_constant();
  };
  for (auto next = std::ranges::find_if(goal_.variables, is_known_list); next != goal_.variables.end();
       next = std::ranges::find_if(goal_.variables, is_known_list))
    split(*next, constructor);
}

Proof Chain::finish(Proof rest) && {
  if (is_closed_) {
    rest = std::move(links_.back());
    links_.pop_back();
  }
  for (; !links_.empty(); links_.pop_back()) {
    links_.back().subproofs.push_back(std::move(rest));
    rest = std::move(links_.back());
  }
  return rest;
}

std::string fresh_fact_name(const Goal& goal, const std::string& stem) {
  std::string name = stem;
  for (int number = 2; goal.fact(name); ++number) name = stem + "_" + std::to_string(number);
  return name;
}

std::vector<const Rule*> visible_facts(const Goal& goal) {
  std::vector<const Rule*> facts;
  std::unordered_set<std::string_view> later;
  for (std::size_t i = goal.facts.size(); i-- > 0;) {
    if (later.insert(goal.facts[i].name).second) facts.push_back(&goal.facts[i]);
  }
  std::ranges::reverse(facts);
  return facts;
}

Proof pruned(Proof proof) {
  prune(proof);
  return proof;
}

}  // namespace tiezip::search
