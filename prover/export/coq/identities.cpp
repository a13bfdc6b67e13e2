#include "prover/export/coq/identities.hpp"

#include <utility>

#include <fmt/format.h>

#include "prover/kernel/binding.hpp"
#include "prover/kernel/polynomial.hpp"
#include "prover/kernel/scalar_view.hpp"
#include "prover/smt/validity.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::coq {
namespace {

std::string position_name(Printer& printer) { return printer.names.of("position", "i"); }

// A tactic that proves the elements at one position equal, from the proof that the lists are.
std::string at_position(Printer& printer, const std::string& position, Term left, Term right,
                        const std::string& proof) {
  return fmt::format("at_position ({}) ({}) ({}) ({})", position, printer.term(left), printer.term(right),
                     proof);
}

// Coq defines roots so, and its algebra needs to see that.
Term with_roots_as_squares(TermStore& store, Term whole) {
  return transform(store, whole, {}, [&](Term term) -> Term {
    if (!term.is(Kind::Roots) || term.type().element().is_in(kFloats)) return {};
    const Term twiddles = store.primitive(Kind::Twiddles, term[0]);
    return store.apply(Op::Multiply, {twiddles, twiddles});
  });
}

// Drops the variables that a law binds and does not use, and gives the proof of what is left.
std::string without_idle_variables(Printer& printer, Rule& law, const std::string& proof) {
  const FreeNames used = free_names(law.left, law.right);
  std::string arguments;
  for (const Term variable : law.variables)
    arguments += " " + (used.variables.contains(variable) ? printer.term(variable)
                                                          : printer.some_value(variable.type()));
  if (std::erase_if(law.variables, [&](Term variable) { return !used.variables.contains(variable); }) == 0)
    return proof;
  return fmt::format("({}{}{})",
                     law.variables.empty() ? "" : "fun" + printer.binders({}, law.variables) + " => ", proof,
                     arguments);
}

}  // namespace

// An equation as one of scalars.
struct Identities::Problem {
  Rule rule;
  Substitution unknowns;             // each with the scalar that it is, or the list whose element it is
  std::string position;              // of those elements
  std::string opening;               // the tactic that makes the goal one of scalars
  std::vector<std::string> tactics;  // for each premise; empty for a bound that Coq must be given
};

struct Identities::Instance {
  Identity identity;
  std::vector<Term> values;  // of its variables, over the problem's unknowns
};

Identities::Problem Identities::view(Term left, Term right, std::span<const KnownFact> facts,
                                     bool uses_order) {
  const auto opened = [&](Term term) { return with_roots_as_squares(store_, term); };
  std::vector<Rule> rules;
  std::vector<std::string> tactics;
  Problem problem{.position = left.type().is_list() ? position_name(printer_) : "leftmost"};
  for (const auto& [fact, proof] : facts) {
    Rule& rule = rules.emplace_back(fact);
    rule.left = opened(rule.left);
    rule.right = opened(rule.right);
    if (!rule.left.type().is_list()) {
      tactics.push_back("exact " + without_idle_variables(printer_, rule, proof));
      continue;
    }
    for (const std::string& position :
         {problem.position, std::string("leftmost"), std::string("rightmost")}) {
      tactics.push_back(at_position(printer_, position, rule.left, rule.right, proof));
    }
  }
  if (left.type().is_list()) {
    problem.opening = pointwise(printer_) + "; ";
    if (opened(left) != left || opened(right) != right)
      problem.opening = fmt::format("change ({} = {}); {}", printer_.argument(opened(left)),
                                    printer_.argument(opened(right)), problem.opening);
  }
  const ScalarProblem scalars = scalar_view(store_, opened(left), opened(right), rules);
  problem.rule = {.left = scalars.goal.left, .right = scalars.goal.right};
  problem.unknowns = {scalars.unknowns.begin(), scalars.unknowns.end()};
  auto next = tactics.begin();
  for (const Proposition& hypothesis : scalars.hypotheses) {
    // Those with no right side are the bounds of lengths and positions. Only ints have an order here.
    const bool is_given = !hypothesis.right && hypothesis.left[0].type() != Base::Int;
    if (is_given && !uses_order) continue;
    problem.tactics.push_back(hypothesis.right ? *next++ : is_given ? "" : "bounds");
    problem.rule.premises.push_back({.variables = hypothesis.bound,
                                     .left = hypothesis.left,
                                     .right = hypothesis.right ? hypothesis.right : store_.boolean(true)});
  }
  return problem;
}

// Each largest subterm that is not kept becomes a variable.
Identities::Instance Identities::generalise(const Problem& problem, const std::function<bool(Term)>& keeps) {
  Instance instance{{problem.rule}};
  Rule& rule = instance.identity.rule;
  Substitution variables;
  const auto rename = [&](Rule& equation, const Substitution& bound) {
    for (Term* side : {&equation.left, &equation.right}) {
      *side = transform(store_, *side, [&](Term term) -> Term {
        if (bound.contains(term)) return bound.at(term);
        if (!term.is(Kind::Variable) && keeps(term)) return {};
        Term& variable = variables[term];
        if (variable) return variable;
        instance.values.push_back(term);
        variable = store_.variable("x" + std::to_string(variables.size()), term.type());
        return rule.variables.emplace_back(variable);
      });
    }
  };
  rename(rule, {});
  for (Rule& premise : rule.premises) {
    Substitution bound;
    for (Term& variable : premise.variables) {
      const Term renamed = store_.variable("y" + std::to_string(bound.size() + 1), variable.type());
      bound[std::exchange(variable, renamed)] = renamed;
    }
    rename(premise, bound);
  }
  const auto divides = [](Term term) { return term.is(Op::Divide) && !term[1].is(Kind::Constant); };
  if (std::ranges::none_of(subterms(std::array{rule.left, rule.right}), divides)) return instance;
  for (const Term value : instance.values) {
    const Term meaning = problem.unknowns.contains(value) ? problem.unknowns.at(value) : value;
    if ((meaning.is(Kind::Twiddles) && value.type().is_in(kRings)) ||
        (meaning.is(Kind::Len) && value.type().is_in({Base::Rat, Base::Complex}))) {
      instance.identity.nonzero.push_back(variables.at(value));
    }
  }
  return instance;
}

std::string Identities::lemma_for(const Identity& identity, std::optional<std::string> tactic) {
  const std::string statement = statement_of(printer_, identity);
  const auto [entry, is_new] = names_.try_emplace(statement);
  if (is_new && !tactic) tactic = tactic_for(store_, printer_, identity, budget_);
  if (entry->second.empty() && tactic) {
    entry->second = printer_.names.fresh("identity" + std::to_string(++lemmas_));
    text_ += fmt::format("Lemma {} : {}.\nProof. {}. Qed.\n", entry->second, statement, *tactic);
  }
  return entry->second;
}

std::string Identities::premise_for(const Identity& identity) {
  const std::string statement = statement_of(printer_, identity);
  if (const auto known =
          std::ranges::find(premises_, statement, [](const auto& premise) { return premise.second; });
      known != premises_.end()) {
    return known->first;
  }
  std::string name = printer_.names.fresh("premise" + std::to_string(premises_.size() + 1));
  text_ += fmt::format("Hypothesis {} : {}.\n", name, statement);
  premises_.emplace_back(name, statement);
  return name;
}

std::string Identities::assumed(Term left, Term right) {
  const Rule rule = general_rule("", left, right);
  const std::string name = premise_for({rule});
  return name + arguments_for(printer_, rule, left, right);
}

std::string Identities::by_given_bound(const Problem& problem, Term bound) {
  const Term fact = substitute(store_, bound, problem.unknowns);
  const Term truth = truth_like(store_, fact);
  if (!fact.type().is_list()) return by_premise(fact, truth);
  return at_position(printer_, problem.position, fact, truth, assumed(fact, truth));
}

std::string Identities::apply(const Problem& problem, const Instance& instance, const std::string& name) {
  const Shorthand meaning = [&](Term term) -> std::string {
    const auto unknown = problem.unknowns.find(term);
    if (unknown == problem.unknowns.end()) return "";
    const std::string text = printer_.argument(unknown->second);
    return unknown->second.type().is_list() ? fmt::format("(get {} {})", problem.position, text) : text;
  };
  std::string call = name;
  std::vector<std::string> tactics;
  for (std::size_t i = 0; i < instance.values.size(); ++i) {
    call += " " + printer_.argument(instance.values[i], meaning);
    if (std::ranges::count(instance.identity.nonzero, instance.identity.rule.variables[i]) == 0) continue;
    const Term source = problem.unknowns.at(instance.values[i]);
    const std::string type = printer_.type(source.type().element());
    tactics.push_back(source.is(Kind::Len)
                          ? fmt::format("{}_len_nonzero ({})", type, printer_.level(source[0].level()))
                          : fmt::format("apply {}_twiddles_nonzero", type));
  }
  for (std::size_t i = 0; const std::string& tactic : problem.tactics) {
    const Term fact = problem.rule.premises[i++].left;
    tactics.push_back(tactic.empty() ? by_given_bound(problem, fact) : tactic);
  }
  if (tactics.empty()) return fmt::format("{}exact ({})", problem.opening, call);
  for (std::size_t i = 0; i < tactics.size(); ++i) call += " _";
  return fmt::format("{}refine ({}); [{}]", problem.opening, call, fmt::join(tactics, " | "));
}

std::string Identities::in_full(const Problem& problem) {
  if (problem.rule.left == problem.rule.right) return problem.opening + "reflexivity";
  const Instance instance = generalise(problem, [](Term) { return true; });
  const std::string lemma = lemma_for(instance.identity);
  return apply(problem, instance, lemma.empty() ? premise_for(instance.identity) : lemma);
}

std::string Identities::by_solver(Term left, Term right, std::span<const KnownFact> facts) {
  Problem problem = view(left, right, facts, true);
  // Z3 is given more facts than it needs, and each would slow Coq down.
  std::vector<Rule>& premises = problem.rule.premises;
  for (auto spare = std::ssize(premises) - 1; spare >= 0; --spare) {
    std::vector<Proposition> others;
    for (const Rule& premise : premises)
      others.push_back({.bound = premise.variables, .left = premise.left, .right = premise.right});
    others.erase(others.begin() + spare);
    if (!is_valid(store_, {.left = problem.rule.left, .right = problem.rule.right}, others, budget_))
      continue;
    premises.erase(premises.begin() + spare);
    problem.tactics.erase(problem.tactics.begin() + spare);
  }
  return in_full(problem);
}

std::string Identities::by_algebra(Term left, Term right, std::span<const KnownFact> laws) {
  const Problem problem = view(left, right, laws, false);
  const Term head = problem.rule.left;
  if (head == problem.rule.right) return in_full(problem);
  if (!laws.empty()) {
    const Instance word = generalise(problem, [&](Term term) { return same_head(term, head); });
    std::vector<std::string> order{"tt"};
    for (const Term variable : word.identity.rule.variables) order.push_back(printer_.term(variable));
    const std::string tactic =
        fmt::format("intros; words ({}) ({})", printer_.function(head.function()), fmt::join(order, ", "));
    return apply(problem, word, lemma_for(word.identity, tactic));
  }
  // Most of a large term is often beside the point.
  const std::vector<Term> lefts = subterms(head);
  const std::vector<Term> rights = subterms(problem.rule.right);
  const std::function<bool(Term)> is_alike = [&](Term term) {
    return term.is(Kind::Constant) || (is_arithmetic(head) ? is_arithmetic(term) : same_head(term, head));
  };
  const std::function<bool(Term)> is_changed = [&](Term term) {
    return term.is(Kind::Constant) || std::ranges::count(lefts, term) + std::ranges::count(rights, term) < 2;
  };
  for (const auto& keeps : {is_alike, is_changed}) {
    const Instance instance = generalise(problem, keeps);
    if (const std::string lemma = lemma_for(instance.identity); !lemma.empty())
      return apply(problem, instance, lemma);
  }
  return in_full(problem);
}

std::string Identities::by_premise(Term left, Term right) { return "exact (" + assumed(left, right) + ")"; }

std::string arguments_for(Printer& printer, const Rule& rule, Term left, Term right) {
  Bindings bindings;
  match(rule, rule.left, left, bindings);
  match(rule, rule.right, right, bindings);
  // What the equation does not mention may be anything.
  for (const int level : rule.levels) bindings.levels.emplace_back(level, Level::constant(0));
  std::string text;
  for (const int level : rule.levels) text += " " + printer.level(bindings(Level::of_variable(level)));
  for (const Term variable : rule.variables) {
    const Term value = bindings.find(variable);
    text +=
        " " + (value ? printer.argument(value) : printer.some_value(map_levels(variable.type(), bindings)));
  }
  return text;
}

std::string pointwise(Printer& printer) { return "pointwise " + position_name(printer); }

}  // namespace tiezip::coq
