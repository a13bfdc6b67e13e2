#include "workspace/fp_derivation/session.hpp"

#include <mutex>

#include <fmt/core.h>

#include "rewriter/fp/parser.hpp"
#include "workspace/counted.hpp"
#include "workspace/fp_derivation/calculation.hpp"
#include "workspace/fp_derivation/changes.hpp"

namespace tiezip::fp {
namespace {

using derivation::Offer;
using derivation::Row;
using derivation::Side;

constexpr std::size_t kMostSteps = 500;
constexpr std::size_t kMostPositions = 60;

Budget budget_of(const derivation::Allowance& allowance) {
  return {std::chrono::duration<double>(allowance.seconds), allowance.cancelled};
}

std::size_t index_of(Side side) { return side == Side::Left ? 0 : 1; }

// Those at a selected part and within it. A stage of a composition stands for the stages from there on.
std::vector<Rewrite> rewrites_for(Algebra& algebra, Term term, std::size_t part, Budget& budget) {
  const PrintedTerm text = algebra.terms().printed(term, kLongestLine);
  if (part >= text.parts.size()) return {};
  const Position position = text.position_of(part);
  std::vector<Rewrite> rewrites = algebra.rewrites_within(term, position, kMostPositions, budget);
  const Position around = text.position_of(text.parts[part].parent);
  if (part > 0 && position.back() == 0 && algebra.terms().is(subterm_at(term, around), Form::Compose)) {
    std::erase_if(rewrites, [&](const Rewrite& rewrite) { return rewrite.step.position == position; });
    const std::vector<Rewrite> onwards = algebra.rewrites_at(term, around, budget);
    rewrites.insert(rewrites.begin(), onwards.begin(), onwards.end());
  }
  return rewrites;
}

Offer offer_of(FunctionTerms& terms, const Rewrite& rewrite, Term term, Side side) {
  const Step& step = rewrite.step;
  const bool is_forward = step.direction == Direction::Forward;
  Offer offer{.title = justification_of(step),
              .reasons = justification_of(step),
              .result = terms.printed(rewrite.fit.result, kLongestLine).text,
              .rule = rewrite.law ? rewrite.law->statement() : "",
              .side = side,
              .line = marked(terms, term, take_step(terms.store(), term, step), kLongestLine),
              .inner = rewrite.fit.window == term ? "" : terms.printed(rewrite.fit.window, kLongestLine).text,
              .only_wraps = rewrite.law && !is_forward};
  if (step.reason == Reason::Definition) {
    offer.form = is_forward ? Offer::Form::Unfold : Offer::Form::Fold;
    offer.title = (is_forward ? "unfold " : "fold ") + step.rule;
    if (is_forward) offer.inner.clear();
  }
  if (!rewrite.fit.unmet.empty()) {
    offer.has_premises = offer.only_wraps = true;
    offer.result = "not shown: " + rewrite.fit.unmet;
  }
  return offer;
}

}  // namespace

struct Session::Desk {
  Desk(std::shared_ptr<const Program> read, std::string text)
      : program(std::move(read)), subject(std::move(text)), working(*program), algebra(working) {
    const std::vector<Expr> sides = parse_sides(working, {"<expression>", subject});
    for (std::size_t i = 0; i < sides.size(); ++i) starts.at(i) = algebra.terms().term_of(sides[i]);
  }

  std::shared_ptr<const Program> program;
  std::string subject;
  Program working;  // it keeps the subject's text too
  Algebra algebra;
  std::array<Term, 2> starts;  // a function has no second
  std::optional<std::string> witness;
  std::mutex mutex;
};

struct Session::Taken {
  Side side;
  Line line;
};

struct Session::Version {
  std::vector<Taken> steps;
  Move move;  // that led to it
  std::array<Term, 2> ends;
  derivation::ShownCase shown;
};

Session Session::open(std::shared_ptr<const Program> program, std::string subject,
                      const Allowance& allowance) {
  Session session;
  session.desk_ = std::make_shared<Desk>(std::move(program), std::move(subject));
  Desk& desk = *session.desk_;
  Budget budget = budget_of(allowance);
  if (desk.starts[1]) desk.witness = difference(desk.algebra.terms(), desk.starts[0], desk.starts[1], budget);
  return session.followed_by({}, {});
}

const std::shared_ptr<const Program>& Session::program() const { return desk_->program; }
const std::string& Session::subject() const { return desk_->subject; }
const derivation::ShownCase& Session::shown() const { return version().shown; }
bool Session::is_refuted() const { return desk_->witness.has_value(); }

std::string Session::summary() const {
  const std::size_t count = version().steps.size();
  const std::string steps = counted(count, "step");
  if (desk_->witness) return "False: " + *desk_->witness;
  if (!desk_->starts[1]) return steps + " so far";
  return is_derived() ? "Derived in " + steps : "Not derived yet, after " + steps;
}

std::string Session::text() const {
  const std::lock_guard lock(desk_->mutex);
  std::array<Lines, 2> sides{Lines{{desk_->starts[0]}}};
  if (desk_->starts[1]) sides[1].push_back({desk_->starts[1]});
  for (const auto& [side, line] : version().steps) sides.at(index_of(side)).push_back(line);
  return text_of(desk_->algebra.terms(), sides[0], sides[1]);
}

Session Session::followed_by(std::vector<Taken> steps, Move move) const {
  const FunctionTerms& terms = desk_->algebra.terms();
  Version next{std::move(steps), std::move(move), desk_->starts};
  std::vector<Row>& rows = next.shown.rows;
  const auto add_row = [&](Row::Form form, Side side) -> Row& {
    const PrintedTerm right = next.ends[1] ? terms.printed(next.ends[1], kLongestLine) : PrintedTerm();
    rows.push_back(
        {.form = form, .goal = {{}, terms.printed(next.ends[0], kLongestLine), right}, .side = side});
    return rows.back();
  };
  const auto start = [&](Side side) {
    Row& row = add_row(Row::Form::Start, side);
    row.shown.text = row.goal.side(side).text;
  };
  for (const auto& [side, line] : next.steps) {
    if (rows.empty() || rows.back().side != side) start(side);
    Row& row = add_row(Row::Form::Line, side);
    row.shown = marked(terms, std::exchange(next.ends[index_of(side)], line.term), line.term, kLongestLine);
    row.reasons = justification_of(line.step);
  }
  if (next.ends[0] != next.ends[1]) {
    add_row(Row::Form::Open, rows.empty() ? Side::Left : rows.back().side);
  } else if (rows.empty()) {
    start(Side::Left);
  }
  Session session = *this;
  session.versions_.resize(versions_.empty() ? 0 : now_ + 1);
  session.now_ = session.versions_.size();
  session.versions_.push_back(std::make_shared<const Version>(std::move(next)));
  return session;
}

std::vector<Offer> Session::offers(Side side, std::size_t part, const Allowance& allowance) const {
  const std::lock_guard lock(desk_->mutex);
  Budget budget = budget_of(allowance);
  const Term term = version().ends[index_of(side)];
  // Forwards, then backwards, and last what is not shown to apply.
  std::array<std::vector<Offer>, 3> ranks;
  for (const Rewrite& rewrite :
       term ? rewrites_for(desk_->algebra, term, part, budget) : std::vector<Rewrite>()) {
    budget.check();
    Offer offer = offer_of(desk_->algebra.terms(), rewrite, term, side);
    if (offer.has_premises && rewrite.step.direction == Direction::Backward) continue;
    ranks.at(offer.has_premises ? 2 : offer.only_wraps ? 1 : 0).push_back(std::move(offer));
  }
  for (const std::size_t rank : {1, 2}) std::ranges::move(ranks.at(rank), std::back_inserter(ranks[0]));
  return std::move(ranks[0]);
}

Session Session::apply(std::size_t part, const Offer& offer, const Allowance& allowance) const {
  const std::lock_guard lock(desk_->mutex);
  Budget budget = budget_of(allowance);
  FunctionTerms& terms = desk_->algebra.terms();
  const Term term = version().ends[index_of(offer.side)];
  for (const Rewrite& rewrite :
       term ? rewrites_for(desk_->algebra, term, part, budget) : std::vector<Rewrite>()) {
    if (justification_of(rewrite.step) != offer.reasons) continue;
    const Offer same = offer_of(terms, rewrite, term, offer.side);
    if (same.line.text != offer.line.text || same.result != offer.result || same.inner != offer.inner)
      continue;
    if (same.has_premises) throw Error(obstacle_to(rewrite));
    std::vector<Taken> steps = version().steps;
    steps.push_back({offer.side, {take_step(terms.store(), term, rewrite.step), rewrite.step}});
    return followed_by(std::move(steps), [part, offer](const Session& session, const Allowance& again) {
      return session.apply(part, offer, again);
    });
  }
  throw Error(fmt::format("`{}` does not apply there", offer.title));
}

Session Session::finish(const Allowance& allowance) const {
  const std::lock_guard lock(desk_->mutex);
  Budget budget = budget_of(allowance);
  std::array<Lines, 2> sides{Lines{{version().ends[0]}}, Lines{{version().ends[1]}}};
  if (version().ends[1]) {
    join(desk_->algebra, sides[0], sides[1], kMostSteps, budget);
  } else {
    calculate(desk_->algebra, sides[0], kMostSteps, budget);
  }
  std::vector<Taken> steps = version().steps;
  for (const Side side : {Side::Left, Side::Right}) {
    for (const Line& line : std::span(sides.at(index_of(side))).subspan(1)) steps.push_back({side, line});
  }
  if (steps.size() == version().steps.size()) throw Error("no law takes this any further by itself");
  return followed_by(std::move(steps), &Session::finish);
}

Session Session::go_on_from(std::size_t row, const Allowance& /*allowance*/) const {
  const std::lock_guard lock(desk_->mutex);
  const auto kept = std::span(shown().rows).first(std::min(row, shown().rows.size()));
  const auto first = version().steps.begin();
  return followed_by(
      {first, first + std::ranges::count(kept, Row::Form::Line, &Row::form)},
      [row](const Session& session, const Allowance& again) { return session.go_on_from(row, again); });
}

Session Session::undo() const {
  Session session = *this;
  if (can_undo()) --session.now_;
  return session;
}

Session Session::redo() const {
  Session session = *this;
  if (can_redo()) ++session.now_;
  return session;
}

Session Session::moved_to(std::shared_ptr<const Program> program, const Allowance& allowance) const {
  Session session = open(std::move(program), subject(), allowance);
  for (std::size_t i = 1; i <= now_; ++i) {
    try {
      session = versions_[i]->move(session, allowance);
    } catch (const Error&) {
      break;
    }
  }
  return session;
}

}  // namespace tiezip::fp
