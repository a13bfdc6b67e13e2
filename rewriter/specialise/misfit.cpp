#include "rewriter/specialise/misfit.hpp"

#include <map>

#include <fmt/format.h>

#include "rewriter/terms/print.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

std::string quoted(Term term) { return "`" + to_source(term, {.limit = 60}) + "`"; }

std::string shape_of(Type type) {
  if (type.is_list()) return "a list";
  if (type.is_scalar()) return "a scalar";
  std::vector<std::string> parts;
  for (const Type part : type.parts()) parts.push_back(shape_of(part));
  return fmt::format("({})", fmt::join(parts, ", "));
}

std::string listed(std::span<const Level> levels) {
  std::vector<std::string> names;
  for (const Level level : levels) names.push_back(level.to_string());
  return fmt::format("level{} {}", levels.size() == 1 ? "" : "s", fmt::join(names, " and "));
}

std::optional<Origin> as_origin(Term term) {
  if (term.is(Kind::Variable)) return Origin{term};
  std::optional<Origin> origin = term.is(Kind::Field) ? as_origin(term[0]) : std::nullopt;
  if (origin) origin->path.push_back(term.index());
  return origin;
}

void collect_wanted(Term term, Type other, std::vector<Term>& wanted) {
  if (term.type().is_scalar() && other.is_list()) wanted.push_back(term);
  if (!term.is(Kind::Tuple) || term.is_lifted() || !other.is_tuple()) return;
  for (std::size_t i = 0; i < term.operands().size(); ++i) collect_wanted(term[i], other.parts()[i], wanted);
}

}  // namespace

std::vector<Origin> origins_of(std::span<const Term> scalars) {
  const auto passes_lists_on = [](Term term) { return term.type().is_scalar() && !as_origin(term); };
  std::vector<Origin> origins;
  for (const Term term : subterms(scalars, passes_lists_on)) {
    if (const auto origin = as_origin(term); origin && term.type().is_scalar()) origins.push_back(*origin);
  }
  return origins;
}

Misfit list_needed(Term scalar, const Span& span) {
  const Error error(span, "a list is needed here, but this is " + shape_of(scalar.type()),
                    scalar.type().is_scalar()
                        ? "[x] is the list of one element; a base clause may lack these brackets. Halves "
                          "stand in parentheses: (p | q)"
                        : "a tuple of lists is no list; take it apart with fst and snd, or after `where`");
  return {error, {scalar}, {scalar}};
}

Misfit unequal_shapes(std::string_view what, Term a, Term b, const Span& span) {
  std::vector<Term> wanted;
  collect_wanted(a, b.type(), wanted);
  collect_wanted(b, a.type(), wanted);
  const Error error(span,
                    fmt::format("{} differ in shape: {} is {}, but {} is {}", what, quoted(a),
                                shape_of(a.type()), quoted(b), shape_of(b.type())),
                    "[x] makes a list of a scalar, and `first p` a scalar of a list");
  return {error, {a, b}, wanted};
}

Misfit unequal_levels(std::span<const Term> terms, std::span<const Level> levels, const Span& span) {
  const std::vector<Level> named = renumbered(levels);
  std::span<const Level> rest = named;
  std::vector<std::string> facts;
  for (const Term term : terms) {
    const std::size_t count = levels_in({&term, 1}).size();
    if (count > 0) facts.push_back(quoted(term) + " has " + listed(rest.first(count)));
    rest = rest.subspan(count);
  }
  const Error error(span, fmt::format("unequal levels: {}", fmt::join(facts, ", and ")),
                    "these lists must have one length; a list of level n has 2^n elements");
  return {error, {terms.begin(), terms.end()}};
}

Misfit wrong_levels(std::string_view function, std::span<const Level> needed, std::span<const Term> operands,
                    std::span<const Level> given, const Span& span) {
  const Error error(span,
                    fmt::format("wrong level: {} needs {}, but gets {}", function,
                                listed(renumbered(needed, 2)), listed(renumbered(given))),
                    "a list of level n has 2^n elements; add a clause for the short lists, or pass lists of "
                    "the right lengths");
  return {error, {operands.begin(), operands.end()}};
}

std::vector<Level> levels_in(std::span<const Type> types) {
  std::vector<Level> levels;
  for (const Type type : types) {
    if (type.is_list()) levels.push_back(type.level());
    if (!type.is_list() && !type.is_scalar())
      std::ranges::copy(levels_in(type.parts()), std::back_inserter(levels));
  }
  return levels;
}

std::vector<Level> levels_in(std::span<const Term> terms) {
  std::vector<Type> types;
  for (const Term term : terms) types.push_back(term.type());
  return levels_in(types);
}

std::vector<Level> renumbered(std::span<const Level> levels, int first) {
  std::map<int, int> numbers;
  std::vector<Level> result(levels.begin(), levels.end());
  for (Level& level : result) {
    if (level.variable < 0) continue;
    level = Level::of_variable(numbers.try_emplace(level.variable, first + std::ssize(numbers)).first->second,
                               level.offset);
  }
  return result;
}

}  // namespace tiezip
