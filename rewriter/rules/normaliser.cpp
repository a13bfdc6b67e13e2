#include "rewriter/rules/normaliser.hpp"

#include <bit>

#include "rewriter/base/limits.hpp"
#include "rewriter/base/nesting.hpp"

namespace tiezip {
namespace {

using Operands = boost::container::small_vector<Term, 4>;

Term with_operands(TermStore& store, Term term, const Operands& operands) {
  return std::ranges::equal(operands, term.operands())
             ? term
             : store.rebuild(term, {operands.data(), operands.size()});
}

bool is_constructor(Term term) { return term.is(Kind::Join) || term.is(Kind::Single); }

// The left side of each of its rules is its head on patterns.
bool is_taken_by_patterns(Term term) {
  return term.is(Kind::Call) ? !term.function().is_scalar()
                             : term.is(Kind::Inv) || term.is(Kind::First) || term.is(Kind::Last);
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
  Within(Normaliser& normaliser, std::size_t index) : position_(normaliser.position_) {
    position_.push_back(index);
  }
  Within(const Within&) = delete;
  Within& operator=(const Within&) = delete;
  ~Within() { position_.pop_back(); }

 private:
  Position& position_;
};

Normaliser::Normaliser(RuleBook& book, Budget& budget, Extension extension)
    : book_(book), store_(book.store()), budget_(budget), extension_(std::move(extension)) {}

Term Normaliser::normal(Term term, std::vector<Step>* steps) {
  start(steps);
  return normalise(term);
}

Term Normaliser::split(Term list, Constructor constructor, std::vector<Step>* steps) {
  start(steps);
  const Halves halves = halves_of(list, constructor);
  return halves ? store_.join(constructor, halves.left, halves.right) : Term();
}

Term Normaliser::as_ties(Term term, std::vector<Step>* steps) {
  start(steps);
  return tie_up(term);
}

void Normaliser::start(std::vector<Step>* steps) {
  steps_ = steps;
  rewriting_.clear();
}

// No term until it is known.
Term& Normaliser::normal_form(Term term) {
  const std::size_t page = term.id() / kPageSize;
  if (page >= normal_forms_.size()) normal_forms_.resize(page + 1);
  if (!normal_forms_[page]) normal_forms_[page] = std::make_unique<std::array<Term, kPageSize>>();
  return (*normal_forms_[page])[term.id() % kPageSize];
}

Term Normaliser::normalise(Term term) {
  if (term.is(Kind::Variable) || term.is(Kind::Constant)) return term;
  Term& known = normal_form(term);
  if (known && (!steps_ || known == term)) return known;
  const Nesting nesting(depth_, limits::kTermDepth, "rewriting");
  budget_.spend();
  Operands operands;
  for (const Term operand : term.operands()) {
    const Within within(*this, operands.size());
    operands.push_back(normalise(operand));
  }
  if (is_constructor(term)) return known = with_operands(store_, term, operands);
  return known = evaluate(term, {operands.data(), operands.size()});
}

// The normal form of `head` with these normal operands. Unless steps are wanted, a call whose clause applies
// is never made as a term, which saves most of the work of sharing.
Term Normaliser::evaluate(Term head, std::span<const Term> operands) {
  if (!steps_ && is_taken_by_patterns(head)) {
    const Nesting nesting(depth_, limits::kTermDepth, "rewriting");
    budget_.spend();
    const std::span<const BuiltInRule> rules = book_.rules_for(head);
    // An extension has its turn before any list is split.
    for (int splits = 0; splits <= (extension_ ? 0 : 1); ++splits) {
      for (const BuiltInRule& known : rules) {
        Bindings bindings;
        std::size_t i = 0;
        while (i < operands.size() &&
               bind(known.rule, known.rule.left[i], operands[i], splits == 1, bindings))
          ++i;
        if (i == operands.size()) return build(known.rule.right, bindings);
      }
    }
  }
  return normalise_top(std::ranges::equal(operands, head.operands()) ? head : store_.rebuild(head, operands));
}

bool Normaliser::bind(const Rule& rule, Term pattern, Term term, bool splits, Bindings& bindings) {
  if (pattern.is(Kind::Single))
    return term.is(Kind::Single) && bind(rule, pattern[0], term[0], splits, bindings);
  if (!pattern.is(Kind::Join)) {
    bindings.terms.emplace_back(pattern, term);
    return match(rule, pattern.type(), term.type(), bindings);
  }
  const Halves halves =
      splits || term.is(pattern.constructor()) ? halves_of(term, pattern.constructor()) : Halves();
  return halves && bind(rule, pattern[0], halves.left, splits, bindings) &&
         bind(rule, pattern[1], halves.right, splits, bindings);
}

// The normal form of an instance of `pattern`. Each subterm joins the bindings, so a shared one is built
// once.
Term Normaliser::build(Term pattern, Bindings& bindings) {
  if (const Term known = bindings.find(pattern)) return known;
  if (!pattern.has_variables() || pattern.is(Kind::Variable))
    return normalise(instantiate(store_, pattern, bindings));
  Term result;
  if (pattern.is(Kind::Join)) {
    const Term left = build(pattern[0], bindings);
    result = store_.join(pattern.constructor(), left, build(pattern[1], bindings));
  } else {
    Operands operands;
    for (const Term operand : pattern.operands()) operands.push_back(build(operand, bindings));
    result = pattern.is(Kind::Single) ? store_.single(operands[0])
                                      : evaluate(pattern, {operands.data(), operands.size()});
  }
  bindings.terms.emplace_back(pattern, result);
  return result;
}

// For a term whose operands are normal.
Term Normaliser::normalise_top(Term term) {
  Term& known = normal_form(term);
  if (known && (!steps_ || known == term)) return known;
  const Term next = reduce(term);
  if (!next) return known = term;
  // As in Brent's search for a cycle, one earlier term is enough to compare with.
  if (!rewriting_.empty() && rewriting_[std::bit_floor(rewriting_.size()) - 1] == term)
    throw Error("the rules loop: they rewrite a term to one that holds it");
  rewriting_.push_back(term);
  known = normalise(next);
  rewriting_.pop_back();
  return known;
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
    record(Reason::Axiom, "L3",
           store_.join(given, store_.join(wanted, a.left, a.right), store_.join(wanted, b.left, b.right)),
           store_.join(wanted, halves.left, halves.right));
  }
  return halves;
}

Term Normaliser::tie_up(Term term) {
  const Nesting nesting(depth_, limits::kTermDepth, "rewriting");
  budget_.spend();
  if (term.is(Constructor::Zip) && term.level().is_constant()) {
    if (const Halves halves = halves_of(term, Constructor::Tie))
      term = store_.join(Constructor::Tie, halves.left, halves.right);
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
