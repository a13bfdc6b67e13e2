#include "rewriter/specialise/case_levels.hpp"

#include <fmt/core.h>

#include "rewriter/base/limits.hpp"
#include "rewriter/specialise/misfit.hpp"

namespace tiezip {
namespace {

using Levels = std::vector<Level>;

// Levels are numerals with a variable at the end, so unifying n + 1 with m also finds that m is at least 1.
class LevelUnifier {
 public:
  Level fresh(const Span& span) {
    if (std::ssize(values_) == std::numeric_limits<std::int16_t>::max()) {
      throw Error(span, "this clause is too long to solve its levels", "split it into smaller definitions");
    }
    values_.emplace_back();
    return Level::of_variable(static_cast<int>(values_.size() - 1));
  }

  Levels instantiate(Levels levels, const Span& span) {
    std::unordered_map<int, Level> copies;
    for (Level& level : levels) {
      if (level.is_constant()) continue;
      if (!copies.contains(level.variable)) copies[level.variable] = fresh(span);
      level = copies[level.variable].plus(level.offset);
    }
    return levels;
  }

  // The variable then stands for every natural number, and unifies with nothing narrower.
  void make_rigid(Level level) { rigid_ = resolve(level).variable; }

  Level resolve(Level level) const {
    while (!level.is_constant() && values_[level.variable])
      level = values_[level.variable]->plus(level.offset);
    return level;
  }
  Levels resolve(Levels levels) const {
    for (Level& level : levels) level = resolve(level);
    return levels;
  }

  bool unify(Level a, Level b) {
    a = resolve(a);
    b = resolve(b);
    if (a.variable == b.variable) return a == b;
    // The newer of two variables gives way, which keeps chains short.
    if (a.variable < b.variable) std::swap(a, b);
    return bind(a, b) || bind(b, a);
  }
  bool unify(const Levels& a, const Levels& b) {
    return std::ranges::equal(a, b, [this](Level x, Level y) { return unify(x, y); });
  }

 private:
  bool bind(Level open, Level value) {
    if (open.is_constant() || open.variable == rigid_ || open.offset > value.offset) return false;
    values_[open.variable] = value.plus(-open.offset);
    return true;
  }

  std::vector<std::optional<Level>> values_;
  int rigid_ = Level::kNoVariable;
};

class CaseSolver {
 public:
  CaseSolver(const Draft& draft, const DraftCase& each, const LevelSignatures& signatures)
      : draft_(draft), case_(each), signatures_(signatures) {}

  CaseLevels solve() {
    const Span& span = case_.clause.span;
    const Levels own = unifier_.instantiate(signatures_.at(draft_.function), span);
    if (!draft_.matched.empty()) enter_case(own[draft_.matched[0]]);
    CaseLevels result{.assumed = renumbered(unifier_.resolve(own))};
    auto next = own.begin();
    for (const Term pattern : case_.clause.patterns) {
      if (pattern.type().is_list()) bind(pattern, unifier_.resolve(*next++));
    }
    for (const Demand& demand : case_.demands) meet(demand);
    meet_result({next, own.end()});

    Levels all = own;
    for (const Term variable : variables_) all.push_back(levels_.at(variable)[0]);
    all = renumbered(unifier_.resolve(all));
    result.found.assign(all.begin(), all.begin() + std::ssize(own));
    for (std::size_t i = 0; i < variables_.size(); ++i) result.variables[variables_[i]] = all[own.size() + i];
    return result;
  }

 private:
  void enter_case(Level matched) {
    const Level level =
        case_.is_open ? unifier_.fresh(case_.clause.span).plus(case_.level) : Level::constant(case_.level);
    if (!unifier_.unify(matched, level)) {
      throw Error(case_.clause.span, "this clause matches a level that the signature rules out",
                  "widen the signature, or drop the clause");
    }
    if (draft_.cases.size() > 1) unifier_.make_rigid(matched);
  }

  void bind(Term pattern, Level level) {
    levels_[pattern] = {level};
    if (pattern.is(Kind::Variable)) variables_.push_back(pattern);
    if (!pattern.is(Kind::Join)) return;
    for (const Term half : pattern.operands()) bind(half, level.plus(-1));
  }

  Levels levels_of(std::span<const Term> terms) const {
    Levels all;
    for (const Term term : terms) {
      const auto known = levels_.find(term);
      // What no demand has made is a tuple of parameters, or has constant levels.
      const bool is_tuple = term.is(Kind::Tuple) && !term.is_lifted();
      std::ranges::copy(known != levels_.end() ? known->second
                        : is_tuple             ? levels_of(term.operands())
                                               : levels_in({&term, 1}),
                        std::back_inserter(all));
    }
    return unifier_.resolve(all);
  }

  void meet(const Demand& demand) {
    if (demand.other) {
      require_alike(std::array{demand.term, demand.other}, demand.span);
    } else if (!levels_.contains(demand.term)) {
      const Levels levels = levels_[demand.term] = levels_made(demand.term, demand.span);
      if (std::ranges::any_of(unifier_.resolve(levels),
                              [](Level level) { return level.offset > limits::kLevel; })) {
        throw Error(demand.span, fmt::format("this list is past the limit of level {}", limits::kLevel));
      }
    }
  }

  // Gives the levels that all of them have.
  Levels require_alike(std::span<const Term> terms, const Span& span) {
    const Levels before = levels_of(terms);
    Levels common;
    for (const Term term : terms) {
      const Levels levels = levels_of({&term, 1});
      if (common.empty()) common = levels;
      if (!levels.empty() && !unifier_.unify(common, levels)) throw unequal_levels(terms, before, span);
    }
    return common;
  }

  Levels levels_made(Term term, const Span& span) {
    const auto operands = term.operands();
    if (term.is_lifted() || term.is(Op::If)) return require_alike(operands, span);
    switch (term.kind()) {
      case Kind::Join: return {require_alike(operands, span)[0].plus(1)};
      case Kind::Half:
        return apply("splitting a list", {Level::of_variable(0, 1), Level::of_variable(0)}, term, span);
      case Kind::Call:
        return apply("`" + term.function().name + "`", signature_of(term.function()), term, span);
      case Kind::Field: {
        const auto first = std::ssize(levels_in(term[0].type().parts().first(term.index())));
        const Levels whole = levels_of(operands);
        return {whole.begin() + first, whole.begin() + first + std::ssize(levels_in({&term, 1}))};
      }
      default: return term.type().is_scalar() ? Levels() : levels_of(operands);
    }
  }

  LevelSignature signature_of(const Function& function) const {
    if (const auto guess = signatures_.find(&function); guess != signatures_.end()) return guess->second;
    std::vector<Type> types = function.parameters;
    types.push_back(function.result);
    return levels_in(types);
  }

  Levels apply(const std::string& name, const LevelSignature& signature, Term call, const Span& span) {
    const Levels given = levels_of(call.operands());
    const Levels instance = unifier_.instantiate(signature, span);
    const auto results = instance.begin() + std::ssize(given);
    if (!unifier_.unify({instance.begin(), results}, given)) {
      throw wrong_levels(name, std::span(signature).first(given.size()), call.operands(), given, span);
    }
    return {results, instance.end()};
  }

  void meet_result(const Levels& expected) {
    const Term body = case_.clause.body;
    const Levels given = levels_of({&body, 1});
    for (std::size_t i = 0; i < given.size(); ++i) {
      const Levels both = renumbered(unifier_.resolve({given[i], expected[i]}));
      if (unifier_.unify(given[i], expected[i])) continue;
      const Error error(
          case_.clause.span,
          fmt::format("unequal levels: this clause gives level {}, where the rest of `{}` calls for level {}",
                      both[0].to_string(), draft_.function->name, both[1].to_string()),
          "a result's level is a constant, or a parameter's level plus a constant, in every clause and in "
          "the signature");
      throw Misfit(error, {body});
    }
  }

  const Draft& draft_;
  const DraftCase& case_;
  const LevelSignatures& signatures_;
  LevelUnifier unifier_;
  std::unordered_map<Term, Levels> levels_;
  std::vector<Term> variables_;
};

}  // namespace

CaseLevels solve_case(const Draft& draft, const DraftCase& each, const LevelSignatures& signatures) {
  return CaseSolver(draft, each, signatures).solve();
}

}  // namespace tiezip
