#include "workspace/derivation/offers.hpp"

#include "prover/blocks/alias.hpp"
#include "prover/blocks/block_text.hpp"
#include "prover/blocks/tidy.hpp"
#include "prover/kernel/algebra.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/rules/normaliser.hpp"
#include "rewriter/terms/print.hpp"
#include "rewriter/terms/traversal.hpp"
#include "workspace/derivation/shown.hpp"

namespace tiezip::derivation {
namespace {

// The list must come at once, so a normal form that takes more work is not offered.
constexpr std::uint64_t kWorkOfNormalForm = 20000;
constexpr std::size_t kMostInnerPlaces = 40;
constexpr std::size_t kMostInnerOffers = 12;
constexpr std::size_t kLongestResult = 300;
constexpr std::size_t kLongestLine = 100000;

class OfferList {
 public:
  OfferList(const OpenGoal& open, Side side, std::span<const Row> rows)
      : open_(open),
        store_(open.desk().store()),
        side_(side),
        whole_(tidy(store_, side == Side::Left ? open.goal().left : open.goal().right)),
        written_(as_written(store_, whole_, open.goal())),
        text_(to_source(written_)) {
    for (const Row& row : rows) earlier_.insert(row.goal.side(side).text);
    for (const std::string& name : open.citable()) {
      for (Warrant& warrant : open.task().warrants(name)) {
        const Rule& rule = warrant.rule;
        Rule equation{name, rule.variables,          rule.levels,
                      {},   tidy(store_, rule.left), tidy(store_, rule.right)};
        facts_.push_back({std::move(warrant.rule), std::move(equation)});
      }
    }
  }

  // From the selection down, level by level.
  std::vector<Offer> run(const Position& selection) {
    std::vector<Position> places{selection};
    for (std::size_t next = 0; next < places.size() && next <= kMostInnerPlaces; ++next) {
      position_ = places[next];
      from_ = subterm_at(whole_, position_);
      is_inner_ = next > 0;
      if (!from_ || is_blank(from_)) continue;
      add_definitions_and_axioms();
      for (const Fact& fact : facts_) add_fact(fact);
      if (!is_inner_) add_normal_forms();
      for (std::size_t i = 0; i < from_.operands().size(); ++i) places.emplace_back(position_).push_back(i);
    }
    std::vector<Offer> offers;
    for (auto& [rank, offer] : ranked_) offers.push_back(std::move(offer));
    return offers;
  }

 private:
  struct Fact {
    Rule rule;
    Rule equation;  // tidy, and without the premises, which are shown when the step is taken
  };

  std::string brief(Term term) const {
    return to_source(as_written(store_, term, open_.goal()), {.limit = kLongestResult});
  }

  void add(Offer offer, Term to) {
    if (!to || to.type() != from_.type()) return;
    offer.only_wraps = std::ranges::count(subterms(to), from_) > 0;
    if (is_inner_ && (offer.only_wraps || ++inner_offers_ > kMostInnerOffers)) return;
    const Term line = as_written(store_, replace_at(store_, whole_, position_, to), open_.goal());
    if (!seen_.emplace(offer.reasons.substr(0, offer.reasons.find(',')), line).second ||
        to_source(line, {.limit = kLongestLine}).size() > kLongestLine)
      return;
    offer.line = marked(written_, line);
    if (offer.line.text == text_) return;
    offer.side = side_;
    offer.result = brief(to);
    if (is_inner_) offer.inner = brief(from_);
    const std::tuple rank(offer.only_wraps, earlier_.contains(offer.line.text), is_inner_, offer.form);
    ranked_.emplace(rank, std::move(offer));
  }

  void add_definitions_and_axioms() {
    // A function of the other side or of a fact may be folded in too.
    std::vector<Term> around{whole_, open_.goal().left, open_.goal().right};
    for (const Rule& fact : open_.goal().facts) around.push_back(fact.left);
    Position within{0};
    within.insert(within.end(), position_.begin(), position_.end());
    for (Step& step : open_.desk().kernel().book().steps_at(store_.tuple(around), within)) {
      step.rule = shown_rule(step);
      const bool is_forward = step.direction == Direction::Forward;
      if (step.reason != Reason::Definition) {
        add({.title = justification_of(step), .reasons = justification_of(step)}, step.to);
      } else {
        add({is_forward ? Offer::Form::Unfold : Offer::Form::Fold,
             (is_forward ? "unfold " : "fold ") + step.rule, justification_of(step)},
            step.to);
      }
    }
  }

  void add_fact(const Fact& fact) {
    for (const Direction direction : {Direction::Forward, Direction::Backward}) {
      const Term to = rewrite(store_, fact.equation, direction, from_);
      if (!to) continue;
      const std::string reasons = justification_of({Reason::Fact, fact.equation.name, direction});
      add({.form = Offer::Form::Fact,
           .title = reasons + (fact.rule.premises.empty() ? "" : ", if its premises hold"),
           .reasons = reasons,
           .rule = fact_text(store_, fact.rule, open_.goal().variables),
           .has_premises = !fact.rule.premises.empty()},
          to);
    }
  }

  void add_normal_forms() {
    add_if_quick("simplify", "simplification", [&](Budget& budget) {
      return Normaliser(open_.desk().kernel().book(), budget).normal(from_);
    });
    add_if_quick("normalise", "algebra",
                 [&](Budget& budget) { return Algebra(store_, open_.goal().facts, budget).normal(from_); });
    add_if_quick("commute", "algebra", [&](Budget& budget) {
      const bool commutes = from_.operands().size() == 2 &&
                            Algebra(store_, open_.goal().facts, budget).laws_of(from_).is_commutative;
      return commutes ? store_.rebuild(from_, std::array{from_[1], from_[0]}) : Term();
    });
  }

  void add_if_quick(const char* title, const char* reasons, const std::function<Term(Budget&)>& result) {
    Budget budget = open_.desk().budget().limited_to(kWorkOfNormalForm);
    try {
      add({.title = title, .reasons = reasons}, result(budget));
    } catch (const Stopped& stopped) {
      if (stopped.reason() != StopReason::Work) throw;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a term past a limit is not offered
    }
  }

  const OpenGoal& open_;
  TermStore& store_;
  Side side_;
  Term whole_;
  Term written_;
  std::string text_;
  std::set<std::string> earlier_;  // the lines to which a step would only lead back
  std::vector<Fact> facts_;
  Position position_;
  Term from_;  // at that position
  bool is_inner_ = false;
  std::size_t inner_offers_ = 0;
  std::set<std::pair<std::string, Term>> seen_;
  std::multimap<std::tuple<bool, bool, bool, Offer::Form>, Offer> ranked_;
};

}  // namespace

std::vector<Offer> offers_at(const OpenGoal& open, Side side, const Position& position,
                             std::span<const Row> rows) {
  return OfferList(open, side, rows).run(position);
}

}  // namespace tiezip::derivation
