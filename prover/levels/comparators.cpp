#include "prover/levels/comparators.hpp"

#include <set>

#include "prover/smt/zero_one.hpp"

namespace tiezip {
namespace {

class Bag {
 public:
  Bag(TermStore& store, ScalarNormaliser& normalise, Term head)
      : store_(store), normalise_(normalise), head_(head) {
    add(head);
  }

  Term without_pairs(Budget& budget) {
    while (!pending_.empty()) {
      budget.spend(16);
      const Term item = pending_.back();
      pending_.pop_back();
      if (!items_.contains(item)) continue;
      for (const Term part : subterms(item, std::not_fn(is_comparator))) {
        if (is_comparator(part) && undo(item, part)) break;
      }
    }
    return normalise_(nest(store_, head_, std::vector(items_.begin(), items_.end())));
  }

 private:
  void add(Term term) {
    for (const Term item : nested_operands(head_, term)) {
      items_.insert(item);
      pending_.push_back(item);
    }
  }

  bool undo(Term item, Term comparator) {
    const auto with = [&](Term filling) {
      return normalise_(transform(store_, item, [&](Term part) {
        if (part == comparator) return filling;
        return is_comparator(part) ? part : Term();
      }));
    };
    const Term partner =
        with(store_.apply(comparator.is(Op::Larger) ? Op::Smaller : Op::Larger, comparator.operands()));
    if (partner == item || !items_.contains(partner)) return false;
    items_.erase(items_.find(item));
    items_.erase(items_.find(partner));
    for (const Term operand : comparator.operands()) add(with(operand));
    return true;
  }

  TermStore& store_;
  ScalarNormaliser& normalise_;
  Term head_;
  std::multiset<Term> items_;
  std::vector<Term> pending_;
};

}  // namespace

Term undo_comparators(TermStore& store, ScalarNormaliser& normalise, Term normal, Budget& budget) {
  const OperatorLaws laws = normalise.laws_of(normal);
  return laws.is_associative && laws.is_commutative ? Bag(store, normalise, normal).without_pairs(budget)
                                                    : normal;
}

}  // namespace tiezip
