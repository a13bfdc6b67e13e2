#include "prover/search/shapes.hpp"

#include "prover/kernel/polynomial.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::search {
namespace {

constexpr std::size_t kLargeSize = 5000;

void count_symbols(Term term, std::size_t& size) {
  if (!term.is(Kind::Fill)) ++size;
  for (std::size_t i = 0; i < term.operands().size() && size < kLargeSize; ++i) {
    if (!is_length_operand(term, i)) count_symbols(term[i], size);
  }
}

bool is_sum(Term term) { return is_arithmetic(term) && (term.is(Op::Add) || term.is(Op::Subtract)); }
bool is_product(Term term) { return is_arithmetic(term) && (term.is(Op::Multiply) || term.is(Op::Negate)); }

void add_summands(TermStore& store, Term term, std::vector<Term>& items) {
  if (!is_sum(term)) return items.push_back(term);
  add_summands(store, term[0], items);
  if (term.is(Op::Add)) return add_summands(store, term[1], items);
  items.push_back(store.apply(Op::Negate, {term[1]}));
}

void add_factors(TermStore& store, Term term, std::vector<Term>& items) {
  if (!is_product(term)) return items.push_back(term);
  if (term.is(Op::Negate)) items.push_back(store.integer(-1, term.type().element()));
  for (const Term operand : term.operands()) add_factors(store, operand, items);
}

// Leaves at least one item in each.
void cancel(Nest& a, Nest& b) {
  const auto can_cancel = [&] { return a.items.size() > 1 && b.items.size() > 1; };
  if (a.is_commutative) {
    for (std::size_t i = a.items.size(); i-- > 0 && can_cancel();) {
      const auto twin = std::ranges::find(b.items, a.items[i]);
      if (twin == b.items.end()) continue;
      b.items.erase(twin);
      a.items.erase(a.items.begin() + i);
    }
    return;
  }
  while (can_cancel() && a.items.back() == b.items.back()) {
    a.items.pop_back();
    b.items.pop_back();
  }
  while (can_cancel() && a.items.front() == b.items.front()) {
    a.items.erase(a.items.begin());
    b.items.erase(b.items.begin());
  }
}

void add_differences(TermStore& store, const Algebra& algebra, Term left, Term right,
                     std::vector<Equation>& found) {
  if (left == right) return;
  auto a = nest_of(store, algebra, left);
  auto b = nest_of(store, algebra, right);
  const auto are_alike = [&](Term x, Term y) {
    return x.type() == y.type() || (is_operation(left) && x.type().element() == y.type().element());
  };
  if (a && b && same_head(a->head, b->head)) {
    cancel(*a, *b);
    left = combine(store, a->head, a->items);
    right = combine(store, b->head, b->items);
    if (a->items.size() == 1 && b->items.size() == 1)
      return add_differences(store, algebra, left, right, found);
  } else if (same_head(left, right) && !left.operands().empty() &&
             std::ranges::equal(left.operands(), right.operands(), are_alike)) {
    for (std::size_t i = 0; i < left.operands().size(); ++i)
      add_differences(store, algebra, left[i], right[i], found);
    return;
  }
  found.push_back({fill_to(store, left, right.type()), fill_to(store, right, left.type())});
}

}  // namespace

std::size_t size_of(Term term) {
  std::size_t size = 0;
  count_symbols(term, size);
  return size;
}

bool occurs(Term part, Term whole) {
  return std::ranges::count(subterms(whole, [&](Term term) { return term.depth() > part.depth(); }), part) >
         0;
}

bool is_truth_value(Term term) {
  return term.is(Kind::Fill) ? is_truth_value(term[0]) : term.is(Kind::Constant) && term.type() == Base::Bool;
}

bool is_operation(Term term) {
  return is_pointwise(term) || (term.type().is_scalar() && !term.operands().empty() &&
                                std::ranges::all_of(term.operands(), &Type::is_scalar, &Term::type));
}

std::vector<Term> atoms_of(std::span<const Term> terms) {
  const auto is_open = [](Term term) { return is_operation(term) || term.is(Kind::Fill); };
  std::vector<Term> atoms = subterms(terms, is_open);
  std::erase_if(atoms, [&](Term term) { return is_open(term) || term.operands().empty(); });
  return atoms;
}

std::optional<Nest> nest_of(TermStore& store, const Algebra& algebra, Term term) {
  Nest nest{.head = term, .is_commutative = true};
  if (is_sum(term)) {
    if (!term.is(Op::Add)) nest.head = store.apply(Op::Add, term.operands());
    add_summands(store, term, nest.items);
  } else if (is_product(term)) {
    if (!term.is(Op::Multiply)) nest.head = store.apply(Op::Multiply, {term[0], term[0]});
    add_factors(store, term, nest.items);
  } else if (const Laws laws = algebra.laws_of(term); laws.is_associative) {
    Budget unlimited;
    nest.items = word_of(term, unlimited);
    nest.is_commutative = laws.is_commutative;
  } else {
    return std::nullopt;
  }
  return nest;
}

Term combine(TermStore& store, Term head, std::span<const Term> items) {
  Term result = items.front();
  for (const Term item : items.subspan(1)) result = store.rebuild(head, std::array{result, item});
  return result;
}

std::vector<Equation> differences(TermStore& store, const Algebra& algebra, Equation equation) {
  std::vector<Equation> found;
  add_differences(store, algebra, equation.left, equation.right, found);
  return found;
}

}  // namespace tiezip::search
