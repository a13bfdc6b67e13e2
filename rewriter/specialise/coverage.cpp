#include "rewriter/specialise/coverage.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "rewriter/base/limits.hpp"

namespace tiezip {
namespace {

using ast::Expr;

struct Range {
  int least = 0;
  bool is_open = true;

  bool has(int level) const { return is_open ? level >= least : level == least; }
};

Range range_of(const Expr& pattern);

Range common_range(std::span<const Expr> patterns) {
  Range common;
  for (const Expr& pattern : patterns) {
    const Range range = range_of(pattern);
    const int least = std::max(common.least, range.least);
    if (!common.has(least) || !range.has(least)) {
      throw Error(pattern.span,
                  "unequal levels: this pattern and the one before it never match lists of one level",
                  "lists that are matched together have one level; take one apart after `where` instead");
    }
    common = {least, common.is_open && range.is_open};
  }
  return common;
}

Range range_of(const Expr& pattern) {
  if (pattern.is(Expr::Form::List)) return {std::countr_zero(pattern.parts.size()), false};
  if (pattern.is(Expr::Form::Tuple)) return common_range(pattern.parts);
  if (!is_list_pattern(pattern)) return {};
  const Range halves = common_range(std::span(pattern.parts).subspan(1));
  if (halves.least >= limits::kLevel)
    throw Error(pattern.span, fmt::format("this pattern is past the limit of level {}", limits::kLevel));
  return {halves.least + 1, halves.is_open};
}

// The truth values that a clause asks for, by their places in the arguments.
using Tests = std::map<std::string, bool>;

// Fails for a number, since no clauses can list all numbers.
bool collect_tests(const Expr& pattern, const std::string& place, Tests& tests, std::size_t first = 0,
                   std::size_t stride = 1) {
  if (pattern.is(Expr::Form::Number) || pattern.is_negated_number()) return false;
  if (pattern.is(Expr::Form::Boolean)) tests[place] = !pattern.number.value.is_zero();
  if (pattern.applies(Expr::Form::Constructor)) {
    const bool is_zip = pattern.parts[0].constructor == Constructor::Zip;
    const std::size_t second = first + (is_zip ? stride : stride << (range_of(pattern).least - 1));
    return collect_tests(pattern.parts[1], place, tests, first, is_zip ? 2 * stride : stride) &&
           collect_tests(pattern.parts[2], place, tests, second, is_zip ? 2 * stride : stride);
  }
  for (std::size_t i = 0; i < pattern.parts.size(); ++i) {
    const std::size_t index = pattern.is(Expr::Form::List) ? first + i * stride : i;
    if (!collect_tests(pattern.parts[i], fmt::format("{}.{}", place, index), tests)) return false;
  }
  return true;
}

bool is_exhaustive(const std::vector<Tests>& rows) {
  if (rows.empty()) return false;
  const Tests& shortest = *std::ranges::min_element(rows, {}, &Tests::size);
  if (shortest.empty()) return true;
  const std::string& place = shortest.begin()->first;
  return std::ranges::all_of(std::array{false, true}, [&](bool value) {
    std::vector<Tests> left;
    for (const Tests& row : rows) {
      if (const auto test = row.find(place); test == row.end() || test->second == value)
        left.emplace_back(row).erase(place);
    }
    return is_exhaustive(left);
  });
}

// None if no clause matches at that level.
std::vector<const ast::Clause*> clauses_at(const ast::Definition& definition, std::span<const Range> ranges,
                                           int level) {
  std::vector<const ast::Clause*> clauses;
  std::vector<Tests> rows;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (!ranges[i].has(level)) continue;
    const ast::Clause& clause = *clauses.emplace_back(&definition.clauses[i]);
    Tests tests;
    std::size_t k = 0;
    while (k < clause.patterns.size() && collect_tests(clause.patterns[k], std::to_string(k), tests)) ++k;
    if (k < clause.patterns.size()) continue;
    rows.push_back(std::move(tests));
    if (is_exhaustive(rows)) return clauses;
  }
  if (clauses.empty()) return clauses;
  throw Error(clauses.back()->span,
              fmt::format("the clauses of `{}` do not cover every value", definition.name),
              "end them with a clause that has a name or _ where this one has a literal");
}

}  // namespace

bool is_list_pattern(const Expr& pattern) {
  return pattern.is(Expr::Form::List) || pattern.applies(Expr::Form::Constructor);
}

bool has_list_pattern(const Expr& pattern) {
  return is_list_pattern(pattern) || std::ranges::any_of(pattern.parts, has_list_pattern);
}

std::vector<LevelCase> cases_of(const ast::Definition& definition) {
  std::vector<Range> ranges;
  int last = 0;
  for (const ast::Clause& clause : definition.clauses) {
    const Range range = ranges.emplace_back(common_range(clause.patterns));
    last = std::max(last, range.least + (range.is_open ? 0 : 1));
  }
  std::vector<LevelCase> cases;
  for (int level = 0; level <= last; ++level) {
    LevelCase next{level, level == last, clauses_at(definition, ranges, level)};
    if (next.clauses.empty() && cases.empty()) continue;
    if (next.clauses.empty()) {
      if (next.is_open && cases.size() == 1) break;
      throw Error(definition.span,
                  fmt::format("`{}` has no clause for lists of {} elements", definition.name,
                              std::size_t{1} << level),
                  "add a clause for (p | q) or (p >< q)");
    }
    for (; next.is_open && !cases.empty() && cases.back().clauses == next.clauses; cases.pop_back())
      --next.level;
    cases.push_back(std::move(next));
  }
  return cases;
}

}  // namespace tiezip
