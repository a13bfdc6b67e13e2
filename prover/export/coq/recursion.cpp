#include "prover/export/coq/recursion.hpp"

#include <set>

#include "rewriter/base/components.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/level_match.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::coq {
namespace {

constexpr int kMostUnfoldings = 2000;
constexpr int kMostChoices = 256;

struct NoSuchForm {};
// The clause of a call depends on whether this level variable is 0.
struct Undecided {
  int variable;
};

void bind_parts(TermStore& store, Term pattern, Term value, Bindings& bindings) {
  if (pattern.is(Kind::Variable)) bindings.terms.emplace_back(pattern, value);
  if (pattern.is(Kind::Single)) bind_parts(store, pattern[0], store.primitive(Kind::First, value), bindings);
  if (!pattern.is(Kind::Join)) return;
  for (const std::size_t side : {0, 1})
    bind_parts(store, pattern[side], store.half(pattern.constructor(), side, value), bindings);
}

// Nothing if the clause does not apply at all the levels that the operands may have.
std::optional<Bindings> bindings_of(TermStore& store, const Clause& clause, std::span<const Term> operands) {
  const Rule all = general_rule("", store.tuple(clause.patterns), clause.body);
  Bindings bindings;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (!match(all, clause.patterns[i].type(), operands[i].type(), bindings)) return std::nullopt;
  }
  for (std::size_t i = 0; i < operands.size(); ++i)
    bind_parts(store, clause.patterns[i], operands[i], bindings);
  return bindings;
}

std::pair<const Clause*, Bindings> choose_clause(TermStore& store, const Function& function,
                                                 std::span<const Term> operands) {
  for (const Clause& clause : function.clauses) {
    if (auto bindings = bindings_of(store, clause, operands)) return {&clause, std::move(*bindings)};
  }
  for (const Clause& clause : function.clauses) {
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const Level level = operands[i].level();
      if (!level.is_constant() && level.offset < clause.patterns[i].level().offset)
        throw Undecided{level.variable};
    }
  }
  throw NoSuchForm();
}

void add_bodies(const Branch& branch, std::vector<Term>& bodies) {
  if (branch.cases.empty()) bodies.push_back(branch.body);
  for (const Branch& inner : branch.cases) add_bodies(inner, bodies);
}

class Builder {
 public:
  Builder(TermStore& store, std::set<const Function*> group, const std::map<const Function*, int>& falling)
      : store_(store), group_(std::move(group)), falling_(falling) {}

  Branch build(const Function& function) {
    std::vector<Term> parameters;
    for (const Type type : function.parameters)
      parameters.push_back(store_.variable("arg" + std::to_string(parameters.size() + 1), type));
    return build(function, std::move(parameters));
  }

 private:
  Branch build(const Function& function, std::vector<Term> parameters) {
    Branch branch{.parameters = std::move(parameters)};
    try {
      const auto [clause, bindings] = choose_clause(store_, function, branch.parameters);
      const Level own = falling_.contains(&function)
                            ? level_in(store_.call(function, branch.parameters), falling_.at(&function))
                            : Level();
      branch.body = lowered(instantiate(store_, clause->body, bindings), own);
      for (const auto& [variable, part] : bindings.terms) branch.names.push_back({variable.name(), part});
      for (const auto& [name, term] : clause->bindings)
        branch.names.push_back({name, instantiate(store_, term, bindings)});
    } catch (const Undecided& undecided) {
      branch.variable = undecided.variable;
      for (const Level value : {Level::constant(0), Level::of_variable(branch.variable, 1)}) {
        std::vector<Term> known;
        for (const Term parameter : branch.parameters)
          known.push_back(instantiate(store_, parameter, {.levels = {{branch.variable, value}}}));
        branch.cases.push_back(build(function, std::move(known)));
      }
    }
    return branch;
  }

  bool is_lower(Term call, Level own) const {
    const auto falling = falling_.find(&call.function());
    if (falling == falling_.end() || own.is_constant()) return false;
    const Level level = level_in(call, falling->second);
    return level.variable == own.variable && level.offset < own.offset;
  }

  Term lowered(Term body, Level own) {
    return transform(store_, body, {}, [&](Term term) {
      if (!term.is(Kind::Call) || !group_.contains(&term.function()) || is_lower(term, own)) return term;
      if (++unfoldings_ > kMostUnfoldings) throw NoSuchForm();
      const auto [clause, bindings] = choose_clause(store_, term.function(), term.operands());
      return lowered(instantiate(store_, clause->body, bindings), own);
    });
  }

  TermStore& store_;
  std::set<const Function*> group_;
  const std::map<const Function*, int>& falling_;
  int unfoldings_ = 0;
};

}  // namespace

std::vector<int> level_variables(const Function& function) {
  std::vector<int> variables;
  for (const Type parameter : function.parameters) {
    const Level level = parameter.level();
    if (!level.is_constant() && std::ranges::count(variables, level.variable) == 0)
      variables.push_back(level.variable);
  }
  return variables;
}

Level level_in(Term call, int variable) {
  LevelMatch levels;
  for (std::size_t i = 0; i < call.operands().size(); ++i)
    levels.match(call.function().parameters[i], call[i].type());
  return levels(Level::of_variable(variable));
}

Term clause_body(TermStore& store, const Clause& clause, std::span<const Term> operands) {
  return instantiate(store, clause.body, bindings_of(store, clause, operands).value_or(Bindings()));
}

Branch plain_body(TermStore& store, const Function& function) {
  return Builder(store, {}, {}).build(function);
}

Recursion structural_recursion(TermStore& store, std::span<const Function* const> functions,
                               std::span<const Function* const> others) {
  std::set group(functions.begin(), functions.end());
  group.insert(others.begin(), others.end());
  for (int choice = 0; choice < kMostChoices; ++choice) {
    Recursion recursion;
    std::size_t digits = choice;
    for (const Function* function : functions) {
      const std::vector<int> variables = level_variables(*function);
      recursion.falling[function] = variables[digits % variables.size()];
      digits /= variables.size();
    }
    if (digits > 0) break;
    try {
      for (const Function* function : functions)
        recursion.bodies[function] = Builder(store, group, recursion.falling).build(*function);
      return recursion;
    } catch (const NoSuchForm&) {
      continue;
    }
  }
  throw Error("the recursion of " + functions[0]->name +
                  " does not lower one and the same level each time, as Coq needs",
              "export the proof in another format, or give each level a function of its own");
}

std::vector<Knot> knots_of(const Recursion& recursion, std::span<const Function* const> functions) {
  std::vector<std::vector<std::size_t>> callees(functions.size());
  for (std::size_t caller = 0; caller < functions.size(); ++caller) {
    std::vector<Term> bodies;
    add_bodies(recursion.bodies.at(functions[caller]), bodies);
    for (const Term term : subterms(bodies)) {
      const auto callee = std::ranges::find(functions, term.is(Kind::Call) ? &term.function() : nullptr);
      if (callee != functions.end()) callees[caller].push_back(callee - functions.begin());
    }
  }
  std::vector<Knot> knots;
  for (const auto& component : components_of(callees)) {
    knots.push_back({.is_recursive = component.size() > 1 ||
                                     std::ranges::count(callees[component[0]], component[0]) > 0});
    for (const std::size_t member : component) knots.back().functions.push_back(functions[member]);
  }
  return knots;
}

}  // namespace tiezip::coq
