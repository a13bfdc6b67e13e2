#include "prover/search/instances.hpp"

#include "prover/kernel/binding.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::search {
namespace {

constexpr std::size_t kMostCandidates = 60;

// The subterms that are matched: calls of list functions and of unknown ones.
std::vector<Term> triggers_in(std::span<const Term> sides, const Rule& fact) {
  std::vector<Term> triggers = atoms_of(sides);
  for (const Term term : subterms(sides, is_operation)) {
    if (term.is(Kind::Call) && is_operation(term)) triggers.push_back(term);
  }
  const FreeNames bound = bound_names(fact);
  std::erase_if(triggers, [&](Term trigger) { return !free_names(trigger).meets(bound); });
  return triggers;
}

class Instantiator {
 public:
  Instantiator(Theory& theory, const Rule& fact, std::span<const Term> terms)
      : theory_(theory), fact_(fact), terms_(subterms(terms)) {
    std::vector<Term> sides;
    for (const Term side : terms_of(fact)) sides.push_back(theory.normal(side));
    triggers_ = triggers_in(sides, fact);
    needed_ = free_names(fact.left, fact.right).variables;
    for (const Rule& premise : fact.premises) needed_.merge(free_names(premise).variables);
    std::erase_if(needed_, [&](Term variable) { return !fact.binds(variable); });
  }

  std::vector<Bindings> run() {
    theory_.bounded([&] { extend(0, {}); });
    std::vector<Bindings> best;
    for (auto& [rank, bindings] : found_) best.push_back(std::move(bindings));
    return best;
  }

 private:
  void extend(std::size_t next, const Bindings& bindings) {
    if (found_.size() >= kMostCandidates) return;
    if (!bindings.terms.empty() || !bindings.levels.empty() || triggers_.empty()) {
      if (std::ranges::all_of(needed_,
                              [&](Term variable) { return static_cast<bool>(bindings.find(variable)); }))
        return offer(bindings);
    }
    if (next == triggers_.size()) return;
    for (const Term term : terms_) {
      if (term.kind() != triggers_[next].kind()) continue;
      theory_.simplifier().matcher().match(
          fact_, false, triggers_[next], term, bindings, [&](const Bindings& more) {
            if (more.terms.size() + more.levels.size() > bindings.terms.size() + bindings.levels.size())
              extend(next + 1, more);
            return false;
          });
    }
    extend(next + 1, bindings);
  }

  // What the fact does not mention may be anything.
  void offer(Bindings bindings) {
    for (const int level : fact_.levels) {
      if (!bindings.find(level)) bindings.levels.emplace_back(level, Level::constant(0));
    }
    std::vector<Term> values;
    for (const Term variable : fact_.variables) {
      const Type type = map_levels(variable.type(), bindings);
      if (!bindings.find(variable))
        bindings.terms.emplace_back(variable, type.is_list()
                                                  ? blank(theory_.store, type)
                                                  : theory_.store.constant(Value::zero(type), type));
      values.push_back(bindings.find(variable));
    }
    values.push_back(instantiate(theory_.store, fact_.left, bindings));
    std::vector<Term> wanted = triggers_;
    for (const Rule& premise : fact_.premises) {
      if (!premise.is_quantified()) wanted.push_back(premise.left);
    }
    const auto missed = std::ranges::count_if(wanted, [&](Term trigger) {
      return std::ranges::count(
                 terms_, theory_.simplifier().normal(instantiate(theory_.store, trigger, bindings))) == 0;
    });
    found_.try_emplace({missed, std::move(values)}, std::move(bindings));
  }

  Theory& theory_;
  const Rule& fact_;
  std::vector<Term> terms_;
  std::vector<Term> triggers_;
  std::set<Term> needed_;
  std::map<std::pair<std::ptrdiff_t, std::vector<Term>>, Bindings> found_;
};

}  // namespace

std::vector<Bindings> instances_of(Theory& theory, const Rule& fact, std::span<const Term> terms) {
  return Instantiator(theory, fact, terms).run();
}

}  // namespace tiezip::search
