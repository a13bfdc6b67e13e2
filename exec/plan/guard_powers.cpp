#include "exec/plan/guard_powers.hpp"

#include <map>

#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

// Shared subterms are copied for each path to them. Past this many copies the rest stay unguarded.
constexpr std::size_t kMostCopies = 2000;

bool may_explode(Term term) {
  return (term.is(Op::Power) || term.is(Op::ShiftLeft)) && term.type().is_in({Base::Int, Base::Rat}) &&
         !term[1].is(Kind::Constant);
}

class Guard {
 public:
  Guard(TermStore& store, std::span<const Term> terms) : store_(store) {
    const auto is_risky = [&](Term term) { return risky_.contains(term); };
    for (const Term term : subterms(terms)) {
      if (may_explode(term) || std::ranges::any_of(term.operands(), is_risky)) risky_.insert(term);
    }
  }

  // Equal to `term` wherever `path` holds.
  Term guarded(Term term, Term path) {
    if (!risky_.contains(term)) return term;
    if (const auto known = copies_.find({term, path}); known != copies_.end()) return known->second;
    if (copies_.size() >= kMostCopies) return term;
    std::vector<Term> operands{guarded(term[0], path)};
    for (std::size_t i = 1; i < term.operands().size(); ++i)
      operands.push_back(guarded(term[i], term.is(Op::If) ? branch(path, operands[0], i == 1) : path));
    if (may_explode(term) && path != store_.boolean(true))
      operands[1] = store_.apply(Op::If, {path, operands[1], store_.integer(0, term[1].type())});
    return copies_[{term, path}] = store_.rebuild(term, operands);
  }

 private:
  Term branch(Term path, Term condition, bool is_then) {
    const Term taken = is_then ? condition : store_.apply(Op::Not, {condition});
    return path == store_.boolean(true) ? taken : store_.apply(Op::And, {path, taken});
  }

  TermStore& store_;
  std::unordered_set<Term> risky_;
  std::map<std::pair<Term, Term>, Term> copies_;
};

}  // namespace

void guard_powers(TermStore& store, std::span<Term> terms) {
  Guard guard(store, terms);
  for (Term& term : terms) term = guard.guarded(term, store.boolean(true));
}

}  // namespace tiezip
