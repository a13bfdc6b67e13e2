#include "rewriter/fp_algebra/law_rule.hpp"

#include <fmt/core.h>

#include "rewriter/fp/parser.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::fp {
namespace {

using Claim = Proviso::Claim;
using Stages = std::span<const Term>;

constexpr std::size_t kMostMatches = 16;
constexpr std::size_t kLongestQuote = 200;

std::vector<Term> patterns_of(FunctionTerms& terms, const std::string& text) {
  Program empty;
  std::vector<Term> patterns;
  for (const Expr& side : parse_sides(empty, {"<law>", text})) patterns.push_back(terms.pattern_of(side));
  return patterns;
}

Proviso proviso_of(FunctionTerms& terms, std::string text) {
  const std::string word = text.substr(0, text.find(' '));
  Claim claim = word == "total"      ? Claim::Total
                : word == "sequence" ? Claim::Sequence
                : word == "nonempty" ? Claim::Nonempty
                                     : Claim::Truth;
  for (const auto& [link, linked] : {std::pair{std::string_view("beside"), Claim::TotalBeside},
                                     std::pair{std::string_view("after"), Claim::TotalAfter}}) {
    if (text.find(link) == std::string::npos) continue;
    text.replace(text.find(link), link.size(), "=");
    claim = linked;
  }
  const std::vector<Term> functions = patterns_of(terms, text.substr(word.size()));
  return {claim, functions[0], functions.size() > 1 ? functions[1] : Term()};
}

// Matching in which a variable may take any run of stages.
class Matcher {
 public:
  Matcher(FunctionTerms& terms, const Rule& rule, Budget& budget)
      : terms_(terms), rule_(rule), budget_(budget) {}

  std::vector<Bindings> matches(Stages pattern, Stages stages, const Bindings& bindings) {
    std::vector<Bindings> found;
    // So `(aa g):h` fits `(aa g)`, with `id` for h.
    const bool may_be_id = std::ranges::count_if(pattern, is_free) == 1 && pattern.size() > 1;
    extend(pattern, stages, bindings, may_be_id, found);
    return found;
  }

  static bool is_free(Term pattern) { return pattern.is(Kind::Variable) && pattern.name() != "k"; }

 private:
  void extend(Stages pattern, Stages stages, const Bindings& bindings, bool may_be_id,
              std::vector<Bindings>& found) {
    if (found.size() >= kMostMatches) return;
    if (pattern.empty()) {
      if (stages.empty()) found.push_back(bindings);
    } else if (is_free(pattern[0])) {
      const std::size_t after = pattern.size() - 1;
      const bool is_last_free = std::ranges::none_of(pattern.subspan(1), is_free);
      for (std::size_t taken = may_be_id ? 0 : 1; taken + after <= stages.size(); ++taken) {
        if (found.size() >= kMostMatches) break;
        if (is_last_free && taken + after < stages.size()) continue;
        budget_.spend(taken);
        Bindings more = bindings;
        if (match(rule_, pattern[0], terms_.composed(stages.first(taken)), more))
          extend(pattern.subspan(1), stages.subspan(taken), more, may_be_id, found);
      }
    } else if (!stages.empty()) {
      for (const Bindings& more : stage_matches(pattern[0], stages[0], bindings))
        extend(pattern.subspan(1), stages.subspan(1), more, may_be_id, found);
    }
  }

  std::vector<Bindings> stage_matches(Term pattern, Term stage, Bindings bindings) {
    budget_.spend();
    if (pattern.is(Kind::Variable) || !pattern.has_variables()) {
      const bool fits = pattern.has_variables()
                            ? terms_.is(stage, Form::Constant) && match(rule_, pattern, stage, bindings)
                            : pattern == stage;
      return fits ? std::vector{bindings} : std::vector<Bindings>();
    }
    if (!same_head(pattern, stage)) return {};
    // Of two forms with one head, the result takes the place of that which is applied first.
    if (const Term place = FunctionTerms::place(pattern); place.is(Kind::Variable))
      bindings.terms.insert(bindings.terms.begin(), {place, FunctionTerms::place(stage)});
    std::vector<Bindings> found{bindings};
    for (std::size_t i = 0; i < FunctionTerms::parts(pattern).size(); ++i) {
      for (const Bindings& before : std::exchange(found, {})) {
        for (Bindings& after : matches(terms_.stages(pattern[i]), terms_.stages(stage[i]), before))
          if (found.size() < kMostMatches) found.push_back(std::move(after));
      }
    }
    return found;
  }

  FunctionTerms& terms_;
  const Rule& rule_;
  Budget& budget_;
};

// No term if a function in it is left open.
Term instance_of(FunctionTerms& terms, Term pattern, const Bindings& bindings) {
  bool is_open = false;
  const auto value_of = [&](Term term) -> Term {
    if (!term.has_variables()) return term;
    if (!term.is(Kind::Variable)) return {};
    if (const Term value = bindings.find(term)) return value;
    if (term.type() == Base::Int) return terms.nowhere();
    is_open = true;
    return term;
  };
  const Term result =
      transform(terms.store(), pattern, value_of, [&](Term term) { return terms.regrouped(term); });
  return is_open ? Term() : result;
}

bool holds(FunctionTerms& terms, const Proviso& proviso, const Shape& argument) {
  if (proviso.claim == Claim::TotalAfter)
    return outcome_of(terms, proviso.function, outcome_of(terms, proviso.other, {}).shape).is_total;
  const Outcome outcome = outcome_of(terms, proviso.function, argument, proviso.other);
  switch (proviso.claim) {
    case Claim::Sequence: return outcome.shape.sort == Shape::Sort::Sequence;
    case Claim::Nonempty: return outcome.shape.least > 0;
    case Claim::Truth: return outcome.shape.sort == Shape::Sort::Truth;
    default: return outcome.is_total;
  }
}

std::string in_words(FunctionTerms& terms, const Proviso& proviso) {
  const auto text = [&](Term term) { return "`" + terms.printed(term, kLongestQuote).text + "`"; };
  const std::string function = text(proviso.function);
  const std::string gives = function == "`id`" ? "the argument is" : function + " gives";
  switch (proviso.claim) {
    case Claim::Total: return function + " ends without ⊥";
    case Claim::TotalBeside:
      return fmt::format("{} ends without ⊥ wherever {} does", function, text(proviso.other));
    case Claim::TotalAfter:
      return fmt::format(
          "{} ends without ⊥ on {}", function,
          text(proviso.other) == "`id`" ? "every object" : "what " + text(proviso.other) + " gives");
    case Claim::Sequence: return gives + " a sequence";
    case Claim::Nonempty: return gives + " a sequence that is not empty";
    case Claim::Truth: break;
  }
  return gives + " a truth value";
}

std::string first_unmet(FunctionTerms& terms, const LawRule& rule, const Bindings& bindings, Term rest) {
  for (Proviso proviso : rule.provisos) {
    proviso.function = instance_of(terms, proviso.function, bindings);
    if (proviso.other) proviso.other = instance_of(terms, proviso.other, bindings);
    if (!holds(terms, proviso, rest ? outcome_of(terms, rest, {}).shape : Shape()))
      return in_words(terms, proviso);
  }
  return {};
}

}  // namespace

LawRule rule_of(FunctionTerms& terms, const Law& law, std::size_t n, std::size_t s) {
  constexpr std::string_view kAnd = " and ";
  const std::vector<Term> sides = patterns_of(terms, spelt_out(law.equation, n, s));
  LawRule made{general_rule(std::string(law.name), sides[0], sides[1])};
  const std::string condition = spelt_out(law.condition, n, s);
  for (std::size_t begin = 0; begin < condition.size();) {
    const std::size_t end = std::min(condition.find(kAnd, begin), condition.size());
    made.provisos.push_back(proviso_of(terms, condition.substr(begin, end - begin)));
    begin = end + kAnd.size();
  }
  return made;
}

std::vector<Fit> fits_of(FunctionTerms& terms, const LawRule& rule, Direction direction, Term function,
                         Budget& budget) {
  const bool is_forward = direction == Direction::Forward;
  const std::vector<Term> pattern = terms.stages(is_forward ? rule.rule.left : rule.rule.right);
  // A lone variable would fit everything.
  if (pattern.size() == 1 && pattern[0].is(Kind::Variable)) return {};
  std::vector<Term> window;
  for (; window.size() + 1 < pattern.size(); function = function[1]) {
    if (!terms.is(function, Form::Compose)) return {};
    window.push_back(function[0]);
  }
  std::vector<Fit> fits;
  const auto try_ending = [&](Term last, Term rest) {
    window.resize(pattern.size());
    window.back() = last;
    for (const Bindings& bindings : Matcher(terms, rule.rule, budget).matches(pattern, window, {})) {
      const Term result = instance_of(terms, is_forward ? rule.rule.right : rule.rule.left, bindings);
      if (!result) continue;
      const Term whole = terms.composed(window);
      if (result != whole) fits.push_back({whole, result, rest, first_unmet(terms, rule, bindings, rest)});
    }
  };
  const bool goes_on = terms.is(function, Form::Compose);
  if (!goes_on || Matcher::is_free(pattern.back())) try_ending(function, {});
  if (goes_on) try_ending(function[0], function[1]);
  return fits;
}

}  // namespace tiezip::fp
