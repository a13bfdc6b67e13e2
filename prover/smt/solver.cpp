#include "prover/smt/solver.hpp"

#include <set>

#include "prover/smt/translator.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

constexpr unsigned kMegabytes = 2048;

z3::context& thread_context() {
  thread_local z3::context context;
  return context;
}

bool is_made_of(std::span<const Term> terms, Bases bases) {
  return std::ranges::all_of(terms,
                             [&](Term term) { return term.type().is_tuple() || term.type().is_in(bases); });
}

bool is_nonlinear(Term term) {
  if (!term.is(Kind::Apply) || term.operands().size() != 2) return false;
  if (term.is(Op::Multiply)) return !term[0].is(Kind::Constant) && !term[1].is(Kind::Constant);
  const bool divides = term.is(Op::Divide) || term.is(Op::FloorDivide) || term.is(Op::Modulo);
  return term.is(Op::Power) || (divides && !term[1].is(Kind::Constant));
}

// Z3's general solver takes milliseconds to set up, which the many easy questions need not pay.
z3::solver solver_for(z3::context& context, std::span<const Term> terms, const smt::Encoding& encoding,
                      bool has_quantifier) {
  const Bases bits{Base::Bool, kMachineIntegers, encoding.int_width > 0 ? Bases(Base::Int) : Bases()};
  const bool has_calls =
      std::ranges::any_of(terms, [](Term term) { return term.is(Kind::Call) || term.is(Op::Power); });
  if (!has_quantifier && !has_calls && is_made_of(terms, bits) && terms.size() > 100) {
    z3::params as_written(context);
    as_written.set("flat", false);
    return (z3::with(z3::tactic(context, "simplify"), as_written) & z3::tactic(context, "bit-blast") &
            z3::tactic(context, "sat"))
        .mk_solver();
  }
  const bool is_easy = is_made_of(terms, {Base::Abstract, Base::Bool, Base::Int, Base::Rat}) &&
                       std::ranges::none_of(terms, is_nonlinear);
  return is_easy || has_quantifier ? z3::solver(context, z3::solver::simple()) : z3::solver(context);
}

z3::params limits(z3::context& context, const Budget& budget, unsigned effort) {
  z3::params params(context);
  params.set("rlimit", effort);
  params.set("max_memory", kMegabytes);
  params.set("ctrl_c", false);
  if (budget.deadline() != Budget::Clock::time_point::max()) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(budget.deadline() - Budget::Clock::now()).count();
    params.set("timeout",
               static_cast<unsigned>(std::clamp<std::int64_t>(left + 1, 1, std::numeric_limits<int>::max())));
  }
  return params;
}

void read_model(const z3::model& model, smt::Translator& translator, const ScalarFormula& formula,
                Answer& answer) {
  const auto read = [&](Term term) {
    const std::optional<Value> value = translator.atoms().read(model, translator.parts(term), term.type());
    if (value) answer.model[term] = *value;
    answer.is_exact = answer.is_exact && value;
  };
  for (const Term term : subterms(sides_of(formula))) {
    if (term.is(Kind::Variable) || term.is(Kind::Call)) read(term);
    if (term.is(Kind::Call)) std::ranges::for_each(term.operands(), read);
  }
}

Answer ask(const ScalarFormula& formula, Budget& budget, unsigned effort) {
  z3::context& context = thread_context();
  const std::vector<Term> terms = subterms(sides_of(formula));
  const smt::Encoding encoding{.int_width = smt::int_width_for(terms)};
  smt::Translator translator(context, encoding, budget);
  const z3::expr_vector facts = translator.negation(formula);
  z3::solver solver = solver_for(context, terms, encoding, translator.has_quantifier());
  solver.set(limits(context, budget, effort));
  for (const z3::expr& fact : facts) solver.add(fact);
  const z3::check_result result = solver.check();
  if (result != z3::sat) return {result == z3::unsat ? Answer::Outcome::Valid : Answer::Outcome::Unknown};
  Answer answer{Answer::Outcome::Invalid, translator.atoms().is_exact()};
  read_model(solver.get_model(), translator, formula, answer);
  return answer;
}

void collect_declarations(const z3::expr& expression, std::set<unsigned>& seen, std::set<std::string>& sorts,
                          std::set<std::string>& functions) {
  if (!seen.insert(expression.id()).second) return;
  if (expression.get_sort().sort_kind() == Z3_UNINTERPRETED_SORT)
    sorts.insert("(declare-sort " + expression.get_sort().to_string() + " 0)\n");
  if (expression.is_quantifier()) collect_declarations(expression.body(), seen, sorts, functions);
  if (!expression.is_app()) return;
  if (expression.decl().decl_kind() == Z3_OP_UNINTERPRETED)
    functions.insert(expression.decl().to_string() + "\n");
  for (unsigned i = 0; i < expression.num_args(); ++i)
    collect_declarations(expression.arg(i), seen, sorts, functions);
}

}  // namespace

Answer decide(const ScalarFormula& formula, Budget& budget, unsigned effort) {
  budget.check();
  Answer answer;
  try {
    answer = ask(formula, budget, effort);
  } catch (const z3::exception&) {
    // Z3 also throws when one of its limits is passed.
    answer = {};
  }
  if (answer.outcome == Answer::Outcome::Unknown) budget.check();
  return answer;
}

std::string solver_version() { return Z3_get_full_version(); }

bool is_over_bits(const ScalarFormula& formula) {
  const std::vector<Term> terms = subterms(sides_of(formula));
  return is_made_of(terms, {Base::Bool, kIntegers}) && smt::int_width_for(terms) > 0;
}

std::string negation_in_smtlib(const ScalarFormula& formula, Budget& budget) {
  const smt::Encoding encoding{smt::int_width_for(subterms(sides_of(formula))), smt::degree_for(formula)};
  smt::Translator translator(thread_context(), encoding, budget);
  std::set<unsigned> seen;
  std::set<std::string> sorts;
  std::set<std::string> functions;
  std::string assertions;
  for (const z3::expr& fact : translator.negation(formula)) {
    collect_declarations(fact, seen, sorts, functions);
    assertions += "(assert " + fact.to_string() + ")\n";
  }
  // Z3 has its own name for the value of a word.
  for (std::size_t at = 0; (at = assertions.find("(bv2int", at)) != std::string::npos;)
    assertions.replace(at, 7, "(bv2nat");
  std::string text = "(set-logic ALL)\n";
  for (const std::string& line : sorts) text += line;
  for (const std::string& line : functions) text += line;
  return text + assertions + "(check-sat)\n";
}

}  // namespace tiezip
