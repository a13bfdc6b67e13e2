#include "rewriter/rules/normaliser.hpp"

#include "rewriter/base/limits.hpp"
#include "rewriter/base/nesting.hpp"

namespace tiezip {
namespace {

using Operands = boost::container::small_vector<Term, 4>;

Term with_operands(TermStore& store, Term term, const Operands& operands) {
  return std::ranges::equal(operands, term.operands()) ? term : store.rebuild(term, {operands.data(), operands.size()});
}

// A scalar operator is distributed only over a constructor that is already there.
bool is_worth_splitting(Term pattern, Term term) {
  if (!is_pointwise(pattern)) return true;
  for (std::size_t i = 0; i < term.operands().size(); ++i) {
    if (pattern[i].is(Kind::Join) && term[i].is(pattern[i].constructor())) return true;
  }
  return false;
}

}  // namespace

// Moves the position of the steps down to an operand while it lives.
class Normaliser::Within {
 public:
  Within(Normaliser& normaliser, std::size_t index) : position_(normaliser.position_) { position_.push_back(index); }
  Within(const Within&) = delete;
  Within& operator=(const Within&) = delete;
  ~Within() { position_.pop_back(); }

 private:
  Position& position_;
};

Normaliser::Normaliser(RuleBook& book, Budget& budget, Extension extension)
    : book_(book), store_(book.store()), budget_(budget), extension_(std::move(extension)) {}

Term Normaliser::normal(Term term, std::vector<Step>* steps) {
  steps_ = steps;
  return normalise(term);
}

Term Normaliser::split(Term list, Constructor constructor, std::vector<Step>* steps) {
  steps_ = steps;
  const Halves halves = halves_of(list, constructor);
  return halves ? store_.join(constructor, halves.left, halves.right) : Term();
}

Term Normaliser::as_ties(Term term, std::vector<Step>* steps) {
  steps_ = steps;
  return tie_up(term);
}

Term Normaliser::normalise(Term term) {
  if (term.operands().empty()) return term;
  const auto known = normal_forms_.find(term);
  if (known != normal_forms_.end() && (!steps_ || known->second == term)) return known->second;
  const Nesting nesting(depth_, limits::kTermDepth, "rewriting");
  budget_.spend();
  Operands operands;
  for (const Term operand : term.operands()) {
    const Within within(*this, operands.size());
    operands.push_back(normalise(operand));
  }
  const Term inner = with_operands(store_, term, operands);
  const Term next = inner == term ? reduce(term) : inner;
  const Term result = next ? normalise(next) : term;
  return normal_forms_[term] = result;
}

// One step, or a few, from a term whose operands are normal. No term if it is normal too.
Term Normaliser::reduce(Term term) {
  if (const Term value = compute(store_, term)) {
    record(Reason::Arithmetic, "", term, value);
    return value;
  }
  const std::span<const BuiltInRule> rules = book_.rules_for(term);
  for (const BuiltInRule& rule : rules) {
    if (const Term result = rule.role == Role::Simplify ? fire(rule, term) : Term()) return result;
  }
  if (const std::vector<Step> steps = extension_ ? extension_(term) : std::vector<Step>(); !steps.empty()) {
    if (steps_) append_at(*steps_, position_, steps);
    return take_steps(store_, term, steps);
  }
  return reduce_by_splitting(term, rules);
}

Term Normaliser::reduce_by_splitting(Term term, std::span<const BuiltInRule> rules) {
  if (term.operands().empty() || is_length_operand(term, 0)) return {};
  const std::size_t taken = steps_taken();
  for (const BuiltInRule& rule : rules) {
    if (rule.role != Role::Simplify || !is_worth_splitting(rule.rule.left, term)) continue;
    const Term fitted = fit(rule.rule.left, term);
    if (const Term result = fitted && fitted != term ? fire(rule, fitted) : Term()) return result;
    forget_steps_after(taken);
  }
  return {};
}

Term Normaliser::fire(const BuiltInRule& rule, Term term) {
  const Term result = rewrite(store_, rule.rule, Direction::Forward, term);
  if (result) record(rule.reason, rule.rule.name, term, result);
  return result;
}

// `term` with its operands split as those of `pattern` are.
Term Normaliser::fit(Term pattern, Term term) {
  Operands operands;
  for (Term operand : term.operands()) {
    const Within within(*this, operands.size());
    if (const Term part = pattern[operands.size()]; part.is(Kind::Join)) {
      const Halves halves = halves_of(operand, part.constructor());
      operand = halves ? fit(part, store_.join(part.constructor(), halves.left, halves.right)) : Term();
    }
    if (!operand) return {};
    operands.push_back(operand);
  }
  return with_operands(store_, term, operands);
}

Normaliser::Halves Normaliser::halves_of(Term list, Constructor constructor) {
  if (list.is(constructor)) return {list[0], list[1]};
  if (list.level().offset == 0) return {};
  const Nesting nesting(depth_, limits::kTermDepth, "rewriting");
  budget_.spend();
  const std::size_t taken = steps_taken();
  if (list.is(Kind::Join)) {
    const Halves halves = interchange(list);
    if (!halves) forget_steps_after(taken);
    return halves;
  }
  for (const BuiltInRule& rule : book_.rules_for(list)) {
    if (rule.reason != Reason::Axiom || !rule.rule.right.is(constructor)) continue;
    const Term fitted = is_pointwise(list) ? fit(rule.rule.left, list) : list;
    if (const Term join = fitted ? fire(rule, fitted) : Term()) {
      const Term normal = normalise(join);
      return {normal[0], normal[1]};
    }
    forget_steps_after(taken);
  }
  return {};
}

// The halves of a Join by the other constructor: L0 and L3.
Normaliser::Halves Normaliser::interchange(Term join) {
  const Constructor given = join.constructor();
  const Constructor wanted = other(given);
  if (join[0].is(Kind::Single) && join[1].is(Kind::Single)) {
    if (steps_) record(Reason::Axiom, "L0", join, store_.join(wanted, join[0], join[1]));
    return {join[0], join[1]};
  }
  std::array<Halves, 2> parts;
  for (const std::size_t side : {0, 1}) {
    const Within within(*this, side);
    parts[side] = halves_of(join[side], wanted);
    if (!parts[side]) return {};
  }
  const auto [a, b] = parts;
  const Halves halves{store_.join(given, a.left, b.left), store_.join(given, a.right, b.right)};
  if (steps_) {
    record(Reason::Axiom, "L3", store_.join(given, store_.join(wanted, a.left, a.right), store_.join(wanted, b.left, b.right)),
           store_.join(wanted, halves.left, halves.right));
  }
  return halves;
}

Term Normaliser::tie_up(Term term) {
  const Nesting nesting(depth_, limits::kTermDepth, "rewriting");
  budget_.spend();
  if (term.is(Constructor::Zip) && term.level().is_constant()) {
    if (const Halves halves = halves_of(term, Constructor::Tie)) term = store_.join(Constructor::Tie, halves.left, halves.right);
  }
  if (!term.is(Kind::Join) && !term.is(Kind::Tuple)) return term;
  Operands operands;
  for (const Term operand : term.operands()) {
    const Within within(*this, operands.size());
    operands.push_back(tie_up(operand));
  }
  return with_operands(store_, term, operands);
}

void Normaliser::record(Reason reason, const std::string& rule, Term from, Term to) {
  if (!steps_) return;
  budget_.spend(position_.size() / 8);
  steps_->push_back({reason, rule, Direction::Forward, position_, from, to});
}

void Normaliser::forget_steps_after(std::size_t count) {
  if (steps_) steps_->resize(count);
}

}  // namespace tiezip
