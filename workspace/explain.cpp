#include "workspace/explain.hpp"

#include <cmath>

#include <fmt/format.h>

#include "exec/passes/pipeline.hpp"
#include "exec/plan/cost.hpp"
#include "exec/plan/lower.hpp"
#include "prover/guarantees/verified_factors.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/templates/cost.hpp"
#include "rewriter/templates/node_program.hpp"
#include "rewriter/templates/source_writer.hpp"
#include "rewriter/terms/traversal.hpp"
#include "workspace/explaining/general_cost.hpp"

namespace tiezip {
namespace {

// A formula that fits up to here fits every run.
constexpr int kLastLevel = limits::kLevel;

std::string times(int factor, const std::string& text) {
  return factor == 1 ? text : fmt::format("{} * {}", factor, text);
}

// The recurrence as a * n + b * (n // 2) + c, from the least level at which that fits.
std::string formula_of(const std::vector<int>& rounds) {
  const int per_level = rounds[kLastLevel - 1] - rounds[kLastLevel - 2];
  const int per_pair = rounds[kLastLevel] - rounds[kLastLevel - 1] - per_level;
  const auto rest = [&](int n) { return rounds[n] - per_level * n - per_pair * (n / 2); };
  int from = kLastLevel;
  while (from > 0 && rest(from - 1) == rest(kLastLevel)) --from;
  if (from > kLastLevel / 4)
    return fmt::format("{}, ... from n = 0 on", fmt::join(std::span(rounds).first(13), ", "));
  std::string text;
  for (const auto& [factor, name] :
       {std::pair{per_level, "n"}, {per_pair, "(n // 2)"}, {rest(kLastLevel), ""}}) {
    if (factor == 0) continue;
    text += factor < 0 ? (text.empty() ? "-" : " - ") : (text.empty() ? "" : " + ");
    text += *name ? times(std::abs(factor), name) : std::to_string(std::abs(factor));
  }
  return (text.empty() ? "0" : text) + (from > 0 ? fmt::format(", from n = {} on", from) : "");
}

std::string growth_of(const std::vector<double>& work) {
  const auto per_element = [&](int level) { return std::ldexp(work[level], -level); };
  return per_element(kLastLevel) > per_element(kLastLevel / 2) + 1 ? "O(n * 2^n)" : "O(2^n)";
}

// As the node program takes them, one factor after another.
std::vector<int> rounds_of_factors(TermStore& store, const Analysis& analysis) {
  std::vector<int> rounds(kLastLevel + 1);
  for (const TemplateCall& call : analysis.calls)
    std::ranges::transform(rounds, rounds_by_level(store, call.factors, kLastLevel), rounds.begin(),
                           std::plus());
  return rounds;
}

// As a run takes them. Empty if the adjusters cannot be worked out at every level.
std::optional<std::vector<int>> rounds_of_runs(TermStore& store, const VerifiedFactors& factors) {
  Budget unlimited;
  std::vector<int> rounds;
  try {
    for (Plan& outline : outlines_by_level(store, factors, kLastLevel))
      rounds.push_back(static_cast<int>(cost_of(run_passes(std::move(outline), unlimited)).rounds));
  } catch (const Stopped&) {
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
  return rounds;
}

ExplainedCost explained_cost(TermStore& store, const Analysis& analysis, const std::vector<int>& rounds) {
  std::vector<double> work(kLastLevel + 1);
  int bound = 0;
  for (const TemplateCall& call : analysis.calls) {
    std::ranges::transform(work, work_by_level(store, call.factors, kLastLevel), work.begin(), std::plus());
    bound += rounds_per_level(call.factors);
  }
  return {formula_of(rounds), bound == 0 ? "0" : times(bound, "n"), growth_of(work)};
}

ExplainedFactors explained_factors(SourceWriter& writer, const TemplateCall& call) {
  const Factors& factors = call.factors;
  ExplainedFactors stage{name_of(call), class_of(factors), call.order, writer.define(factors.down)};
  if (factors.homogeneous) stage.homogeneous = writer.define(*factors.homogeneous);
  if (factors.permutation) {
    stage.split = stage.down;
    stage.permutation = writer.define(*factors.permutation);
    stage.down = writer.define_composition(stage.call + "_down", *stage.permutation, *stage.split);
  }
  stage.up = writer.define(factors.up);
  return stage;
}

// Whether it takes other elements too than those that it was given by default.
bool has_open_type(Specialiser& specialiser, const std::string& expression, const Abstraction& function) {
  return std::ranges::any_of(std::array{Base::I64, Base::F32, Base::C64}, [&](Type other) {
    try {
      return specialiser.generic_function(expression, other).parameters.back().type() !=
             function.parameters.back().type();
    } catch (const Error&) {
      return false;
    }
  });
}

}  // namespace

std::string type_of(const Abstraction& function) {
  std::string text;
  for (const Function* callee : functions_run_by({&function.body, 1})) {
    if (callee->is_quantified()) text += "(" + signature_of(*callee) + ") -> ";
  }
  for (const Term parameter : function.parameters) text += parameter.type().to_string() + " -> ";
  return text + function.body.type().to_string();
}

std::string rounds_formula(TermStore& store, const Family& factor) {
  return formula_of(rounds_by_level(store, {.down = factor}, kLastLevel));
}

Explanation explain(const Spec& spec, const std::string& expression, std::optional<Type> element) {
  TermStore store;
  Specialiser specialiser(spec, store, Purpose::Proving);
  const Abstraction function = specialiser.generic_function(expression, element);
  const Analysis analysis = analyse(store, function);
  Explanation explanation{type_of(function), analysis.function_class};
  explanation.flow = flow_summary(function);
  if (analysis.function_class == FunctionClass::Composition) explanation.flow.call_groups.reset();
  if (analysis.obstacle) {
    explanation.obstacle = {to_source(analysis.obstacle->subterm), describe(*analysis.obstacle)};
    explanation.cost = general_cost(spec, expression, element);
    return explanation;
  }
  Budget unlimited;
  const VerifiedFactors verified = verify_factors(store, analysis, unlimited);
  SourceWriter writer(spec, store, function, element || !has_open_type(specialiser, expression, function));
  for (const TemplateCall& call : analysis.calls)
    explanation.stages.push_back(explained_factors(writer, call));
  explanation.source = writer.source();
  explanation.algorithm = node_program(store, analysis);
  // Its work depends on the data, and it has no schedule.
  if (first_partial_in({&function.body, 1})) return explanation;
  const std::vector<int> plain = rounds_of_factors(store, analysis);
  const std::vector<int> rounds =
      analysis.calls.empty() ? plain : rounds_of_runs(store, verified).value_or(plain);
  explanation.cost = explained_cost(store, analysis, rounds);
  if (rounds.back() < plain.back()) {
    *explanation.algorithm +=
        fmt::format("\n-- A run shortens this program, and its rounds are {}.\n", explanation.cost->rounds);
  }
  return explanation;
}

}  // namespace tiezip
