#include "rewriter/rules/normaliser.hpp"

#include <bit>
#include <memory>

#include "rewriter/base/limits.hpp"
#include "rewriter/base/nesting.hpp"

namespace tiezip {
namespace {

using Terms = boost::container::small_vector<Term, 4>;

// Working on a term this shallow again costs less than looking it up.
constexpr std::uint32_t kShallow = 6;

// Room for some terms, each of which is written before it is read. A few cost nothing to set up.
class Scratch {
 public:
  explicit Scratch(std::size_t size) {
    if (size > kFew) many_ = std::make_unique<Term[]>(size);
  }
  Term* data() { return many_ ? many_.get() : reinterpret_cast<Term*>(few_.data()); }

 private:
  static constexpr std::size_t kFew = 16;
  alignas(Term) std::array<std::byte, kFew * sizeof(Term)> few_;
  std::unique_ptr<Term[]> many_;
};

std::span<Term> span_of(Terms& terms) { return {terms.data(), terms.size()}; }

Term with_operands(TermStore& store, Term term, std::span<const Term> operands) {
  return std::ranges::equal(operands, term.operands()) ? term : store.rebuild(term, operands);
}

bool is_constructor(Term term) { return term.is(Kind::Join) || term.is(Kind::Single); }

// A scalar operator is distributed only over a constructor that is already there.
bool is_worth_splitting(Term pattern, std::span<const Term> operands) {
  if (!is_pointwise(pattern)) return true;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (pattern[i].is(Kind::Join) && operands[i].is(pattern[i].constructor())) return true;
  }
  return false;
}

}  // namespace

struct Normaliser::Candidate {
  const BuiltInRule& rule;
  std::optional<RuleCode> code;
  std::vector<Head*> heads;  // of the code's makes, each found when it is first needed
  bool has_join = false;     // among the operands of its left side
};

// The rules for the terms with one head.
struct Normaliser::Head {
  std::vector<Candidate> simplifying;
  std::vector<Candidate> axioms;
};

// Moves the position of the steps down to an operand while it lives.
class Normaliser::Within {
 public:
  Within(Normaliser& normaliser, std::size_t index)
      : position_(normaliser.steps_ ? &normaliser.position_ : nullptr) {
    if (position_) position_->push_back(index);
  }
  Within(const Within&) = delete;
  Within& operator=(const Within&) = delete;
  ~Within() {
    if (position_) position_->pop_back();
  }

 private:
  Position* position_;
};

Normaliser::Normaliser(RuleBook& book, Budget& budget, Extension extension)
    : book_(book), store_(book.store()), budget_(budget), extension_(std::move(extension)) {}

Normaliser::Normaliser(Normaliser&&) noexcept = default;
Normaliser::~Normaliser() = default;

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

Normaliser::Head& Normaliser::head_of(Term term) {
  const std::span<const BuiltInRule> rules = book_.rules_for(term);
  std::unique_ptr<Head>& head = heads_[rules.empty() ? nullptr : rules.data()];
  if (head) return *head;
  head = std::make_unique<Head>();
  for (const BuiltInRule& rule : rules) {
    const bool is_lifted = term.type().is_list() && rule.rule.left.type().is_scalar();
    Candidate candidate{rule, is_lifted ? std::nullopt : RuleCode::of(rule.rule)};
    candidate.heads.resize(candidate.code ? candidate.code->makes().size() : 0);
    candidate.has_join =
        std::ranges::any_of(rule.rule.left.operands(), [](Term part) { return part.is(Kind::Join); });
    if (rule.role == Role::Simplify) head->simplifying.push_back(candidate);
    if (rule.reason == Reason::Axiom) head->axioms.push_back(candidate);
  }
  return *head;
}

Term Normaliser::normalise(Term term) {
  if (term.operands().empty() || term.is_literal()) return term;
  Term& known = normal_form(term);
  if (known && (!steps_ || known == term)) return known;
  const Nesting nesting(depth_, limits::kTermDepth, "rewriting");
  budget_.spend();
  Terms operands;
  for (const Term operand : term.operands()) {
    const Within within(*this, operands.size());
    operands.push_back(normalise(operand));
  }
  return known = is_constructor(term) ? with_operands(store_, term, span_of(operands))
                                      : reduce_once_for_all(head_of(term), term, span_of(operands));
}

// The normal form of a term that arithmetic applies to, or no term.
Term Normaliser::calculate(Term term) {
  const Term value = compute(store_, term);
  if (!value) return {};
  record(Reason::Arithmetic, "", term, value);
  return normalise(value);
}

// The term itself is made only if no rule takes it apart at once.
inline Term Normaliser::reduce(Head& head, Term like, Operands operands) {
  if (!like.is(Kind::Call) && !like.is(Kind::Inv)) {
    if (const Term value = calculate(with_operands(store_, like, operands))) return value;
  }
  for (Candidate& candidate : head.simplifying) {
    if (const Term result = fire(candidate, like, operands)) return result;
  }
  return reduce_otherwise(head, like, operands);
}

// For a term that no rule matches as it stands.
Term Normaliser::reduce_otherwise(Head& head, Term like, Operands operands) {
  if (extension_) {
    const Term term = with_operands(store_, like, operands);
    if (const std::vector<Step> steps = extension_(term); !steps.empty()) {
      if (steps_) append_at(*steps_, position_, steps);
      return normalise(take_steps(store_, term, steps));
    }
  }
  const Term result = reduce_by_splitting(head, like, operands);
  return result ? result : with_operands(store_, like, operands);
}

Term Normaliser::reduce_once_for_all(Head& head, Term like, Operands operands) {
  const Term term = with_operands(store_, like, operands);
  Term& known = normal_form(term);
  if (known && (!steps_ || known == term)) return known;
  // As in Brent's search for a cycle, one earlier term is enough to compare with.
  if (!rewriting_.empty() && rewriting_[std::bit_floor(rewriting_.size()) - 1] == term) {
    throw Error("the rules loop: they rewrite a term to one that holds it");
  }
  rewriting_.push_back(term);
  known = reduce(head, term, operands);
  rewriting_.pop_back();
  return normal_form(known) = known;
}

Term Normaliser::reduce_by_splitting(Head& head, Term like, Operands operands) {
  if (is_length_operand(like, 0)) return {};
  const std::size_t taken = steps_taken();
  for (Candidate& candidate : head.simplifying) {
    const Term pattern = candidate.rule.rule.left;
    if (!candidate.has_join || !is_worth_splitting(pattern, operands)) continue;
    Terms fitted(operands.begin(), operands.end());
    if (fit(pattern, span_of(fitted)) && !std::ranges::equal(fitted, operands)) {
      if (const Term result = fire(candidate, like, span_of(fitted))) return result;
    }
    forget_steps_after(taken);
  }
  return {};
}

inline Term Normaliser::fire(Candidate& candidate, Term like, Operands operands) {
  if (candidate.code && !candidate.code->may_match(operands)) return {};
  return candidate.code && !steps_ ? run_code(candidate, operands)
                                   : fire_and_record(candidate, like, operands);
}

Term Normaliser::fire_and_record(Candidate& candidate, Term like, Operands operands) {
  const Term result = candidate.code ? run_code(candidate, operands)
                                     : rewrite(store_, candidate.rule.rule, Direction::Forward,
                                               with_operands(store_, like, operands));
  if (!result) return {};
  if (steps_)
    record(candidate.rule.reason, candidate.rule.rule.name, with_operands(store_, like, operands), result);
  return normalise(result);
}

// The right side, or no term if the left does not match.
Term Normaliser::run_code(Candidate& candidate, Operands operands) {
  const RuleCode& code = *candidate.code;
  Scratch scratch(code.size());
  Term* const slots = scratch.data();
  if (!code.match(operands, slots)) return {};
  const Nesting nesting(depth_, limits::kTermDepth, "rewriting");
  budget_.spend();
  Term* next = slots + code.left_size();
  auto head = candidate.heads.begin();
  for (const RuleCode::Make& part : code.makes()) *next++ = make(part, *head++, slots);
  return slots[code.result()];
}

// A step shows the right side as it is written. With no steps to show, each part is reduced as it is made.
inline Term Normaliser::make(const RuleCode::Make& part, Head*& head, const Term* slots) {
  const Term like = part.like;
  if (like.is(Kind::Join))
    return store_.join(like.constructor(), slots[part.operands[0]], slots[part.operands[1]]);
  Scratch scratch(part.operands.size());
  const std::span operands(scratch.data(), part.operands.size());
  bool is_shallow = !extension_ && !like.type().is_scalar();
  for (std::size_t i = 0; i < operands.size(); ++i) {
    operands[i] = slots[part.operands[i]];
    is_shallow &= operands[i].depth() <= kShallow;
  }
  if (steps_ || operands.empty() || is_constructor(like)) return store_.rebuild(like, operands);
  if (!head) head = &head_of(like);
  return is_shallow ? reduce(*head, like, operands) : reduce_once_for_all(*head, like, operands);
}

// Splits the operands as those of `pattern` are.
bool Normaliser::fit(Term pattern, std::span<Term> operands) {
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (!pattern[i].is(Kind::Join)) continue;
    const Within within(*this, i);
    const Halves halves = halves_of(operands[i], pattern[i].constructor());
    std::array parts{halves.left, halves.right};
    if (!halves || !fit(pattern[i], parts)) return false;
    operands[i] = store_.join(pattern[i].constructor(), parts[0], parts[1]);
  }
  return true;
}

Normaliser::Halves Normaliser::halves_of(Term list, Constructor constructor) {
  if (list.is(constructor)) return {list[0], list[1]};
  if (list.level().offset == 0) return {};
  const Nesting nesting(depth_, limits::kTermDepth, "rewriting");
  budget_.spend();
  if (!list.is(Kind::Join)) return halves_by_axiom(list, constructor);
  const std::size_t taken = steps_taken();
  const Halves halves = interchange(list);
  if (!halves) forget_steps_after(taken);
  return halves;
}

Normaliser::Halves Normaliser::halves_by_axiom(Term list, Constructor constructor) {
  const std::size_t taken = steps_taken();
  for (Candidate& candidate : head_of(list).axioms) {
    const Rule& rule = candidate.rule.rule;
    if (!rule.right.is(constructor)) continue;
    Terms operands(list.operands().begin(), list.operands().end());
    if (!is_pointwise(list) || fit(rule.left, span_of(operands))) {
      if (const Term join = fire(candidate, list, span_of(operands))) return {join[0], join[1]};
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
  const auto halves_at = [&](std::size_t side) {
    const Within within(*this, side);
    return halves_of(join[side], wanted);
  };
  const Halves a = halves_at(0);
  if (!a) return {};
  const Halves b = halves_at(1);
  if (!b) return {};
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
  Terms operands;
  for (const Term operand : term.operands()) {
    const Within within(*this, operands.size());
    operands.push_back(tie_up(operand));
  }
  return with_operands(store_, term, span_of(operands));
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
