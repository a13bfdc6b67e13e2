#include "prover/refute/judge.hpp"

#include "prover/smt/solver.hpp"
#include "prover/smt/validity.hpp"
#include "rewriter/terms/print.hpp"

namespace tiezip {
namespace {

constexpr int kSamples = 12;
constexpr std::size_t kRowsRemembered = 16;
constexpr int kSampledListLevels = 3;
// What an evaluation costs before its first operation.
constexpr std::uint64_t kOverhead = 8;

// Thrown when a table is asked for a symbolic argument.
struct BeyondTable : std::exception {};

}  // namespace

bool is_true_throughout(const Value& value) {
  return value.has_items() ? std::ranges::all_of(value.items(), is_true_throughout) : value.as<bool>();
}

Judge::Judge(TermStore& store, const Statement& statement, ValueDraw& draw, Budget& budget)
    : store_(store), statement_(statement), draw_(draw), budget_(budget), evaluator_(store, budget) {
  evaluator_.run_partial_functions();
  for (const Function* function : statement.functions)
    evaluator_.interpret(
        *function, [this, function](std::span<const Value> arguments) { return call(*function, arguments); });
}

Value Judge::call(const Function& function, std::span<const Value> arguments) {
  const Meaning& meaning = world_->functions.at(&function);
  if (meaning.table.empty()) {
    budget_.spend(kOverhead);
    Assignment given;
    for (std::size_t i = 0; i < arguments.size(); ++i) given[meaning.definition.parameters[i]] = arguments[i];
    return evaluator_.evaluate(meaning.definition.body, given);
  }
  std::size_t row = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::optional<std::size_t> digit = world_->carrier.index_of(function.parameters[i], arguments[i]);
    if (!digit) throw BeyondTable();
    row = row * world_->carrier.count(function.parameters[i]) + *digit;
  }
  if (recent_rows_.size() < kRowsRemembered) recent_rows_.emplace_back(&function, row);
  return meaning.table.at(row);
}

Value Judge::value_of(Term term, const World& world) {
  world_ = &world;
  return evaluator_.evaluate(term, world.variables);
}

Judge::Truth Judge::truth_of(const Proposition& proposition, const World& world) {
  world_ = &world;
  return quantified(proposition, world.variables);
}

std::pair<std::vector<Term>, std::vector<Term>> Judge::listed_and_other(
    const Proposition& proposition) const {
  std::pair<std::vector<Term>, std::vector<Term>> parts;
  for (const Term variable : proposition.bound)
    (world_->carrier.count(variable.type()) > 0 ? parts.first : parts.second).push_back(variable);
  return parts;
}

bool Judge::for_each_listed(std::span<const Term> listed, Assignment& variables,
                            const std::function<bool()>& visit) {
  if (listed.empty()) return visit();
  const Type type = listed[0].type();
  for (std::size_t i = 0; i < world_->carrier.count(type); ++i) {
    variables[listed[0]] = world_->carrier.at(type, i);
    if (!for_each_listed(listed.subspan(1), variables, visit)) return false;
  }
  return true;
}

Judge::Truth Judge::quantified(const Proposition& proposition, Assignment variables) {
  const auto parts = listed_and_other(proposition);
  const std::vector<Term>& sampled = parts.second;
  Truth truth = sampled.empty() ? Truth::True : Truth::Likely;
  for (int sample = 0; sample < (sampled.empty() ? 1 : kSamples) && truth != Truth::False; ++sample) {
    for (const Term variable : sampled) {
      const Type type = variable.type();
      const int level = type.level().offset + (type.level().is_constant() ? 0 : sample % kSampledListLevels);
      variables[variable] = type.is_list() ? draw_.list(type.element(), level, world_->carrier)
                                           : draw_.scalar(type, world_->carrier);
    }
    for_each_listed(parts.first, variables, [&] {
      truth = std::min(truth, matrix(proposition, variables));
      return truth != Truth::False;
    });
  }
  return truth;
}

Judge::Truth Judge::matrix(const Proposition& proposition, const Assignment& variables) {
  budget_.spend(kOverhead);
  recent_rows_.clear();
  bool is_asked_for_certain = true;
  for (const Proposition& premise : proposition.premises) {
    const Truth truth = quantified(premise, variables);
    if (truth == Truth::False) return Truth::True;
    is_asked_for_certain = is_asked_for_certain && truth == Truth::True;
  }
  const Value left = evaluator_.evaluate(proposition.left, variables);
  const bool holds = proposition.right ? same(left, evaluator_.evaluate(proposition.right, variables),
                                              proposition.left.type())
                                       : is_true_throughout(left);
  if (holds) return Truth::True;
  return is_asked_for_certain ? Truth::False : Truth::Likely;
}

bool Judge::meets_hypotheses(const World& world) {
  return std::ranges::all_of(statement_.hypotheses, [&](const Proposition& hypothesis) {
    const Truth truth = truth_of(hypothesis, world);
    return truth == Truth::True || (truth == Truth::Likely && is_certain(hypothesis));
  });
}

bool Judge::is_certain(const Proposition& hypothesis) {
  if (binds_lists(hypothesis)) return false;
  const auto parts = listed_and_other(hypothesis);
  Proposition rest = hypothesis;
  rest.bound = parts.second;
  Assignment variables = world_->variables;
  try {
    return for_each_listed(parts.first, variables, [&] {
      budget_.spend(kScalarEffort / 100);
      return decide(unfold_proposition(store_, evaluator_, rest, variables), budget_, kScalarEffort)
          .is_valid();
    });
  } catch (const BeyondTable&) {
    return false;
  }
}

const Proposition* Judge::broken_goal(const World& world) {
  const auto broken = std::ranges::find_if(
      statement_.goals, [&](const Proposition& goal) { return truth_of(goal, world) == Truth::False; });
  return broken == statement_.goals.end() ? nullptr : &*broken;
}

Counterexample Judge::describe(const World& world) {
  const Proposition& goal = *broken_goal(world);
  Counterexample example;
  for (const Function* function : statement_.functions)
    example.values.push_back(
        {function->name, to_source(*function, world.functions.at(function), world.carrier), true});
  for (const Term variable : statement_.variables)
    example.values.push_back({variable.name(), to_source(world.variables.at(variable), variable.type())});
  for (const Term side : {goal.left, goal.right}) {
    if (side)
      example.sides.push_back(
          {to_source(side, {.limit = 200}), to_source(value_of(side, world), side.type())});
  }
  return example;
}

}  // namespace tiezip
