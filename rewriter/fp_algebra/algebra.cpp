#include "rewriter/fp_algebra/algebra.hpp"

#include <set>

#include <fmt/core.h>

#include "rewriter/base/components.hpp"
#include "rewriter/fp/evaluator.hpp"
#include "rewriter/fp/print.hpp"
#include "rewriter/rules/normaliser.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::fp {
namespace {

constexpr std::uint64_t kWorkOfEvaluation = 200000;
constexpr std::size_t kMostParts = 256;
constexpr const char* kAssociativity = "associativity of composition";
constexpr int kLongestValue = 2000;
constexpr std::size_t kLargestInlined = 200;

void add_callees(const Expr& function, std::vector<std::size_t>& callees) {
  if (function.form == Form::Call) callees.push_back(function.index);
  for (const Expr& part : function.parts) add_callees(part, callees);
}

std::vector<bool> recursive_definitions(const Program& program) {
  std::vector<std::vector<std::size_t>> calls(program.definitions.size());
  for (std::size_t i = 0; i < calls.size(); ++i) add_callees(program.definitions[i].body, calls[i]);
  std::vector<bool> is_recursive(calls.size());
  for (const auto& group : components_of(calls)) {
    for (const std::size_t i : group)
      is_recursive[i] = group.size() > 1 || std::ranges::count(calls[i], i) > 0;
  }
  return is_recursive;
}

// The values of n and of s for which a law may fit at the start of a function.
struct Indices {
  std::set<std::size_t> counts;
  std::set<std::size_t> selectors;

  Indices(const FunctionTerms& terms, Term function) {
    const bool is_chain = terms.is(function, Form::Compose);
    add(terms, is_chain ? function[0] : function, true);
    if (is_chain) add(terms, terms.is(function[1], Form::Compose) ? function[1][0] : function[1], true);
  }

  void add(const FunctionTerms& terms, Term stage, bool is_outermost) {
    const std::span<const Term> parts = FunctionTerms::parts(stage);
    if (is_outermost && terms.is(stage, Form::Selector)) selectors.insert(terms.head(stage).index);
    if (terms.is(stage, Form::Construct)) {
      for (const std::size_t n : {parts.size(), parts.size() - 1}) {
        if (n >= 1 && n <= kMostParts) counts.insert(n);
      }
    }
    // A law looks no deeper than the parts of a pair or of a condition.
    if (!is_outermost || parts.size() > 3) return;
    for (const Term part : parts) add(terms, terms.is(part, Form::Compose) ? part[1] : part, false);
  }
};

// Counts the sequences and atoms in it off `room`.
bool fits_in(const Object& object, int& room) {
  --room;
  return room >= 0 &&
         std::ranges::all_of(object.items(), [&](const Object& item) { return fits_in(item, room); });
}

// On any object, for a function that ignores its argument. Nothing if that is long work, or a long text.
std::optional<Object> short_value(FunctionTerms& terms, Term function, Budget& budget) {
  if (!terms.is_closed(function)) return std::nullopt;
  Budget work = budget.limited_to(kWorkOfEvaluation);
  try {
    Object value = evaluate(terms.program(), terms.expr_of(function, work), Object::integer(0), work);
    int room = kLongestValue;
    if (fits_in(value, room) && to_source(value).size() <= kLongestValue) return value;
  } catch (const Stopped& stopped) {
    if (stopped.reason() != StopReason::Work) throw;
    budget.spend(kWorkOfEvaluation);
  }
  return std::nullopt;
}

}  // namespace

TooManySteps::TooManySteps(std::size_t most_steps)
    : Error(fmt::format("the calculation takes more than {} steps", most_steps),
            "raise --max-steps, or derive a part of the function") {}

Algebra::Algebra(const Program& program)
    : terms_(program, false), laws_(laws()), is_recursive_(recursive_definitions(program)) {}

Algebra::Algebra(const Program& program, std::span<const Law> only)
    : terms_(program, true), laws_(only), is_recursive_(recursive_definitions(program)) {}

bool Algebra::is_recursive(Term call) const {
  const std::size_t index = terms_.head(call).index;
  return terms_.is(call, Form::Call) && index < is_recursive_.size() && is_recursive_[index];
}

const LawRule& Algebra::rule_for(const Law& law, std::size_t n, std::size_t s) {
  const std::tuple key(&law, n, s);
  const auto known = rules_.find(key);
  return known != rules_.end() ? known->second : rules_[key] = rule_of(terms_, law, n, s);
}

Rewrite Algebra::rewrite_of(Term function, Fit fit, Step step) {
  step.from = function;
  step.to = fit.rest ? terms_.composed(std::array{fit.result, fit.rest}) : fit.result;
  return {std::move(step), std::move(fit)};
}

bool Algebra::by_laws(Term function, Direction direction, Role up_to, Budget& budget, const Take& take) {
  const Indices indices(terms_, function);
  const std::set<std::size_t> one{1};
  const auto by_law = [&](const Law& law, std::size_t n, std::size_t s) {
    return std::ranges::any_of(
        fits_of(terms_, rule_for(law, n, s), direction, function, budget), [&](const Fit& fit) {
          Rewrite rewrite = rewrite_of(function, fit, {Reason::Axiom, std::string(law.name), direction});
          rewrite.role = law.role;
          rewrite.law = &law;
          return take(rewrite);
        });
  };
  for (const Law& law : laws_) {
    if (law.role > up_to) continue;
    for (const std::size_t n : law.has_many() ? indices.counts : one) {
      for (const std::size_t s : law.has_selector() ? indices.selectors : one) {
        if (by_law(law, n, s)) return true;
      }
    }
  }
  return false;
}

bool Algebra::by_unfolding(Term function, const Take& take) {
  const bool is_chain = terms_.is(function, Form::Compose);
  const Term call = is_chain ? function[0] : function;
  const Term body = terms_.is(call, Form::Call) ? terms_.body_of(call) : Term();
  if (!body || body == call) return false;
  Rewrite rewrite = rewrite_of(function, {call, body, is_chain ? function[1] : Term()},
                               {Reason::Definition, terms_.head(call).name});
  if (is_recursive(call) || (terms_.keeps_places() && subterms(body).size() > kLargestInlined))
    rewrite.role = Role::Other;
  return take(rewrite);
}

void Algebra::by_folding(Term function, Budget& budget, const Take& take) {
  const std::vector<Definition>& definitions = terms_.program().definitions;
  for (std::size_t i = 0; i < definitions.size(); ++i) {
    const Term call = terms_.term_of({.form = Form::Call, .index = i, .name = definitions[i].name});
    const LawRule rule{{.name = definitions[i].name, .left = call, .right = terms_.body_of(call)}};
    for (const Fit& fit : fits_of(terms_, rule, Direction::Backward, function, budget))
      take(rewrite_of(function, fit, {Reason::Definition, rule.rule.name, Direction::Backward}));
  }
}

// A construction of constants, or one function after a constant, is a constant.
bool Algebra::by_evaluation(Term function, Budget& budget, const Take& take) {
  const auto is_constant = [&](Term term) { return terms_.is(term, Form::Constant); };
  const auto split = [&](Term term) {
    return terms_.is(term, Form::Compose) ? std::pair(term[0], term[1]) : std::pair(term, Term());
  };
  Fit fit;
  std::tie(fit.window, fit.rest) = split(function);
  if (!terms_.is(fit.window, Form::Construct) ||
      !std::ranges::all_of(FunctionTerms::parts(fit.window), is_constant)) {
    if (!fit.rest || !is_constant(split(fit.rest).first)) return false;
    fit.window = terms_.composed(std::array{fit.window, split(fit.rest).first});
    fit.rest = split(fit.rest).second;
  }
  const std::optional<Object> value = short_value(terms_, fit.window, budget);
  if (!value) return false;
  fit.result = terms_.term_of({.form = Form::Constant, .constant = *value});
  return take(rewrite_of(function, fit, {Reason::Evaluation}));
}

std::vector<Rewrite> Algebra::rewrites_at(Term whole, const Position& position, Budget& budget) {
  const Term function = subterm_at(whole, position);
  std::vector<Rewrite> rewrites;
  const auto add = [&](const Rewrite& rewrite) {
    const auto is_alike = [&](const Rewrite& other) {
      return other.step.to == rewrite.step.to && other.step.rule == rewrite.step.rule &&
             (other.fit.unmet.empty() || !rewrite.fit.unmet.empty());
    };
    if (std::ranges::none_of(rewrites, is_alike)) rewrites.emplace_back(rewrite).step.position = position;
    return false;
  };
  by_laws(function, Direction::Forward, Role::Other, budget, add);
  by_unfolding(function, add);
  by_evaluation(function, budget, add);
  by_folding(function, budget, add);
  by_laws(function, Direction::Backward, Role::Other, budget, add);
  return rewrites;
}

std::vector<Rewrite> Algebra::rewrites_within(Term whole, const Position& position,
                                              std::size_t most_positions, Budget& budget) {
  std::vector<Rewrite> rewrites;
  std::vector<Position> positions{position};
  for (std::size_t next = 0; next < positions.size(); ++next) {
    const Position here = positions[next];
    // The first stage of a composition is seen to with the composition.
    const bool is_first_stage =
        next > 0 && here.back() == 0 &&
        terms_.is(subterm_at(whole, std::span(here).first(here.size() - 1)), Form::Compose);
    if (!is_first_stage) std::ranges::move(rewrites_at(whole, here, budget), std::back_inserter(rewrites));
    const std::size_t parts = FunctionTerms::parts(subterm_at(whole, here)).size();
    for (std::size_t i = 0; i < parts && positions.size() < most_positions; ++i)
      positions.emplace_back(here).push_back(i);
  }
  return rewrites;
}

std::optional<Step> Algebra::first_step(Term function, Role up_to, Budget& budget) {
  if (const Term flat = terms_.regrouped(function); flat != function)
    return Step{.reason = Reason::Axiom, .rule = kAssociativity, .from = function, .to = flat};
  std::optional<Step> step;
  const auto take = [&](const Rewrite& rewrite) {
    if (rewrite.fit.unmet.empty() && rewrite.role <= up_to) step = rewrite.step;
    return step.has_value();
  };
  if (by_laws(function, Direction::Forward, up_to, budget, take) || by_unfolding(function, take)) return step;
  if (!terms_.keeps_places()) by_evaluation(function, budget, take);
  return step;
}

Term Algebra::normal(Term function, Role role, std::size_t most_steps, Budget& budget,
                     std::vector<Step>* steps) {
  std::size_t taken = 0;
  const auto extension = [&](Term term) -> std::vector<Step> {
    const std::optional<Step> step = first_step(term, role, budget);
    if (!step) return {};
    if (step->rule != kAssociativity && ++taken > most_steps) throw TooManySteps(most_steps);
    return {*step};
  };
  return Normaliser(book_, budget, extension).normal(function, steps);
}

}  // namespace tiezip::fp
