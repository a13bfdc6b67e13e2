#include "prover/search/term_bank.hpp"

#include "prover/kernel/polynomial.hpp"
#include "rewriter/evaluate/lists.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::search {
namespace {

constexpr std::size_t kMostTried = 5000;
constexpr std::size_t kMostLookalikes = 6;

Type list_of(Type element) { return Type::list(element, Level::of_variable(0)); }

bool has_level_n(Type type) {
  return std::ranges::all_of(
      type.leaves(), [](Type leaf) { return !leaf.is_list() || leaf.level() == Level::of_variable(0); });
}

}  // namespace

TermBank::TermBank(Theory& theory, std::span<const Term> variables, std::span<const Term> scope)
    : theory_(theory) {
  TermStore& store = theory.store;
  std::vector<Term> terms(scope.begin(), scope.end());
  for (const Function* function : functions_of(scope)) {
    for (const Clause& clause : function->clauses) terms.push_back(clause.body);
  }
  std::set<Term> leaves(theory.constants.begin(), theory.constants.end());
  for (const Term variable : variables) {
    add_leaf(variable);
    if (!variable.type().is_list()) continue;
    for (const Kind end : {Kind::First, Kind::Last}) add_head(store.primitive(end, variable));
  }
  const Term length = blank(store, list_of(Base::Bool));
  for (const Term term : subterms(terms)) {
    const Type element = term.type().element();
    if (term.is(Kind::Constant)) leaves.insert(term);
    if (is_arithmetic(term)) {
      leaves.insert(
          {store.count(Kind::Len, length, element), store.integer(0, element), store.integer(1, element)});
      add_head(store.apply(Op::Multiply, {term, term}));
    }
    if (term.is(Kind::Iota)) leaves.insert(store.count(Kind::Iota, length, element));
    if (term.is(Kind::Twiddles) || term.is(Kind::Roots))
      leaves.insert(store.primitive(term.kind(), blank(store, list_of(element))));
    add_head(term);
  }
  for (const Term leaf : leaves) add_leaf(leaf);
}

void TermBank::add_head(Term term) {
  TermStore& store = theory_.store;
  const bool is_unfolded = term.is(Kind::Call) && term.function().is_scalar() && !term.function().is_opaque;
  const bool is_head = term.is(Kind::Call) || term.is(Kind::Apply) || term.is(Kind::Field) ||
                       term.is(Kind::Inv) || term.is(Kind::First) || term.is(Kind::Last);
  if (!is_head || is_unfolded || term.is(Op::If) || term.operands().empty() || term.operands().size() > 3)
    return;
  if (term.is(Kind::Call) && !std::ranges::all_of(term.function().parameters, [](Type type) {
        return !type.is_list() || (!type.level().is_constant() && type.level().offset == 0);
      }))
    return;
  // An operator takes lists and scalars in any mix.
  for (unsigned lists = 0; lists < (is_operation(term) ? 1U << term.operands().size() : 1U); ++lists) {
    std::vector<Term> operands;
    for (const Term operand : term.operands()) {
      Type type = map_levels(operand.type(), [](Level) { return Level::of_variable(0); });
      if (is_operation(term))
        type = (lists >> operands.size() & 1) == 1 ? list_of(type.element()) : type.element();
      operands.push_back(store.variable("operand" + std::to_string(operands.size()), type));
    }
    if (const Term head = store.rebuild(term, operands); has_level_n(head.type())) heads_.insert(head);
  }
}

std::optional<TermBank::Values> TermBank::values_of(Term term) {
  const auto& first = theory_.sampler.value(term, 0);
  const auto& second = theory_.sampler.value(term, 1);
  return first && second ? std::optional(Values{*first, *second}) : std::nullopt;
}

void TermBank::add_leaf(Term leaf) {
  if (const auto values = values_of(leaf)) add(leaf, *values);
}

void TermBank::add(Term term, const Values& values) {
  std::vector<Term>& equals = classes_[{term.type(), values}];
  if (equals.empty()) entries_[{size_, term.type()}].push_back({term, values});
  if (equals.size() < kMostLookalikes) equals.push_back(term);
}

void TermBank::grow() {
  ++size_;
  std::vector<const Entry*> operands;
  for (const Term head : heads_) apply(head, operands, size_ - 1);
}

void TermBank::apply(Term head, std::vector<const Entry*>& operands, std::size_t size_left) {
  const std::size_t missing = head.operands().size() - operands.size();
  if (missing > 0) {
    for (std::size_t size = missing == 1 ? size_left : 1; size + missing - 1 <= size_left; ++size) {
      for (const Entry& entry : entries_[{size, head[operands.size()].type()}]) {
        if (tried_ >= kMostTried) return;
        operands.push_back(&entry);
        apply(head, operands, size_left - size);
        operands.pop_back();
      }
    }
    return;
  }
  if (operands.size() == 2 && operands[1]->term < operands[0]->term &&
      theory_.algebra().laws_of(head).is_commutative)
    return;
  ++tried_;
  Values values;
  for (std::size_t world = 0; world < values.size(); ++world) {
    Assignment assignment;
    for (std::size_t i = 0; i < operands.size(); ++i) assignment[head[i]] = operands[i]->values[world];
    auto value = theory_.sampler.evaluate(head, assignment);
    if (!value) return;
    values[world] = std::move(*value);
  }
  std::vector<Term> terms;
  for (const Entry* operand : operands) terms.push_back(operand->term);
  add(theory_.store.rebuild(head, terms), values);
}

std::vector<Term> TermBank::lookup(Type type, const Values& values) {
  const auto is_uniform = [](const Value& list) {
    return std::ranges::count(list.items(), list.items().front()) == std::ssize(list.items());
  };
  std::vector<Term> found;
  if (type.is_list() && std::ranges::all_of(values, is_uniform)) {
    for (const Term scalar : lookup(type.element(), {values[0].items().front(), values[1].items().front()}))
      found.push_back(fill_to(theory_.store, scalar, type));
  }
  if (const auto known = classes_.find({type, values}); known != classes_.end())
    found.insert(found.end(), known->second.begin(), known->second.end());
  return found;
}

std::vector<Term> TermBank::lookalikes(Term term, std::size_t size,
                                       const std::function<bool(Term)>& is_wanted) {
  const std::optional<Values> values = values_of(term);
  const Type half = list_of(term.type().element());
  for (; values; grow()) {
    std::vector<Term> found = lookup(term.type(), *values);
    for (const Constructor constructor : {Constructor::Tie, Constructor::Zip}) {
      if (!term.type().is_list() || term.level() != half.level().plus(1)) break;
      const auto part = [&](std::size_t side) {
        return lookup(half, {half_of_list(constructor, side, (*values)[0]),
                             half_of_list(constructor, side, (*values)[1])});
      };
      const std::vector<Term> left = part(0);
      const std::vector<Term> right = part(1);
      if (!left.empty() && !right.empty())
        found.push_back(theory_.store.join(constructor, left.front(), right.front()));
    }
    std::erase_if(found, std::not_fn(is_wanted));
    if (!found.empty() || size_ >= size || tried_ >= kMostTried) return found;
  }
  return {};
}

}  // namespace tiezip::search
