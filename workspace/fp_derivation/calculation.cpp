#include "workspace/fp_derivation/calculation.hpp"

#include <fmt/core.h>

#include "rewriter/fp/evaluator.hpp"
#include "rewriter/fp/parser.hpp"
#include "rewriter/fp/print.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::fp {
namespace {

constexpr std::size_t kMostPositions = 300;
constexpr std::size_t kMostTries = 400;
constexpr std::uint64_t kWorkOfSearch = 3000000;
constexpr std::uint64_t kWorkOfTest = 100000;
constexpr std::size_t kMostObstacles = 3;

constexpr const char* kSamples = R"(<
  0, 1, 3, -2, *t*, *f*, a, <>, <5>, <2, 3>, <3, 3>, <7, 0>, <*t*, *f*>, <*f*, *f*>, <4, 1, 6>, <2, 7, 1, 8>,
  <<>>, <1, <>>, <<>, 1>, <1, <2, 3>>, <<1, 2>, 3>, <<1, 2>, <3, 5>>, <<1, 2, 3>, <4, 6, 9>>, <<1, 2>, <3>>,
  <<1, 2>, <3, 5>, <7, 4>>, <<<1, 2>, <3, 4>>, <<5, 6>, <7, 9>>>, <1, a>, <a, 2, 3>
>)";

// A step gives a flat function, so the whole stays flat unless a composition becomes a first stage.
bool keeps_flat(const FunctionTerms& terms, Term whole, const Step& step) {
  const std::span position(step.position);
  return !terms.is(step.to, Form::Compose) || position.empty() || position.back() != 0 ||
         !terms.is(subterm_at(whole, position.first(position.size() - 1)), Form::Compose);
}

void add_normal_form(Algebra& algebra, Lines& lines, Role role, std::size_t most_steps, Budget& budget) {
  FunctionTerms& terms = algebra.terms();
  std::vector<Step> steps;
  Term term = lines.back().term;
  algebra.normal(term, role, most_steps, budget, &steps);
  bool is_flat = false;
  for (const Step& step : steps) {
    budget.spend(step.position.size() + 1);
    is_flat = is_flat && keeps_flat(terms, term, step);
    term = take_step(terms.store(), term, step);
    const Term flat = is_flat ? term : transform(terms.store(), term, {}, [&](Term part) {
      budget.spend();
      return terms.regrouped(part);
    });
    is_flat = flat == term;
    if (flat != lines.back().term) lines.push_back({flat, step});
  }
}

// Expansion can double a term at each condition, so it is left out where it would not fit in the steps.
void add_normal_forms(Algebra& algebra, Lines& lines, std::size_t most_steps, Budget& budget) {
  const std::size_t before = lines.size();
  add_normal_form(algebra, lines, Role::Simplify, most_steps, budget);
  try {
    add_normal_form(algebra, lines, Role::Expand, most_steps - std::min(most_steps, lines.size() - before),
                    budget);
  } catch (const TooManySteps&) {
    return;
  }
}

// From the two normal forms, breadth first, by the steps that normalisation leaves out.
class Search {
 public:
  Search(Algebra& algebra, std::size_t most_steps) : algebra_(algebra), most_steps_(most_steps) {}

  // Whether the two sides have met, in `met`.
  bool add(std::size_t side, Lines lines) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const auto other = seen_[1 - side].find(lines[i].term);
      if (other == seen_[1 - side].end()) continue;
      const Lines& theirs = tries_[other->second.first].second;
      met[side].assign(lines.begin(), lines.begin() + i + 1);
      met[1 - side].assign(theirs.begin(), theirs.begin() + other->second.second + 1);
      return true;
    }
    if (seen_[side].contains(lines.back().term)) return false;
    for (std::size_t i = 0; i < lines.size(); ++i) seen_[side].try_emplace(lines[i].term, tries_.size(), i);
    tries_.emplace_back(side, std::move(lines));
    return false;
  }

  bool widen(Budget& budget) {
    for (std::size_t next = 0; next < tries_.size() && tries_.size() < kMostTries; ++next) {
      const auto [side, start] = tries_[next];
      const Term term = start.back().term;
      for (const Rewrite& rewrite : algebra_.rewrites_within(term, {}, kMostPositions, budget)) {
        if (rewrite.role != Role::Other || start.size() > most_steps_) continue;
        Lines lines = start;
        lines.push_back({take_step(algebra_.terms().store(), term, rewrite.step), rewrite.step});
        try {
          add_normal_forms(algebra_, lines, most_steps_, budget);
        } catch (const TooManySteps&) {
          continue;
        }
        if (add(side, std::move(lines))) return true;
      }
    }
    return false;
  }

  std::array<Lines, 2> met;

 private:
  Algebra& algebra_;
  std::size_t most_steps_;
  std::vector<std::pair<std::size_t, Lines>> tries_;  // with their sides
  std::array<std::unordered_map<Term, std::pair<std::size_t, std::size_t>>, 2>
      seen_;  // in which try and line
};

// What `work` gives within so much of the budget; nothing if that runs out.
template <class Work>
auto within(Budget& budget, std::uint64_t most, Work work) -> std::optional<decltype(work(budget))> {
  Budget part = budget.limited_to(most);
  try {
    return work(part);
  } catch (const Stopped& stopped) {
    if (stopped.reason() != StopReason::Work) throw;
    return std::nullopt;
  }
}

}  // namespace

void calculate(Algebra& algebra, Lines& lines, std::size_t most_steps, Budget& budget) {
  FunctionTerms& terms = algebra.terms();
  if (const Term call = lines.back().term; algebra.is_recursive(call) && terms.body_of(call) != call)
    lines.push_back({terms.body_of(call), {Reason::Definition, terms.head(call).name}});
  add_normal_forms(algebra, lines, most_steps, budget);
}

bool join(Algebra& algebra, Lines& left, Lines& right, std::size_t most_steps, Budget& budget) {
  Search search(algebra, most_steps);
  const std::array sides{&left, &right};
  std::array<Lines, 2> more{Lines{left.back()}, Lines{right.back()}};
  for (Lines& lines : more) add_normal_forms(algebra, lines, most_steps, budget);
  const bool have_met =
      search.add(1, more[1]) || search.add(0, more[0]) ||
      within(budget, kWorkOfSearch, [&](Budget& work) { return search.widen(work); }).value_or(false);
  for (std::size_t side = 0; side < 2; ++side) {
    const Lines& added = have_met ? search.met[side] : more[side];
    sides[side]->insert(sides[side]->end(), added.begin() + 1, added.end());
  }
  return have_met;
}

std::string text_of(const FunctionTerms& terms, const Lines& left, const Lines& right) {
  std::string text = "  " + terms.printed(left[0].term, kLongestLine).text + "\n";
  const auto add = [&](Term term, const std::string& reason) {
    text += fmt::format("= {}  -- {}\n", terms.printed(term, kLongestLine).text, reason);
  };
  for (const Line& line : std::span(left).subspan(1)) add(line.term, justification_of(line.step));
  if (!right.empty() && right.back().term != left.back().term)
    text += fmt::format("? {}  -- not shown\n", terms.printed(right.back().term, kLongestLine).text);
  for (std::size_t i = right.size(); i-- > 1;)
    add(right[i - 1].term, justification_of(reversed({&right[i].step, 1})[0]));
  return text;
}

std::optional<std::string> difference(FunctionTerms& terms, Term left, Term right, Budget& budget) {
  if (!terms.is_closed(left) || !terms.is_closed(right)) return std::nullopt;
  const Object samples = parse_object({"<samples>", kSamples});
  for (const Object& x : samples.items()) {
    const std::optional<std::string> found = within(budget, kWorkOfTest, [&](Budget& work) -> std::string {
      const Object a = evaluate(terms.program(), terms.expr_of(left, work), x, work);
      const Object b = evaluate(terms.program(), terms.expr_of(right, work), x, work);
      if (same(a, b, work)) return {};
      return fmt::format("on {} the left side gives {}, and the right {}", to_source(x), abridged(a),
                         abridged(b));
    });
    if (found && !found->empty()) return found;
  }
  return std::nullopt;
}

std::string obstacle_to(const Rewrite& rewrite) {
  return fmt::format("`{}` does not apply, for it is not shown that {}", rewrite.step.rule,
                     rewrite.fit.unmet);
}

std::vector<std::string> obstacles(Algebra& algebra, Term term, Budget& budget) {
  std::vector<std::string> found;
  for (const Rewrite& rewrite : algebra.rewrites_within(term, {}, kMostPositions, budget)) {
    if (rewrite.fit.unmet.empty() || rewrite.step.direction == Direction::Backward) continue;
    if (found.size() < kMostObstacles && std::ranges::count(found, obstacle_to(rewrite)) == 0)
      found.push_back(obstacle_to(rewrite));
  }
  return found;
}

}  // namespace tiezip::fp
