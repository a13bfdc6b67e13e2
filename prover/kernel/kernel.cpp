#include "prover/kernel/kernel.hpp"

#include <utility>

#include "prover/kernel/admission.hpp"
#include "prover/kernel/algebra.hpp"
#include "prover/kernel/binding.hpp"
#include "prover/kernel/scalar_view.hpp"
#include "prover/smt/validity.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/base/nesting.hpp"
#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/terms/print.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {

using namespace inference;

struct Theorem::Data {
  std::string name;
  std::vector<Rule> claims;
  std::vector<Proof> proofs;
  Foundations foundations;
  const TermStore* store;
};

const std::string& Theorem::name() const { return data_->name; }
const std::vector<Rule>& Theorem::claims() const { return data_->claims; }
const std::vector<Proof>& Theorem::proofs() const { return data_->proofs; }
const Foundations& Theorem::foundations() const { return data_->foundations; }

const Rule* Goal::fact(const std::string& name) const {
  const auto found =
      std::find_if(facts.rbegin(), facts.rend(), [&](const Rule& rule) { return rule.name == name; });
  return found == facts.rend() ? nullptr : &*found;
}

namespace {

constexpr std::size_t kShownCharacters = 400;

void require(bool condition, const std::string& fault) {
  if (!condition) throw Rejected(fault);
}

auto well_typed(const auto& work) {
  try {
    return work();
  } catch (const IllTyped& fault) {
    throw Rejected(fault.what());
  }
}

std::string shown(Term term) { return to_source(term, {.limit = kShownCharacters}); }

const Rule& fact_of(const Goal& goal, const std::string& name) {
  require(goal.fact(name) != nullptr, "there is no fact named " + name + " here");
  return *goal.fact(name);
}

Goal with_fact(Goal goal, Rule fact) {
  goal.facts.push_back(std::move(fact));
  return goal;
}

void require_distinct(std::span<const Term> variables) {
  std::set<std::string> names;
  for (const Term variable : variables) {
    require(variable && variable.is(Kind::Variable) && !is_blank(variable), "only a variable can be bound");
    require(names.insert(variable.name()).second, "two variables are named " + variable.name());
  }
}

bool is_level_variable(int index) { return index >= 0 && index <= limits::kNesting; }
bool is_sensible(Level level) {
  return level.variable >= Level::kNoVariable && level.offset >= 0 && level.offset <= limits::kNesting;
}

// Adds the functions that the terms reach, and the laws of any roots of unity in them.
void note_definitions(std::vector<Term> terms, Foundations& foundations) {
  for (const Function* function : functions_of(terms)) {
    if (!function->is_opaque) foundations.definitions.insert(function->name);
    for (const Clause& clause : function->clauses) terms.push_back(clause.body);
  }
  for (const Term term : subterms(terms)) {
    if ((!term.is(Kind::Roots) && !term.is(Kind::Twiddles)) || term.type().element().is_in(kFloats)) continue;
    foundations.laws.insert(term.type().element().to_string() + " has a root of unity of each order 2^n");
    foundations.uses_modular_roots |= term.type().base() == Base::Mod;
    require(term.type().base() != Base::Mod || term.type().modulus() != 2, "mod2 has no roots of unity");
  }
}

bool assumes_laws(const Rule& rule) {
  return std::ranges::any_of(
      rule.premises, [](const Rule& premise) { return premise.is_quantified() || assumes_laws(premise); });
}

// A prime field has only so many roots of unity. A proof that assumes them all is a proof about the field's
// algebraic closure, so it may use nothing that is true of the prime field alone.
void check_modular_roots(std::span<const Rule> claims, const Foundations& foundations) {
  require(!foundations.uses_modular_roots ||
              (foundations.solver_facts.empty() && std::ranges::none_of(claims, assumes_laws)),
          "a proof about roots of unity modulo a prime may use only the laws of fields");
}

}  // namespace

// Applies inferences, and keeps what they rest on.
class ProofKernel::Checker {
 public:
  explicit Checker(ProofKernel& kernel) : kernel_(kernel), store_(kernel.store_), budget_(kernel.budget_) {}

  Foundations foundations;
  std::vector<Term> terms;  // all that the proofs brought in

  Goal open(const Goal& context, const Rule& rule) {
    require(rule.left && rule.right && rule.left.type() == rule.right.type(),
            "the sides of " + rule.name + " differ in type");
    require(std::ranges::all_of(rule.levels, is_level_variable), "a level variable is out of range");
    const Nesting nesting(depth_, limits::kTermDepth, "a proof");
    require_distinct(rule.variables);
    Goal goal = open_rule(context, rule);
    for (const Term term : rule.variables) accept(goal, term);
    for (const Term term : {rule.left, rule.right}) accept(goal, term);
    for (const Rule& premise : rule.premises) open({.variables = goal.variables}, premise);
    return goal;
  }

  std::vector<Goal> refine(const Goal& goal, const Inference& inference) {
    budget_.spend(1 + goal.facts.size());
    return well_typed(
        [&] { return std::visit([&](const auto& rule) { return infer(goal, rule); }, inference); });
  }

  void check(const Goal& goal, const Proof& proof) {
    const Nesting nesting(depth_, limits::kTermDepth, "a proof");
    const std::vector<Goal> subgoals = refine(goal, proof.inference);
    require(subgoals.size() == proof.subproofs.size(),
            "a proof leaves a goal open, or proves one that is not there");
    for (std::size_t i = 0; i < subgoals.size(); ++i) check(subgoals[i], proof.subproofs[i]);
  }

 private:
  // Every term that enters a proof passes through here.
  void accept(const Goal& goal, Term term) {
    require(static_cast<bool>(term), "a term is missing");
    for (const Term part : subterms(term)) {
      budget_.spend();
      require(std::ranges::all_of(part.type().leaves(), is_sensible, &Type::level),
              "a level is out of range");
      if (part.is(Kind::Variable) && !(is_blank(part) && part.type().is_list()) &&
          std::ranges::count(goal.variables, part) == 0)
        throw Rejected("the variable " + part.name() + " is not known here");
    }
    terms.push_back(term);
  }

  Goal specialised(Goal goal, const Bindings& bindings) {
    for (Term& variable : goal.variables) variable = instantiate(store_, variable, bindings);
    for (Rule& fact : goal.facts) fact = substitute(store_, fact, bindings);
    goal.left = instantiate(store_, goal.left, bindings);
    goal.right = instantiate(store_, goal.right, bindings);
    return goal;
  }

  bool is_built_in(const Step& step, Term left, Term right) {
    if (step.reason == Reason::Axiom) foundations.axioms.insert(step.rule);
    return std::ranges::any_of(kernel_.book_.rules_for(left), [&](const BuiltInRule& known) {
      return known.reason == step.reason && known.rule.name == step.rule &&
             is_instance(known.rule, left, right);
    });
  }

  bool evaluates_to(Term term, Term value) {
    foundations.uses_evaluation = true;
    if (!std::ranges::all_of(variables_of(term), &Type::is_scalar, &Term::type)) return false;
    kernel_.admit_all({&term, 1});
    return store_.constant(Evaluator(store_, budget_).evaluate(term), term.type()) == value;
  }

  bool holds(const Goal& goal, const Step& step, Algebra& algebra) {
    const auto [left, right] =
        step.direction == Direction::Forward ? std::pair(step.from, step.to) : std::pair(step.to, step.from);
    switch (step.reason) {
      case Reason::Axiom:
      case Reason::Definition: return is_built_in(step, left, right);
      case Reason::Fact: return is_instance(fact_of(goal, step.rule), left, right);
      case Reason::Arithmetic: return compute(store_, left) == right;
      case Reason::Algebra: return algebra.normal(left) == algebra.normal(right);
      case Reason::Evaluation: return evaluates_to(left, right);
    }
    return false;
  }

  std::vector<Goal> infer(const Goal& goal, const Calculate& calculation) {
    Algebra algebra(store_, goal.facts, budget_);
    const auto follow = [&](Term term, const std::vector<Step>& steps) {
      for (const Step& step : steps) {
        term = take_step(store_, term, step);
        accept(goal, step.to);
        if (!holds(goal, step, algebra))
          throw Rejected(justification_of(step) + " does not turn " + shown(step.from) + " into " +
                         shown(step.to));
      }
      return term;
    };
    const Term left = follow(goal.left, calculation.left);
    const Term right = follow(goal.right, calculation.right);
    foundations.laws.insert(algebra.laws_used().begin(), algebra.laws_used().end());
    if (left == right) return {};
    return {{goal.variables, goal.facts, left, right}};
  }

  static std::vector<Goal> infer(const Goal& goal, const Congruence& /*rule*/) {
    require(same_head(goal.left, goal.right) && !goal.left.operands().empty(),
            "the two sides have different heads");
    std::vector<Goal> subgoals;
    for (std::size_t i = 0; i < goal.left.operands().size(); ++i) {
      require(goal.left[i].type() == goal.right[i].type(), "two operands differ in type");
      if (goal.left[i] != goal.right[i])
        subgoals.push_back({goal.variables, goal.facts, goal.left[i], goal.right[i]});
    }
    return subgoals;
  }

  std::vector<Goal> infer(const Goal& goal, const Solver& solver) {
    std::vector<Rule> facts;
    std::string text;
    for (const std::string& name : solver.facts) {
      const Rule& fact = facts.emplace_back(fact_of(goal, name));
      text +=
          shown(fact.left) + " = " + shown(fact.right) + (facts.size() < solver.facts.size() ? ", " : " => ");
    }
    text += shown(goal.left) + " = " + shown(goal.right);
    const ScalarProblem problem = scalar_view(store_, goal.left, goal.right, facts);
    require(kernel_.is_valid(problem), "Z3 does not show " + text);
    foundations.solver_facts.insert(text);
    return {};
  }

  // The level of the induction stays fixed in it, and so does any other that a kept fact or variable has.
  static Rule hypothesis_of(const Goal& goal, const Induction& induction) {
    Rule hypothesis{.name = induction.hypothesis, .left = goal.left, .right = goal.right};
    FreeNames varying{.levels = {induction.level}};
    FreeNames kept{.levels = {induction.level}};
    for (const Term variable : goal.variables) {
      if (free_names(variable).levels.contains(induction.level) ||
          std::ranges::count(induction.generalised, variable) > 0) {
        varying.variables.insert(hypothesis.variables.emplace_back(variable));
      } else {
        kept.add(variable);
      }
    }
    for (const Rule& fact : goal.facts) {
      if (free_names(fact).meets(varying)) {
        hypothesis.premises.push_back(fact);
      } else {
        kept.add(fact);
      }
    }
    std::ranges::set_difference(free_names(hypothesis).levels, kept.levels,
                                std::back_inserter(hypothesis.levels));
    return hypothesis;
  }

  std::vector<Goal> infer(const Goal& goal, const Induction& induction) {
    require(is_level_variable(induction.level), "a level variable is out of range");
    Goal base = specialised(goal, {.levels = {{induction.level, Level::constant(0)}}});
    Goal step = specialised(goal, {.levels = {{induction.level, Level::of_variable(induction.level, 1)}}});
    if (!induction.hypothesis.empty()) step.facts.push_back(hypothesis_of(goal, induction));
    return {std::move(base), std::move(step)};
  }

  std::vector<Goal> infer(const Goal& goal, const Split& split) {
    require(std::ranges::count(goal.variables, split.variable) == 1,
            "only a variable of the goal can be split");
    const Type type = split.variable.type();
    std::vector<Type> types(type.parts().begin(), type.parts().end());
    if (type.is_list()) {
      require(type.level().is_constant() || type.level().offset > 0,
              split.variable.name() + " may be a singleton, or may not");
      types = type.level().offset == 0 ? std::vector{type.element()}
                                       : std::vector(2, Type::list(type.element(), type.level().plus(-1)));
    }
    require(!types.empty() && types.size() == split.names.size(),
            "the names do not fit the parts of " + split.variable.name());
    std::vector<Term> parts;
    for (const Type part : types) parts.push_back(store_.variable(split.names[parts.size()], part));
    Term whole = store_.tuple(parts);
    if (type.is_list())
      whole =
          parts.size() == 1 ? store_.single(parts[0]) : store_.join(split.constructor, parts[0], parts[1]);

    Goal result = specialised(goal, {.terms = {{split.variable, whole}}});
    result.variables.insert(result.variables.erase(std::ranges::find(result.variables, whole)), parts.begin(),
                            parts.end());
    require_distinct(result.variables);
    foundations.axioms.insert("L1");
    return {std::move(result)};
  }

  std::vector<Goal> infer(const Goal& goal, const Cases& cases) {
    accept(goal, cases.condition);
    require(cases.condition.type() == Base::Bool, "only one bool has two cases; a list of them has more");
    return {with_fact(goal, {.name = cases.name, .left = cases.condition, .right = store_.boolean(true)}),
            with_fact(goal, {.name = cases.name, .left = cases.condition, .right = store_.boolean(false)})};
  }

  std::vector<Goal> infer(const Goal& goal, const Have& have) {
    return {open(goal, have.lemma), with_fact(goal, have.lemma)};
  }

  std::vector<Goal> infer(const Goal& goal, const Use& use) {
    Rule partial = fact_of(goal, use.fact);
    for (const auto& [level, value] : use.bindings.levels)
      require(std::erase(partial.levels, level) == 1 && is_sensible(value),
              use.fact + " does not hold for all values of that level");
    for (const auto& [variable, value] : use.bindings.terms) {
      require(std::erase(partial.variables, variable) == 1,
              use.fact + " does not hold for all values of that variable");
      accept(goal, value);
      require(!free_names(variable).meets({.levels = bound_names(partial).levels}) &&
                  map_levels(variable.type(), use.bindings) == value.type(),
              shown(value) + " does not have the type and level of " + variable.name());
    }
    Rule instance = substitute(store_, partial, use.bindings);
    instance.name = use.name;
    std::vector<Goal> subgoals;
    for (Rule& premise : std::exchange(instance.premises, {})) {
      if (free_names(premise).meets(bound_names(instance))) {
        instance.premises.push_back(std::move(premise));
      } else {
        subgoals.push_back(open(goal, premise));
      }
    }
    subgoals.push_back(with_fact(goal, std::move(instance)));
    return subgoals;
  }

  std::vector<Goal> infer(const Goal& goal, const Cite& cite) {
    require(cite.theorem.data_->store == &store_, "a lemma's terms belong to another store");
    const Foundations& cited = cite.theorem.foundations();
    for (const auto part : {&Foundations::axioms, &Foundations::definitions, &Foundations::lemmas,
                            &Foundations::laws, &Foundations::solver_facts})
      (foundations.*part).insert((cited.*part).begin(), (cited.*part).end());
    foundations.lemmas.insert(cite.theorem.name());
    foundations.uses_evaluation |= cited.uses_evaluation;
    foundations.uses_modular_roots |= cited.uses_modular_roots;
    Goal result = goal;
    result.facts.insert(result.facts.end(), cite.theorem.claims().begin(), cite.theorem.claims().end());
    return {std::move(result)};
  }

  std::vector<Goal> infer(const Goal& goal, const Decompose& decompose) {
    const Rule& fact = fact_of(goal, decompose.fact);
    const Term left = fact.left;
    const Term right = fact.right;
    if (left.is(Kind::Constant) && right.is(Kind::Constant) && fact.premises.empty() &&
        !same(left.value(), right.value(), left.type()))
      return {};
    const bool is_injective = same_head(left, right) && (left.is(Kind::Single) || left.is(Kind::Join) ||
                                                         (left.is(Kind::Tuple) && !left.is_lifted()));
    const Term value = right.is(Kind::Fill) ? right[0] : right;
    const bool is_junction =
        (left.is(Op::And) || left.is(Op::Or)) && value == store_.boolean(left.is(Op::And));
    require(is_injective || is_junction, fact.name + " cannot be taken apart");
    if (is_injective) foundations.axioms.insert("L2");
    Goal result = goal;
    for (std::size_t i = 0; i < left.operands().size(); ++i) {
      Rule& part = result.facts.emplace_back(fact);
      part.name += "." + std::to_string(i + 1);
      part.left = left[i];
      part.right = is_injective ? right[i] : fill_to(store_, value, left[i].type());
    }
    return {std::move(result)};
  }

  ProofKernel& kernel_;
  TermStore& store_;
  Budget& budget_;
  int depth_ = 0;
};

Goal ProofKernel::goal_of(const Rule& claim) { return Checker(*this).open({}, claim); }

std::vector<Goal> ProofKernel::refine(const Goal& goal, const Inference& inference) {
  return Checker(*this).refine(goal, inference);
}

void ProofKernel::admit_all(std::span<const Term> terms) {
  std::vector<const Function*> functions = functions_of(terms);
  std::erase_if(functions, [&](const Function* function) { return admitted_.contains(function); });
  admit(store_, functions, budget_);
  admitted_.insert(functions.begin(), functions.end());
}

bool ProofKernel::is_valid(const ScalarProblem& problem) {
  std::vector<std::vector<Term>> key{{problem.goal.left, problem.goal.right}};
  for (const Proposition& hypothesis : problem.hypotheses) {
    key.push_back(hypothesis.bound);
    key.push_back({hypothesis.left, hypothesis.right ? hypothesis.right : store_.boolean(true)});
  }
  if (const auto known = answers_.find(key); known != answers_.end()) return known->second;
  for (const std::vector<Term>& terms : key) admit_all(terms);
  return answers_[key] = tiezip::is_valid(store_, problem.goal, problem.hypotheses, budget_);
}

Theorem ProofKernel::certify(std::string name, std::vector<Rule> claims, std::vector<Proof> proofs) {
  require(!claims.empty() && claims.size() == proofs.size(), "each claim needs one proof");
  Checker checker(*this);
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const Goal goal = checker.open({}, claims[i]);
    require(free_names(claims[i]).levels.empty(), "a claim leaves a level unbound");
    checker.check(goal, proofs[i]);
  }
  well_typed([&] { admit_all(checker.terms); });
  note_definitions(checker.terms, checker.foundations);
  check_modular_roots(claims, checker.foundations);
  return Theorem(std::make_shared<Theorem::Data>(Theorem::Data{
      std::move(name), std::move(claims), std::move(proofs), std::move(checker.foundations), &store_}));
}

}  // namespace tiezip
