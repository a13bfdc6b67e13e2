#include "prover/export/coq/steps.hpp"

#include <boost/range/adaptor/reversed.hpp>
#include <fmt/format.h>

#include "prover/export/coq/definitions.hpp"
#include "prover/kernel/polynomial.hpp"
#include "rewriter/rules/axioms.hpp"
#include "rewriter/terms/unfold.hpp"

namespace tiezip::coq {
namespace {

Position below(Position position, std::size_t operand) {
  position.push_back(operand);
  return position;
}

bool is_zip(Term term) { return term.is(Constructor::Zip); }

bool has_any(const Laws& laws) {
  return laws.is_associative || laws.is_commutative || laws.is_idempotent || laws.left_identity ||
         laws.right_identity;
}

}  // namespace

std::vector<Rewrite> StepProver::prove(const Step& step) {
  const bool is_forward = step.direction == Direction::Forward;
  const auto [left, right] = is_forward ? std::pair(step.from, step.to) : std::pair(step.to, step.from);
  std::vector<Rewrite> rewrites;
  std::string tactic;
  switch (step.reason) {
    case Reason::Algebra: equate(step.from, step.to, step.position, rewrites); return rewrites;
    case Reason::Axiom: tactic = by_axiom(step.rule, left, right); break;
    case Reason::Definition: tactic = by_definition(left, right); break;
    case Reason::Fact: tactic = by_fact(step.rule, left, right); break;
    case Reason::Arithmetic: tactic = by_arithmetic(left, right); break;
    case Reason::Evaluation: tactic = by_evaluation(left, right); break;
  }
  return {{step.position, step.from, step.to, is_forward ? tactic : "symmetry; " + tactic}};
}

// Lists are ties, so what an axiom says of ties holds by computation.
std::string StepProver::by_axiom(const std::string& name, Term left, Term right) {
  const Type element = left.type().element();
  const auto prefix = [&] { return element == Base::Int ? "" : printer_.type(element) + "_"; };
  if (name == "scalars" && !left.is_lifted())
    return fmt::format("case ({}); reflexivity", printer_.term(left[0]));
  if (name == "scalars" && is_zip(right))
    return fmt::format("apply map{}_zip",
                       std::ranges::count_if(left.operands(), &Type::is_list, &Term::type));
  if (name == "L1" && left.is(Kind::Join)) return is_zip(left) ? "apply zip_halves" : "apply tie_halves";
  if (name == "half" && is_zip(left[0])) return left.index() == 0 ? "apply even_zip" : "apply odd_zip";
  if ((name == "inv" || name == "first" || name == "last") && is_zip(left[0]))
    return "apply " + name + "_of_zip";
  if (name == "fill" && is_zip(right)) return "apply fill_as_zip";
  if (name == "iota" && is_zip(right)) return "apply " + prefix() + "iota_as_zip";
  if (name == "iota" && element != Base::Int) return "apply " + prefix() + "iota_as_tie";
  if (name == "len" && element != Base::Int) return "apply " + prefix() + "len_doubles";
  if (name == "roots") return "apply " + prefix() + "roots_as_tie";
  return "reflexivity";
}

std::string StepProver::by_definition(Term left, Term right) {
  const Function& function = left.function();
  if (function.is_scalar()) return left.is_lifted() ? pointwise(printer_) + "; reflexivity" : "reflexivity";
  for (std::size_t i = 0; i < function.clauses.size(); ++i) {
    const Rule rule = clause_rule(store_, function, function.clauses[i]);
    if (is_instance(rule, left, right))
      return fmt::format("exact ({}{})", clause_name(printer_, function, i),
                         arguments_for(printer_, rule, left, right));
  }
  throw std::logic_error("a checked step fits no clause of " + function.name);
}

std::string StepProver::by_fact(const std::string& name, Term left, Term right) {
  const auto fact =
      std::find_if(facts_.rbegin(), facts_.rend(), [&](const Rule& rule) { return rule.name == name; });
  const std::string& proof = proofs_[facts_.rend() - fact - 1];
  if (fact->left.type().is_list() == left.type().is_list())
    return fmt::format("exact ({}{})", proof, arguments_for(printer_, *fact, left, right));
  const std::vector<Term> mentioned = subterms(std::array{fact->left, fact->right});
  std::string arguments;
  for (const Term variable : fact->variables)
    arguments +=
        std::ranges::count(mentioned, variable) > 0 ? " _" : " " + printer_.some_value(variable.type());
  return fmt::format("{}; exact ({}{})", pointwise(printer_), proof, arguments);
}

std::string StepProver::by_arithmetic(Term left, Term right) {
  if (left.is(Op::If) || left.is(Kind::Field))
    return left.is_lifted() ? pointwise(printer_) + "; reflexivity" : "reflexivity";
  if (left.is(Kind::Roots) && left.level().offset < 2 && left.type().element().is_in(kRings))
    return fmt::format("exact {}_roots_{}", printer_.type(left.type().element()), left.level().offset);
  return left.is(Kind::Apply) && left[0].type() != Base::Int && left[0].type() != Base::Bool
             ? identities_.by_solver(left, right, {})
             : by_evaluation(left, right);
}

// Coq computes with bools and ints, and does not simplify around a variable.
std::string StepProver::by_evaluation(Term left, Term right) {
  if (printer_.term(left) == printer_.term(right)) return "reflexivity";
  std::vector<Term> terms{left};
  bool is_open = left.has_variables();
  for (const Function* function : functions_of(terms)) {
    is_open = is_open || function->is_opaque;
    for (const Clause& clause : function->clauses) terms.push_back(clause.body);
  }
  const bool computes = std::ranges::none_of(subterms(terms), [&](Term term) {
    if (is_open && (term.is(Op::If) || term.type().element().is_tuple())) return true;
    const auto is_foreign = [](Term part) { return !part.type().element().is_in({Base::Bool, Base::Int}); };
    if (term.is(Kind::Apply) && !term.is(Op::If))
      return is_foreign(term) || is_foreign(term[0]) || is_foreign(term.operands().back());
    return is_length_operand(term, 0) && is_foreign(term);
  });
  if (computes) return "reflexivity";
  // Numbers in a ring are the images of ints, which is exact until they wrap.
  const Type element = left.type().element();
  const bool is_count =
      (left.is(Kind::Len) || left.is(Kind::Iota) || left.is(Op::Convert)) && left[0].type() != Base::Bool;
  const bool is_one = left.is(Kind::Twiddles) && left.level().offset == 0;
  if (element.is_in(kRings) && (is_count || is_one) &&
      (left.operands()[0].is(Kind::Constant) || !left.is(Op::Convert))) {
    const Integer largest = left.is(Op::Convert) ? abs(left[0].value().as<Integer>())
                                                 : shift_left(Integer(1), left[0].level().offset);
    const bool is_exact = element.is_in({Base::Rat, Base::Complex}) ||
                          (!left.is(Op::Convert) &&
                           convert(number(element, largest), element, Base::Int).as<Integer>() == largest);
    if (is_exact || is_one) return "reflexivity";
  }
  return identities_.by_premise(left, right);
}

std::string StepProver::by_rearranging(Term left, Term right) {
  if (is_length_operand(left, 0) && !right.is(left.kind())) return by_arithmetic(left, right);
  if (printer_.term(left) == printer_.term(right)) return "reflexivity";
  if (!left.is_lifted()) {
    if (left.is(Kind::Tuple)) return "tuples; reflexivity";
    if (left.is(Op::If))
      return left[0].is(Kind::Constant) ? "reflexivity"
                                        : fmt::format("case ({}); reflexivity", printer_.term(left[0]));
    if (left.is(Kind::Field)) return "reflexivity";
    if (const Term value = compute(store_, left); value == right) return by_arithmetic(left, right);
  }
  std::vector<KnownFact> laws;
  for (std::size_t i = 0; left.is(Kind::Call) && i < facts_.size(); ++i) {
    if (has_any(Algebra(store_, facts_.subspan(i, 1), budget_).laws_of(left)))
      laws.push_back({facts_[i], proofs_[i]});
  }
  return identities_.by_algebra(left, right, laws);
}

void StepProver::equate(Term left, Term right, const Position& position, std::vector<Rewrite>& rewrites) {
  if (left == right) return;
  const auto is_alike = [&](Term a, Term b) {
    return a.type() == b.type() && algebra_.normal(a) == algebra_.normal(b);
  };
  if (same_head(left, right) && std::ranges::equal(left.operands(), right.operands(), is_alike)) {
    for (std::size_t i = 0; i < left.operands().size(); ++i)
      equate(left[i], right[i], below(position, i), rewrites);
    return;
  }
  normalise(left, position, rewrites);
  std::vector<Rewrite> back;
  normalise(right, position, back);
  for (const Rewrite& rewrite : boost::adaptors::reverse(back))
    rewrites.push_back({rewrite.position, rewrite.to, rewrite.from, "symmetry; " + rewrite.tactic});
}

Term StepProver::normalise(Term term, const Position& position, std::vector<Rewrite>& rewrites) {
  budget_.spend();
  const Term normal = algebra_.normal(term);
  if (term == normal) return normal;
  term = normalise_operands(term, position, rewrites);
  const auto go_on = [&](Term next, std::string tactic) {
    rewrites.push_back({position, term, next, std::move(tactic)});
    term = normalise(next, position, rewrites);
  };
  if ((term.is(Kind::First) || term.is(Kind::Last)) && (term[0].is(Kind::Fill) || is_pointwise(term[0]))) {
    go_on(end_of(term.kind(), term[0]),
          fmt::format("at_end ({}) ({})", term.is(Kind::First) ? "leftmost" : "rightmost",
                      printer_.term(term[0])));
  } else if (term.is(Kind::Field) && term[0].is(Op::If)) {
    const Term choice = term[0];
    const Term next = store_.apply(
        Op::If, {choice[0], store_.field(choice[1], term.index()), store_.field(choice[2], term.index())});
    go_on(next, choice.is_lifted() ? identities_.by_solver(term, next, {})
                                   : fmt::format("case ({}); reflexivity", printer_.term(choice[0])));
  }
  if (term != normal) rewrites.push_back({position, term, normal, by_rearranging(term, normal)});
  return normal;
}

// A nest of arithmetic is left for one step, but for its divisors and powers.
Term StepProver::normalise_operands(Term term, const Position& position, std::vector<Rewrite>& rewrites) {
  std::vector<Term> operands(term.operands().begin(), term.operands().end());
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (is_length_operand(term, i)) continue;
    const bool is_nested = is_arithmetic(term) && is_arithmetic(term[i]) && !term.is(Op::Power) &&
                           !term[i].is(Op::Power) && (!term.is(Op::Divide) || i == 0);
    operands[i] = is_nested ? normalise_operands(term[i], below(position, i), rewrites)
                            : normalise(term[i], below(position, i), rewrites);
  }
  return store_.rebuild(term, operands);
}

Term StepProver::end_of(Kind kind, Term list) {
  if (!list.is(Kind::Fill) && !is_pointwise(list)) return store_.primitive(kind, list);
  return unlift(store_, list, [&](Term operand) { return end_of(kind, operand); });
}

}  // namespace tiezip::coq
