#include "prover/export/coq/tactics.hpp"

#include <utility>

#include <fmt/format.h>

#include "prover/export/coq/decision.hpp"
#include "rewriter/terms/unfold.hpp"

namespace tiezip::coq {
namespace {

constexpr int kMostCases = 400;
constexpr std::size_t kMostInstances = 60;
constexpr int kMostRounds = 3;
constexpr std::uint64_t kWork = 20'000'000;

// Follows the goal through each tactic that it writes: instances of the laws, unfolding, a case for each
// value of a condition, and a decision procedure.
class Planner {
 public:
  Planner(TermStore& store, Printer& printer, const Identity& identity, Budget& budget)
      : store_(store), printer_(printer), identity_(identity), budget_(budget) {}

  // With that many rounds of instances of the quantified premises. It may see ge and le as choices.
  std::optional<std::string> plan(int rounds, bool opens_order) {
    const Rule& rule = identity_.rule;
    std::vector<Equation> equations{{rule.left, rule.right}};
    std::vector<std::string> introduced, premises, proofs;
    for (const Term variable : rule.variables) introduced.push_back(printer_.variable(variable.name()));
    introduced.resize(introduced.size() + identity_.nonzero.size(), "?");
    for (const Rule& premise : rule.premises) {
      premises.push_back(printer_.names.of("premise", "h" + std::to_string(premises.size() + 1)));
      if (premise.is_quantified()) continue;
      equations.push_back({premise.left, premise.right});
      proofs.push_back(premises.back());
    }
    for (int round = 0; round < rounds; ++round) {
      const std::vector<Term> targets = subterms(sides_of(equations));
      for (std::size_t i = 0; i < premises.size(); ++i)
        add_instances(rule.premises[i], premises[i], targets, equations, proofs);
    }
    introduced.insert(introduced.end(), premises.begin(), premises.end());
    std::string tactic = introduced.empty() ? "" : fmt::format("intros {}; ", fmt::join(introduced, " "));
    for (const std::string& proof : proofs) tactic += "generalize " + proof + "; ";
    if (!premises.empty()) tactic += fmt::format("clear {}; ", fmt::join(premises, " "));
    std::vector<Equation> opened = changed(equations, {});
    if (!unfolded_.empty()) tactic += fmt::format("cbv beta zeta delta [{}]; ", fmt::join(unfolded_, " "));
    if (opened != equations) tactic += "cbn [cond fst snd]; ";
    if (opens_order) {
      opens_order_ = true;
      const std::vector<Equation> closed = std::exchange(opened, changed(opened, {}));
      if (closed == opened) return std::nullopt;
      tactic += "choices; cbn [cond fst snd]; ";
    }
    const std::optional<std::string> rest = by_cases(opened, {});
    return rest ? std::optional(tactic + *rest) : std::nullopt;
  }

 private:
  static std::vector<Term> sides_of(std::span<const Equation> equations) {
    std::vector<Term> sides;
    for (const Equation& equation : equations) sides.insert(sides.end(), {equation.left, equation.right});
    return sides;
  }

  // Any part of a law that has all its variables may match.
  void add_instances(const Rule& law, const std::string& name, std::span<const Term> targets,
                     std::vector<Equation>& equations, std::vector<std::string>& proofs) {
    if (!law.is_quantified()) return;
    for (const Term pattern : subterms(std::array{law.left, law.right})) {
      for (const Term target : targets) {
        Bindings bindings;
        if (pattern.operands().empty() || proofs.size() >= kMostInstances ||
            !match(law, pattern, target, bindings) || bindings.terms.size() < law.variables.size()) {
          continue;
        }
        const Equation instance{instantiate(store_, law.left, bindings),
                                instantiate(store_, law.right, bindings)};
        if (std::find(equations.begin() + 1, equations.end(), instance) != equations.end()) continue;
        equations.push_back(instance);
        std::string proof = "(" + name;
        for (const Term variable : law.variables) proof += " " + printer_.argument(bindings.find(variable));
        proofs.push_back(proof + ")");
      }
    }
  }

  Term simplified(Term whole) {
    return transform(store_, whole, {}, [&](Term term) -> Term {
      budget_.spend();
      if (term.is_lifted()) return {};
      if (term.is(Op::If) && term[0].is(Kind::Constant)) return term[term[0].value().as<bool>() ? 1 : 2];
      if (opens_order_ && term.type() == Base::Int && (term.is(Op::Larger) || term.is(Op::Smaller))) {
        const std::size_t first = term.is(Op::Larger) ? 0 : 1;
        return store_.apply(
            Op::If, {store_.apply(Op::GreaterEqual, {term[0], term[1]}), term[first], term[1 - first]});
      }
      if (term.is(Kind::Field) && term[0].is(Kind::Tuple)) return term[0][term.index()];
      if (!term.is(Kind::Call) || !term.function().is_scalar() || term.function().is_opaque) return {};
      unfolded_.insert(printer_.function(term.function()));
      return simplified(unfold(store_, term));
    });
  }

  std::vector<Equation> changed(std::vector<Equation> equations, const Substitution& substitution) {
    for (Equation& equation : equations) {
      for (Term* side : {&equation.left, &equation.right})
        *side = simplified(substitute(store_, *side, substitution));
    }
    return equations;
  }

  // The goal comes first among `equations`. `known` has the conditions so far, which Coq leaves as they were.
  std::optional<std::string> by_cases(const std::vector<Equation>& equations,
                                      const std::vector<Equation>& known) {
    if (++cases_ > kMostCases) return std::nullopt;
    if (auto tactic = at_once(equations, known)) return tactic;
    const std::vector<Term> terms =
        subterms(sides_of(equations), [](Term term) { return term.type().is_scalar(); });
    const auto choice =
        std::ranges::find_if(terms, [](Term term) { return term.is(Op::If) && term.type().is_scalar(); });
    if (choice == terms.end()) return std::nullopt;
    const Term condition = (*choice)[0];
    std::vector<std::string> tactics;
    for (const bool value : {true, false}) {
      std::vector<Equation> facts = known;
      facts.push_back({condition, store_.boolean(value)});
      const auto rest = by_cases(changed(equations, {{condition, store_.boolean(value)}}), facts);
      if (!rest) return std::nullopt;
      tactics.push_back(*rest);
    }
    const std::string start = "case_on (" + printer_.term(condition) + "); ";
    return start + (tactics[0] == tactics[1] ? "(" + tactics[0] + ")"
                                             : fmt::format("[{}]", fmt::join(tactics, " | ")));
  }

  void add_parts(Equation equation, std::vector<Equation>& parts) {
    const std::size_t count = equation.left.type().parts().size();
    if (count == 0) parts.push_back(equation);
    for (std::size_t i = 0; i < count; ++i)
      add_parts({simplified(store_.field(equation.left, i)), simplified(store_.field(equation.right, i))},
                parts);
  }

  std::optional<std::string> at_once(std::span<const Equation> equations, std::vector<Equation> facts) {
    std::vector<Equation> goals;
    add_parts(equations[0], goals);
    for (const Equation& fact : equations.subspan(1)) add_parts(fact, facts);
    std::vector<std::string> tactics;
    for (const Equation& goal : goals) {
      const std::optional<std::string> tactic =
          decision(store_, printer_, facts, goal, identity_.nonzero, budget_);
      if (!tactic) return std::nullopt;
      tactics.push_back(*tactic);
    }
    return tactics.size() == 1 ? "tuples; " + tactics[0]
                               : fmt::format("(tuples; [{}])", fmt::join(tactics, " | "));
  }

  TermStore& store_;
  Printer& printer_;
  const Identity& identity_;
  Budget& budget_;
  std::set<std::string> unfolded_;
  bool opens_order_ = false;
  int cases_ = 0;
};

}  // namespace

std::string statement_of(Printer& printer, const Identity& identity) {
  Rule body = identity.rule;
  std::string text =
      body.is_quantified() ? "forall" + printer.binders(body.levels, body.variables) + ", " : "";
  body.levels.clear();
  body.variables.clear();
  for (const Term variable : identity.nonzero)
    text += fmt::format("{} <> {}_zero -> ", printer.term(variable), printer.type(variable.type()));
  return text + printer.rule(body);
}

std::optional<std::string> tactic_for(TermStore& store, Printer& printer, const Identity& identity,
                                      Budget& budget) {
  const bool has_laws = std::ranges::any_of(identity.rule.premises, &Rule::is_quantified);
  Budget work = budget.limited_to(kWork);
  try {
    for (int rounds = 0; rounds <= (has_laws ? kMostRounds : 0); ++rounds) {
      for (const bool opens_order : {false, true}) {
        if (auto tactic = Planner(store, printer, identity, work).plan(rounds, opens_order)) return tactic;
      }
    }
  } catch (const Stopped& stopped) {
    if (stopped.reason() != StopReason::Work) throw;
  }
  return std::nullopt;
}

}  // namespace tiezip::coq
