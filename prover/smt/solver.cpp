#include "prover/smt/solver.hpp"

#include <set>

#include "prover/smt/session.hpp"
#include "prover/smt/translator.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

constexpr unsigned kMegabytes = 2048;
constexpr std::size_t kFewTerms = 40;

bool is_made_of(std::span<const Term> terms, Bases bases) {
  return std::ranges::all_of(terms,
                             [&](Term term) { return term.type().is_tuple() || term.type().is_in(bases); });
}

bool rounds_down(Term term) { return term.is(Op::FloorDivide) || term.is(Op::Modulo); }

bool is_nonlinear(Term term) {
  if (!term.is(Kind::Apply) || term.operands().size() != 2) return false;
  if (term.is(Op::Multiply)) return !term[0].is(Kind::Constant) && !term[1].is(Kind::Constant);
  const bool divides = term.is(Op::Divide) || rounds_down(term);
  return term.is(Op::Power) || (divides && !term[1].is(Kind::Constant));
}

z3::tactic tuned(z3::context& context, const char* name, const char* option, bool value) {
  z3::params params(context);
  params.set(option, value);
  return z3::with(z3::tactic(context, name), params);
}

enum class Theory { Other, Words, Floats, Polynomials, RealPolynomials };

Theory theory_of(smt::Translator& translator, std::span<const Term> terms) {
  if (translator.has_quantifier()) return Theory::Other;
  const smt::Atoms& atoms = translator.atoms();
  const bool is_interpreted = atoms.is_exact() && std::ranges::count(terms, Kind::Call, &Term::kind) == 0;
  const Bases words{Base::Bool, kMachineIntegers, atoms.is_word(Base::Int) ? Bases(Base::Int) : Bases()};
  if (is_made_of(terms, words))
    return is_interpreted && terms.size() > kFewTerms ? Theory::Words : Theory::Other;
  if (is_interpreted && is_made_of(terms, {words, kFloats})) return Theory::Floats;
  if (std::ranges::none_of(terms, is_nonlinear)) return Theory::Other;
  const bool is_real =
      is_made_of(terms, {Base::Bool, Base::Rat, Base::Complex}) && std::ranges::none_of(terms, rounds_down);
  return is_interpreted && is_real ? Theory::RealPolynomials : Theory::Polynomials;
}

// Z3's general solver is not used: it takes milliseconds to set up, and changes course by the clock.
z3::solver solver_for(z3::context& context, Theory theory) {
  const auto tactic = [&](const char* name) { return z3::tactic(context, name); };
  switch (theory) {
    case Theory::Words:
      return (tuned(context, "simplify", "flat", false) & tactic("bit-blast") & tactic("aig") & tactic("sat"))
          .mk_solver();
    case Theory::Floats:
      return (tactic("simplify") & tactic("fpa2bv") & tactic("simplify") & tactic("bit-blast") &
              tactic("sat"))
          .mk_solver();
    case Theory::Polynomials:
      // Multiplied out after the equations are put in, most identities need no nonlinear search.
      return (tactic("simplify") & tactic("propagate-values") & tactic("solve-eqs") &
              tuned(context, "simplify", "som", true) & tactic("smt"))
          .mk_solver();
    case Theory::RealPolynomials:
      // Each division is guarded, so what it gives at 0 may be left open.
      return (tactic("simplify") & tuned(context, "purify-arith", "complete", false) & tactic("qfnra-nlsat"))
          .mk_solver();
    case Theory::Other: break;
  }
  return {context, z3::solver::simple()};
}

z3::params limits(z3::context& context, Theory theory, unsigned effort) {
  z3::params params(context);
  params.set("rlimit", effort);
  params.set("ctrl_c", false);
  // The solver for real polynomials reads this limit in bytes.
  params.set("max_memory", theory == Theory::RealPolynomials ? kMegabytes << 20 : kMegabytes);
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

// All that one question makes in Z3.
struct Question {
  Question(smt::Encoding encoding, Budget& budget) : translator(*context, encoding, budget) {}

  std::shared_ptr<z3::context> context = smt::thread_context();
  smt::Translator translator;
  std::optional<z3::solver> solver;
};

void pose(Question& question, const ScalarFormula& formula, std::span<const Term> terms, unsigned effort) {
  const z3::expr_vector facts = question.translator.negation(formula);
  const Theory theory = theory_of(question.translator, terms);
  z3::solver& solver = question.solver.emplace(solver_for(*question.context, theory));
  solver.set(limits(*question.context, theory, effort));
  for (const z3::expr& fact : facts) solver.add(fact);
}

Answer ask(const ScalarFormula& formula, Budget& budget, unsigned effort) {
  const std::vector<Term> terms = subterms(sides_of(formula));
  const auto question =
      std::make_shared<Question>(smt::Encoding{.int_width = smt::int_width_for(terms)}, budget);
  pose(*question, formula, terms, effort);
  const z3::check_result result = smt::check_in_time(*question->solver, question, budget);
  if (result != z3::sat) return {result == z3::unsat ? Answer::Outcome::Valid : Answer::Outcome::Unknown};
  Answer answer{Answer::Outcome::Invalid, question->translator.atoms().is_exact()};
  read_model(question->solver->get_model(), question->translator, formula, answer);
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
  const std::vector<Term> terms = subterms(sides_of(formula));
  const smt::Encoding encoding{smt::int_width_for(terms), smt::degree_for(formula)};
  Question question(encoding, budget);
  std::set<unsigned> seen;
  std::set<std::string> sorts;
  std::set<std::string> functions;
  std::string assertions;
  for (const z3::expr& fact : question.translator.negation(formula)) {
    collect_declarations(fact, seen, sorts, functions);
    assertions += "(assert " + fact.to_string() + ")\n";
  }
  // Z3 has its own name for the value of a word.
  for (std::size_t at = 0; (at = assertions.find("(bv2int", at)) != std::string::npos;)
    assertions.replace(at, 7, "(bv2nat");
  // Left to itself, cvc5 tries the truth values of a circuit one by one.
  const bool is_circuit = theory_of(question.translator, terms) == Theory::Words;
  std::string text = is_circuit ? "(set-option :bitblast eager)\n(set-logic QF_BV)\n" : "(set-logic ALL)\n";
  for (const std::string& line : sorts) text += line;
  for (const std::string& line : functions) text += line;
  return text + assertions + "(check-sat)\n";
}

}  // namespace tiezip
