#include "rewriter/terms/traversal.hpp"

#include <boost/container/small_vector.hpp>

namespace tiezip {
namespace {

struct Transformer {
  TermStore& store;
  const Replacer& before;
  const Replacer& after;
  Substitution done;

  Term operator()(Term term) {
    if (const auto known = done.find(term); known != done.end()) return known->second;
    Term result = before ? before(term) : Term();
    if (!result) {
      boost::container::small_vector<Term, 4> operands;
      for (const Term operand : term.operands()) operands.push_back((*this)(operand));
      result = std::ranges::equal(operands, term.operands())
                   ? term
                   : store.rebuild(term, {operands.data(), operands.size()});
      if (const Term changed = after ? after(result) : Term()) result = changed;
    }
    return done[term] = result;
  }
};

struct Collector {
  const std::function<bool(Term)>& enter;
  std::unordered_set<Term> seen;
  std::vector<Term> found;

  void operator()(Term term) {
    if (!seen.insert(term).second) return;
    if (!enter || enter(term)) {
      for (const Term operand : term.operands()) (*this)(operand);
    }
    found.push_back(term);
  }
};

std::vector<const Function*> callees_of(std::span<const Term> roots, bool enters_partial) {
  std::vector<const Function*> found;
  std::unordered_set<const Function*> seen;
  const auto add_callees = [&](std::span<const Term> terms) {
    for (const Term term : subterms(terms)) {
      if (term.is(Kind::Call) && seen.insert(&term.function()).second) found.push_back(&term.function());
    }
  };
  add_callees(roots);
  // NOLINTNEXTLINE(modernize-loop-convert): the vector grows
  for (std::size_t next = 0; next < found.size(); ++next) {
    if (found[next]->is_partial && !enters_partial) continue;
    for (const Clause& clause : found[next]->equations()) add_callees({&clause.body, 1});
  }
  return found;
}

}  // namespace

Term transform(TermStore& store, Term term, const Replacer& before, const Replacer& after) {
  return Transformer{store, before, after}(term);
}

Term substitute(TermStore& store, Term term, const Substitution& substitution) {
  const bool only_variables =
      std::ranges::all_of(substitution, [](const auto& entry) { return entry.first.has_variables(); });
  return transform(store, term, [&](Term subterm) {
    if (only_variables && !subterm.has_variables()) return subterm;
    const auto replacement = substitution.find(subterm);
    return replacement == substitution.end() ? Term() : replacement->second;
  });
}

std::vector<Term> subterms(std::span<const Term> roots, const std::function<bool(Term)>& enter) {
  Collector collect{enter};
  for (const Term root : roots) collect(root);
  return std::move(collect.found);
}

std::vector<Term> variables_of(Term term) {
  std::vector<Term> found = subterms(term, &Term::has_variables);
  std::erase_if(found, [](Term subterm) { return !subterm.is(Kind::Variable); });
  return found;
}

std::vector<const Function*> functions_of(std::span<const Term> roots) { return callees_of(roots, false); }

std::vector<const Function*> functions_run_by(std::span<const Term> roots) { return callees_of(roots, true); }

const Function* first_partial_in(std::span<const Term> roots) {
  const std::vector<const Function*> functions = functions_of(roots);
  const auto found = std::ranges::find_if(functions, &Function::is_partial);
  return found == functions.end() ? nullptr : *found;
}

}  // namespace tiezip
