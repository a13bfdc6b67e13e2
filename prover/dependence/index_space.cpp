#include "prover/dependence/index_space.hpp"

#include <map>

#include "rewriter/terms/traversal.hpp"

namespace tiezip::loops {

IndexSpace::IndexSpace(TermStore& store, Budget& budget)
    : store_(store), budget_(budget), normaliser_(store, no_laws_, {.expands_products = true}, budget) {}

void IndexSpace::add(const Range& range, bool is_symbol) {
  places_[range.variable] = ranges_.size();
  ranges_.push_back(range);
  if (is_symbol) symbols_ = ranges_.size();
}

void IndexSpace::clear_loops() {
  for (; ranges_.size() > symbols_; ranges_.pop_back()) places_.erase(ranges_.back().variable);
}

bool IndexSpace::is_symbol(Term factor) const {
  const auto place = places_.find(factor);
  return place != places_.end() && place->second < symbols_;
}

bool IndexSpace::is_positive(Term term) {
  return is_nonnegative(expand(store_.apply(Op::Subtract, {term, constant(1)})));
}

Term IndexSpace::at_start(Term term) const {
  for (std::size_t i = ranges_.size(); i-- > symbols_;)
    term = substitute(store_, term, {{ranges_[i].variable, ranges_[i].low}});
  return term;
}

// Takes out the variable that was added last, by counting it from one of its bounds.
bool IndexSpace::is_nonnegative(const Polynomial& polynomial) {
  budget_.spend(1 + polynomial.summands().size());
  if (polynomial.is_constant())
    return polynomial.summands().empty() || coefficient_of(polynomial.summands()[0]).sign() > 0;
  std::size_t last = 0;
  for (const Polynomial::Summand& summand : polynomial.summands()) {
    for (const Term factor : summand.monomial) {
      if (!places_.contains(factor)) return false;
      last = std::max(last, places_.at(factor));
    }
  }
  const auto [variable, low, high] = ranges_[last];
  const Term term = polynomial.to_term(store_);
  for (const auto& [bound, direction] : {std::pair(low, Op::Add), std::pair(high, Op::Subtract)}) {
    if (!bound) continue;
    const Term counted = substitute(store_, term, {{variable, store_.apply(direction, {bound, variable})}});
    if (never_falls_below_zero(expand(counted), variable)) return true;
  }
  return false;
}

// For any value of `variable` from 0 up. The highest power goes first, as a wrong sign shows there soonest.
bool IndexSpace::never_falls_below_zero(const Polynomial& polynomial, Term variable) {
  std::map<std::size_t, std::vector<Polynomial::Summand>, std::greater<>> by_power;
  for (Polynomial::Summand summand : polynomial.summands()) {
    const auto [first, end] = std::equal_range(summand.monomial.begin(), summand.monomial.end(), variable);
    const std::size_t power = end - first;
    summand.monomial.erase(first, end);
    by_power[power].push_back(std::move(summand));
  }
  return std::ranges::all_of(
      by_power, [&](auto& entry) { return is_nonnegative({Base::Int, std::move(entry.second)}); });
}

}  // namespace tiezip::loops
