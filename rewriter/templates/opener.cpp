#include "rewriter/templates/opener.hpp"

#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/modules/prelude.hpp"
#include "rewriter/terms/unfold.hpp"

namespace tiezip {
namespace {

bool is_list_call(Term term) { return term.is(Kind::Call) && !term.function().is_scalar(); }

}  // namespace

Term Opener::open(Term term) {
  if (const auto known = opened_.find(term); known != opened_.end()) return known->second;
  if (term.type().is_scalar() && !term.has_variables()) return term;
  // The branch that a known condition rules out may recurse without end on its scalar arguments.
  if (term.is(Op::If) && !term.is_lifted()) {
    if (const Term condition = fold(open(term[0])); condition.is(Kind::Constant))
      return open(term[condition.value().as<bool>() ? 1 : 2]);
  }
  std::vector<Term> operands;
  for (const Term operand : term.operands()) operands.push_back(open(operand));
  const Term result = simplify(store_.rebuild(term, operands));
  return opened_[term] = result;
}

Term Opener::simplify(Term term) {
  if (term.is(Kind::Field) && term[0].is(Kind::Tuple) && !term[0].is_lifted()) return term[0][term.index()];
  if (term.is(Kind::Field) && term[0].is(Op::If) && !term[0].type().element().is_scalar()) {
    const auto part = [&](std::size_t branch) {
      return simplify(store_.field(term[0][branch], term.index()));
    };
    return store_.apply(Op::If, {term[0][0], part(1), part(2)});
  }
  if (term.is(Kind::Half) && term[0].is(term.constructor())) return term[0][term.index()];
  if (!is_list_call(term)) return term;

  const Function& function = term.function();
  const bool splits = function.clauses.size() > 1;
  if (const Term body = splits && function.is_recursive ? Term() : unfold(store_, term)) {
    const Term result = open(body);
    if (is_list_call(result) && is_template_instance(result.function()))
      names_.try_emplace(&result.function(), function.name);
    return result;
  }
  std::vector<Term> operands;
  for (const Term operand : term.operands()) operands.push_back(fold(operand));
  return store_.rebuild(term, operands);
}

Term Opener::fold(Term scalar) {
  if (scalar.has_variables() || !scalar.type().is_scalar() || scalar.is(Kind::Constant)) return scalar;
  constexpr std::uint64_t kWork = 10000;
  Budget budget = Budget().limited_to(kWork);
  try {
    const Term value = store_.constant(Evaluator(store_, budget).evaluate(scalar), scalar.type());
    // The conversion keeps the type in sight when the value is printed.
    return value.type().is_in({kMachineIntegers, Base::F32, Base::Mod}) ? store_.convert(value, value.type())
                                                                        : value;
  } catch (const Stopped&) {
    return scalar;
  }
}

const std::string& Opener::name_of(const Function& function) const {
  const auto known = names_.find(&function);
  return known == names_.end() ? function.name : known->second;
}

bool is_template_instance(const Function& function) {
  return !function.spelling.parts.empty() && is_in_prelude(function.spelling.parts[0].origin);
}

}  // namespace tiezip
