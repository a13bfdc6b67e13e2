#include "prover/search/matching.hpp"

#include "prover/kernel/binding.hpp"

namespace tiezip::search {
namespace {

using Terms = std::span<const Term>;

std::vector<Term> without(Terms items, std::size_t index) {
  std::vector<Term> rest(items.begin(), items.end());
  rest.erase(rest.begin() + index);
  return rest;
}

// Whether the heads leave any hope of a match.
bool may_match(Term pattern, Term term) {
  if (pattern.kind() != term.kind()) return false;
  return pattern.is(Kind::Apply) ? pattern.type().element() == term.type().element()
                                 : same_head(pattern, term);
}

}  // namespace

class Matcher::Search {
 public:
  // Also takes the items that were left over.
  using FoundPart = std::function<bool(const Bindings&, Terms)>;

  Search(Matcher& matcher, const Rule& rule, bool lifting)
      : matcher_(matcher), store_(matcher.store_), rule_(rule), lifting_(lifting) {}

  // `context` is the type of the operation in which the term stands, whose level a scalar takes if need be.
  bool one(Term pattern, Term term, Type context, Bindings bindings, const Found& found) {
    matcher_.budget_.spend();
    if (pattern.operands().empty()) return leaf(pattern, term, context, bindings) && found(bindings);
    if (!may_match(pattern, term)) return false;
    if (const auto patterns = nest_of(store_, matcher_.algebra_, pattern)) {
      const auto nest = nest_of(store_, matcher_.algebra_, term);
      if (!nest || !same_head(patterns->head, nest->head)) return false;
      if (!nest->is_commutative) return sequence(*nest, patterns->items, nest->items, bindings, found);
      return bag(*nest, patterns->items, nest->items, bindings,
                 [&](const Bindings& all, Terms rest) { return rest.empty() && found(all); });
    }
    return same_head(pattern, term) && each(pattern.operands(), term.operands(),
                                            is_pointwise(term) ? term.type() : Type(), bindings, found);
  }

  bool sequence(const Nest& nest, Terms patterns, Terms items, const Bindings& bindings, const Found& found) {
    if (patterns.empty() || items.size() < patterns.size())
      return patterns.empty() && items.empty() && found(bindings);
    const std::size_t longest = rule_.binds(patterns[0]) ? items.size() - patterns.size() + 1 : 1;
    for (std::size_t count = 1; count <= longest; ++count) {
      const auto rest = [&](const Bindings& more) {
        return sequence(nest, patterns.subspan(1), items.subspan(count), more, found);
      };
      if (one(patterns[0], combine(store_, nest.head, items.first(count)), nest.head.type(), bindings, rest))
        return true;
    }
    return false;
  }

  // A variable takes one item; or all the scalars; or, if it is the last, all that are left.
  bool bag(const Nest& nest, Terms patterns, Terms items, const Bindings& bindings, const FoundPart& found) {
    if (patterns.empty()) return found(bindings, items);
    const auto freedom = [&](Term pattern) {
      return std::pair(rule_.binds(pattern), pattern.type().is_list());
    };
    const auto next = std::ranges::min_element(patterns, {}, freedom);
    const std::vector<Term> later = without(patterns, next - patterns.begin());
    const auto take = [&](Terms taken, Terms rest) {
      return one(*next, combine(store_, nest.head, taken), nest.head.type(), bindings,
                 [&](const Bindings& more) { return bag(nest, later, rest, more, found); });
    };
    if (rule_.binds(*next)) {
      const bool takes_all = later.empty() && (lifting_ || next->type().is_list());
      std::vector<Term> taken;
      std::vector<Term> rest;
      for (const Term item : items) (takes_all || item.type().is_scalar() ? taken : rest).push_back(item);
      if (taken.size() > 1 && take(taken, rest)) return true;
    }
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (take(items.subspan(i, 1), without(items, i))) return true;
    }
    return false;
  }

 private:
  bool leaf(Term pattern, Term term, Type context, Bindings& bindings) {
    if (!rule_.binds(pattern)) return tiezip::match(rule_, pattern, term, bindings);
    term = matcher_.algebra_.normal(term);
    if (lifting_) return match_lifted(rule_, pattern, term, bindings);
    return tiezip::match(
        rule_, pattern,
        pattern.type().is_list() && term.type().is_scalar() ? fill_to(store_, term, context) : term,
        bindings);
  }

  bool each(Terms patterns, Terms terms, Type context, const Bindings& bindings, const Found& found) {
    if (patterns.empty()) return found(bindings);
    return one(patterns[0], terms[0], context, bindings, [&](const Bindings& more) {
      return each(patterns.subspan(1), terms.subspan(1), context, more, found);
    });
  }

  Matcher& matcher_;
  TermStore& store_;
  const Rule& rule_;
  bool lifting_;
};

std::optional<Oriented> orient(const Rule& rule, Direction direction) {
  Oriented oriented{rule, direction};
  const Term pattern = oriented.pattern();
  if (!rule.premises.empty() || rule.binds(pattern) || pattern.is(Kind::Fill) || pattern.is(Kind::Constant))
    return std::nullopt;
  FreeNames open = free_names(oriented.result());
  const FreeNames known = free_names(pattern);
  for (const Term variable : known.variables) open.variables.erase(variable);
  for (const int level : known.levels) open.levels.erase(level);
  if (open.meets(bound_names(rule))) return std::nullopt;
  oriented.is_liftable = rule.is_quantified() && lifts(rule);
  return oriented;
}

bool Matcher::match(const Rule& rule, bool lifting, Term pattern, Term term, const Bindings& bindings,
                    const Found& found) {
  return Search(*this, rule, lifting).one(pattern, term, {}, bindings, found);
}

std::vector<std::vector<Step>> Matcher::rewrites(const Oriented& oriented, Term term, std::size_t limit) {
  std::vector<std::vector<Step>> ways;
  if (!may_match(oriented.pattern(), term)) return ways;
  const auto patterns = nest_of(store_, algebra_, oriented.pattern());
  const auto nest = patterns ? nest_of(store_, algebra_, term) : std::nullopt;

  const auto offer = [&](const Bindings& bindings, Terms before, Terms after) {
    const auto instance = [&](Term side) {
      return oriented.is_liftable ? instantiate_lifted(store_, side, bindings)
                                  : instantiate(store_, side, bindings);
    };
    const Term result = instance(oriented.result());
    const Term from = fill_to(store_, instance(oriented.pattern()), result.type());
    Step step{
        Reason::Fact, oriented.rule.name, oriented.direction, {}, from, fill_to(store_, result, from.type())};
    Term whole = from;
    if (!before.empty()) {
      whole = store_.rebuild(nest->head, std::array{combine(store_, nest->head, before), whole});
      step.position = {1};
    }
    if (!after.empty()) {
      whole = store_.rebuild(nest->head, std::array{whole, combine(store_, nest->head, after)});
      step.position.insert(step.position.begin(), 0);
    }
    if (whole == term) {
      ways.push_back({step});
    } else if (algebra_.normal(whole) == algebra_.normal(term)) {
      ways.push_back({{.from = term, .to = whole}, step});
    }
    return ways.size() >= limit;
  };

  Search search(*this, oriented.rule, oriented.is_liftable);
  if (!patterns) {
    search.one(oriented.pattern(), term, {}, {},
               [&](const Bindings& bindings) { return offer(bindings, {}, {}); });
  } else if (!nest || !same_head(patterns->head, nest->head)) {
    return ways;
  } else if (nest->is_commutative) {
    search.bag(*nest, patterns->items, nest->items, {},
               [&](const Bindings& bindings, Terms rest) { return offer(bindings, {}, rest); });
  } else {
    const Terms items = nest->items;
    for (std::size_t begin = 0; begin < items.size(); ++begin) {
      for (std::size_t end = items.size(); end > begin + 1; --end) {
        const auto found = [&](const Bindings& bindings) {
          return offer(bindings, items.first(begin), items.subspan(end));
        };
        if (search.sequence(*nest, patterns->items, items.subspan(begin, end - begin), {}, found))
          return ways;
      }
    }
  }
  return ways;
}

}  // namespace tiezip::search
