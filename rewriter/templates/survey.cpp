#include "rewriter/templates/survey.hpp"

#include "rewriter/templates/local.hpp"

namespace tiezip {
namespace {

bool has_lists(Term term) {
  return std::ranges::any_of(subterms(term),
                             [](Term part) { return part.is(Kind::Variable) && !part.type().is_scalar(); });
}

const char* why_not_local(Term term) {
  switch (term.kind()) {
    case Kind::First:
    case Kind::Last: return "reads one element for all positions, which no single exchange can do";
    case Kind::Single: return "makes a list of its own, where a template only adjusts the two halves";
    case Kind::Join: return "joins two lists, which a template does once only, as its last step";
    case Kind::Half: return "splits a list, which a template does once only, in its pattern";
    case Kind::Apply: return term.type().element().is_scalar() ? nullptr : "chooses between tuples of lists";
    default: return nullptr;
  }
}

// The list of that level and element type that is simplest to make from `anchor`.
Term list_like(TermStore& store, Term anchor, Term positional) {
  const Level level = positional[0].level();
  if (level.variable != anchor.level().variable || level.offset < anchor.level().offset) {
    throw Outside{positional, "depends on the length of a list of another level"};
  }
  const Type element = positional.type().element();
  const bool needs_type = positional.is(Kind::Roots) || positional.is(Kind::Twiddles);
  Term list = needs_type && anchor.type().element() != element
                  ? store.fill(store.convert(store.integer(0, Base::Int), element), anchor)
                  : anchor;
  while (list.level() != level) list = store.join(Constructor::Tie, list, list);
  return list;
}

}  // namespace

std::vector<Term> sources_of(std::span<const Term> terms, const std::function<bool(Term)>& enter) {
  std::vector<Term> found;
  std::unordered_set<Term> seen;
  const std::function<void(Term)> visit = [&](Term term) {
    if (is_positional(term) || (term.type().is_scalar() && !term.has_variables()) ||
        !seen.insert(term).second)
      return;
    if (enter(term))
      std::ranges::for_each(term.operands().first(term.is(Kind::Fill) ? 1 : term.operands().size()), visit);
    found.push_back(term);
  };
  std::ranges::for_each(terms, visit);
  return found;
}

bool is_callee(Term term) {
  return term.is(Kind::Inv) || (term.is(Kind::Call) && !term.function().is_scalar());
}

Term list_operand(Term callee) {
  Term list;
  for (const Term operand : callee.operands()) {
    if (operand.type().is_list() && list) throw Outside{callee, "takes more than one list"};
    if (operand.type().is_list()) list = operand;
    if (operand.type().is_scalar() && has_lists(operand))
      throw Outside{operand, "is a scalar argument that depends on a list"};
  }
  if (!list || !callee.type().is_list()) throw Outside{callee, "does not take a list to a list"};
  if (callee.level() != list.level()) throw Outside{callee, "gives a list of another length than it takes"};
  return list;
}

std::vector<Term> callees_of(std::span<const Term> terms) {
  std::vector<Term> callees = sources_of(terms, [](Term term) {
    if (const char* reason = why_not_local(term)) throw Outside{term, reason};
    if (is_callee(term)) list_operand(term);
    return true;
  });
  std::erase_if(callees, std::not_fn(is_callee));
  return callees;
}

std::vector<Term> lists_read_by(Term term) {
  std::vector<Term> lists = sources_of({&term, 1}, std::not_fn(is_callee));
  std::erase_if(lists, [](Term part) { return !part.is(Kind::Variable) || !part.type().is_list(); });
  return lists;
}

Term reanchor(TermStore& store, Term local, const Substitution& replacements, Term anchor) {
  return transform(store, local, [&](Term term) -> Term {
    if (const auto replacement = replacements.find(term); replacement != replacements.end())
      return replacement->second;
    if (term.type().is_scalar() && !term.has_variables()) return term;
    if (term.is(Kind::Len) && term[0].level().is_constant())
      return store.integer(shift_left(Integer(1), term[0].level().offset), term.type());
    if (term.is(Kind::Fill)) return store.fill(reanchor(store, term[0], replacements, anchor), anchor);
    if (!is_positional(term)) return {};
    const auto replacement = replacements.find(term[0]);
    return store.rebuild(term, std::array{replacement == replacements.end() ? list_like(store, anchor, term)
                                                                            : replacement->second});
  });
}

}  // namespace tiezip
