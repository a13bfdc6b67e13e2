#include "prover/blocks/tidy.hpp"

#include "prover/blocks/alias.hpp"
#include "prover/kernel/binding.hpp"
#include "rewriter/rules/axioms.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

bool takes_its_type_from_list(Term term) { return term.is(Kind::Roots) || term.is(Kind::Twiddles); }
bool has_length_operand(Term term) { return is_length_operand(term, term.operands().size() - 1); }

Term with_last_operand(TermStore& store, Term term, Term operand) {
  return replace_at(store, term, std::array{term.operands().size() - 1}, operand);
}

class Tidier {
 public:
  Tidier(TermStore& store, std::vector<Step>* steps) : store_(store), steps_(steps) {}

  Term tidy(Term term) {
    if (term.operands().empty()) return term;
    const auto known = results_.find(term);
    if (known != results_.end() && (!steps_ || known->second == term)) return known->second;
    const Term blanked = has_length_operand(term) ? without_list(term) : term;
    std::vector<Term> operands;
    for (const Term operand : blanked.operands()) {
      position_.push_back(operands.size());
      operands.push_back(tidy(operand));
      position_.pop_back();
    }
    const Term result = folded(store_.rebuild(blanked, operands));
    return results_[term] = result;
  }

 private:
  Term without_list(Term term) {
    const Type list = term.operands().back().type();
    const Type type = takes_its_type_from_list(term) ? list : Type::list(Base::Bool, list.level());
    return step(Reason::Algebra, "", term, with_last_operand(store_, term, blank(store_, type)));
  }

  Term folded(Term term) {
    if (const Function* instance = term.is(Kind::Call) ? instance_behind(term.function()) : nullptr)
      return step(Reason::Definition, term.function().name, term, store_.call(*instance, term.operands()));
    if (term.is(Kind::Half) && term[0].is(term.constructor()))
      return step(Reason::Axiom, "half", term, term[0][term.index()]);
    const Term value = term.type().is_list() && has_length_operand(term) ? Term() : compute(store_, term);
    return value ? step(Reason::Arithmetic, "", term, value) : term;
  }

  Term step(Reason reason, const std::string& rule, Term from, Term to) {
    if (steps_ && from != to) steps_->push_back({reason, rule, Direction::Forward, position_, from, to});
    return to;
  }

  TermStore& store_;
  std::vector<Step>* steps_;
  Position position_;
  Substitution results_;
};

// No term if no variable has that level variable.
Term list_of_level(TermStore& store, Level level, std::span<const Term> variables) {
  Term list = level.is_constant() ? store.single(store.integer(0, Base::Int)) : Term();
  const auto distance = [&](Term term) { return std::abs(term.level().offset - level.offset); };
  for (const Term variable : variables) {
    if (!variable.type().is_list() || variable.level().variable != level.variable) continue;
    if (!list || distance(variable) < distance(list)) list = variable;
  }
  while (list && list.level() < level) list = store.join(Constructor::Tie, list, list);
  while (list && list.level() > level) list = store.half(Constructor::Tie, 0, list);
  return list;
}

// The same, with these very elements.
Term list_of_type(TermStore& store, Type type, std::span<const Term> variables) {
  std::vector<Term> alike;
  std::ranges::copy_if(variables, std::back_inserter(alike),
                       [&](Term variable) { return variable.type().element() == type.element(); });
  if (const Term list = list_of_level(store, type.level(), alike); list && list.type() == type) return list;
  const Term list = list_of_level(store, type.level(), variables);
  if (!list || list.type() == type) return list;
  if (!alike.empty())
    return store.fill(alike[0].type().is_list() ? store.primitive(Kind::First, alike[0]) : alike[0], list);
  if (type.element() == Base::Bool) return store.fill(store.boolean(false), list);
  return type.element().is_in(kNumbers)
             ? store.fill(store.convert(store.integer(0, Base::Int), type.element()), list)
             : Term();
}

}  // namespace

Term tidy(TermStore& store, Term term, std::vector<Step>* steps) { return Tidier(store, steps).tidy(term); }

Term without_blanks(TermStore& store, Term term, std::span<const Term> variables) {
  return transform(store, term, [&](Term part) {
    if (is_blank(part)) return list_of_type(store, part.type(), variables);
    if (part.operands().empty() || !has_length_operand(part) || takes_its_type_from_list(part) ||
        std::ranges::none_of(variables_of(part.operands().back()), is_blank))
      return Term();
    const Term list = list_of_level(store, part.operands().back().level(), variables);
    if (!list) return Term();
    return part.is(Kind::Fill) ? store.fill(without_blanks(store, part[0], variables), list)
                               : with_last_operand(store, part, list);
  });
}

Term writable(TermStore& store, Term term, std::span<const Term> variables) {
  return with_aliases(store, without_blanks(store, term, variables));
}

Rule writable(TermStore& store, Rule rule, std::span<const Term> variables) {
  const Goal context{.variables = {variables.begin(), variables.end()}};
  const std::vector<Term> in_scope = open_rule(context, rule).variables;
  for (Rule& premise : rule.premises) premise = writable(store, premise, in_scope);
  rule.left = writable(store, rule.left, in_scope);
  rule.right = writable(store, rule.right, in_scope);
  return rule;
}

Goal writable(TermStore& store, Goal goal) {
  for (Rule& fact : goal.facts) fact = writable(store, fact, goal.variables);
  goal.left = writable(store, goal.left, goal.variables);
  goal.right = writable(store, goal.right, goal.variables);
  return goal;
}

}  // namespace tiezip
