#include "workspace/derivation/session.hpp"

#include <sstream>

#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "workspace/derivation/justify.hpp"
#include "workspace/derivation/moves.hpp"
#include "workspace/derivation/offers.hpp"
#include "workspace/derivation/spec_text.hpp"
#include "workspace/derivation/version.hpp"

namespace tiezip::derivation {
namespace {

using Entry = Transcript::Entry;

// A draft has this line, the subject's form and text on a line each, and then the block.
constexpr std::string_view kDraftHeading = "tiezip derivation 1";
constexpr std::array<std::string_view, 4> kFormNames = {"theorem", "decomposition", "cross_homogeneous",
                                                        "expression"};

std::unique_lock<std::mutex> take(Desk& desk, const Allowance& allowance) {
  return desk.take({.seconds = allowance.seconds, .cancelled = allowance.cancelled});
}

std::string first_block(Desk& desk) {
  const std::size_t goals = desk.statement().goals.size();
  std::string moves = goals == 1 ? "unfinished" : "";
  for (std::size_t i = 1; goals > 1 && i <= goals; ++i) moves += fmt::format("case {}\n  unfinished\n", i);
  return new_block(desk.spec(), moves);
}

// A case at its open goal, with the desk taken.
class Turn {
 public:
  Turn(const Version& version, std::size_t index, const Allowance& allowance)
      : lock_(take(*version.desk, allowance)),
        version_(version),
        entries_(version.transcript.cases.at(index).entries),
        shown_(version.state.cases[index]),
        open_(*version.desk, version.transcript.cases[index]) {}

  const OpenGoal& open() const { return open_; }
  const PrintedTerm& side(Side which) const {
    const PrintedTerm& term = shown_.rows.back().goal.side(which);
    if (term.parts.empty()) throw Error("an expression has only one side");
    return term;
  }

  std::shared_ptr<const Version> with_moves(const std::string& moves) const {
    return edited(version_, entries_.back(), moves);
  }

  // `step` is `term by reasons`.
  std::shared_ptr<const Version> with_step(Side which, const std::string& step) const {
    return with_moves((shown_.continues_on(which) ? "" : "  " + side(which).text + "\n") + "= " + step +
                      "\nunfinished");
  }

 private:
  std::unique_lock<std::mutex> lock_;
  const Version& version_;
  const std::vector<Entry>& entries_;
  const ShownCase& shown_;
  OpenGoal open_;
};

}  // namespace

Session Session::open(std::shared_ptr<const Spec> spec, const Subject& subject, const Allowance& allowance) {
  const auto desk = std::make_shared<Desk>(std::move(spec), subject);
  const auto lock = take(*desk, allowance);
  Session session;
  session.stored_ = block_under(desk->claim());
  session.effortless_ = {session.stored_.empty() ? first_block(*desk) : session.stored_};
  session.version_ = version_of(desk, session.effortless_[0]);
  return session;
}

Session Session::recover(std::shared_ptr<const Spec> spec, const std::string& draft,
                         const Allowance& allowance) {
  std::istringstream lines(draft);
  std::array<std::string, 3> head;
  for (std::string& line : head) std::getline(lines, line);
  const auto* const form = std::ranges::find(kFormNames, head[1]);
  if (!lines.good() || head[0] != kDraftHeading || form == kFormNames.end())
    throw Error("this is no derivation that this version of tiezip has kept");
  const Session opened =
      open(std::move(spec), {static_cast<Subject::Form>(form - kFormNames.begin()), head[2]}, allowance);
  const auto lock = take(*opened.version_->desk, allowance);
  return opened.followed_by(version_of(opened.version_->desk, draft.substr(lines.tellg())));
}

std::string Session::draft() const {
  return fmt::format("{}\n{}\n{}\n{}", kDraftHeading, kFormNames[static_cast<std::size_t>(subject().form)],
                     subject().text, block());
}

const Spec& Session::spec() const { return version_->desk->spec(); }
const Subject& Session::subject() const { return version_->desk->subject(); }
const State& Session::state() const { return version_->state; }
const std::string& Session::block() const { return version_->block; }
bool Session::is_modified() const { return std::ranges::count(effortless_, block()) == 0; }

Session Session::followed_by(std::shared_ptr<const Version> version) const {
  Session next = *this;
  next.version_ = std::move(version);
  next.hides_an_edit_ = false;
  if (next.block() != block()) {
    next.past_.push_back(block());
    next.future_.clear();
  }
  return next;
}

std::vector<Offer> Session::offers(std::size_t open, Side side, std::size_t part,
                                   const Allowance& allowance) const {
  const Turn turn(*version_, open, allowance);
  if (part >= turn.side(side).parts.size()) throw Error("the goal has no such part");
  return offers_at(turn.open(), side, turn.side(side).position_of(part), state().cases[open].rows);
}

Session Session::apply(std::size_t open, const Offer& offer, const Allowance& allowance) const {
  const Turn turn(*version_, open, allowance);
  try {
    return followed_by(turn.with_step(offer.side, offer.line.text + "  by " + offer.reasons));
  } catch (const Error&) {
    if (!offer.has_premises) throw;
    throw Error("the prover does not show the premises of this step", "the move `use` opens them as cases");
  }
}

Session Session::write_line(std::size_t open, Side side, const std::string& typed,
                            const Allowance& allowance) const {
  const Turn turn(*version_, open, allowance);
  std::shared_ptr<const Version> next;
  std::vector<Error> refusals;
  justify(turn.open(), side, typed, [&](const std::string& step) {
    try {
      next = turn.with_step(side, step);
    } catch (const Error& refusal) {
      refusals.push_back(refusal);
    }
    return next != nullptr;
  });
  if (next) return followed_by(next);
  if (refusals.size() == 1) throw Error(refusals[0]);
  throw Error("no rule, fact or automatic proof leads to this line", "check it, or write a line in between");
}

Session Session::make_move(std::size_t open, const std::string& move, const Allowance& allowance) const {
  const Turn turn(*version_, open, allowance);
  return followed_by(turn.with_moves(completed(turn.open(), one_line(move))));
}

Session Session::finish(std::size_t open, const Allowance& allowance) const {
  const Turn turn(*version_, open, allowance);
  const std::string moves = finishing_moves(turn.open());
  Session next;
  try {
    next = followed_by(turn.with_moves(moves));
  } catch (const Error&) {
    // A few proofs rest on a term that cannot be written.
    if (version_->desk->is_expression()) throw;
    next = followed_by(turn.with_moves("auto"));
  }
  if (!is_modified() && stored_.empty()) next.effortless_.push_back(next.block());
  return next;
}

Session Session::go_on_from(Spot spot, const Allowance& allowance) const {
  const auto lock = take(*version_->desk, allowance);
  return followed_by(
      edited(*version_, version_->transcript.cases.at(spot.case_index).entries.at(spot.row), "unfinished"));
}

Session Session::travelled(bool is_back, const Allowance& allowance) const {
  Session next = *this;
  std::vector<std::string>& ahead = is_back ? next.past_ : next.future_;
  if (ahead.empty()) return next;
  const auto lock = take(*version_->desk, allowance);
  next.version_ = version_of(version_->desk, ahead.back());
  next.hides_an_edit_ = false;
  ahead.pop_back();
  (is_back ? next.future_ : next.past_).push_back(block());
  return next;
}

Session Session::undo(const Allowance& allowance) const { return travelled(true, allowance); }
Session Session::redo(const Allowance& allowance) const { return travelled(false, allowance); }

std::string Session::saved_into(const std::string& text) const {
  const auto parsed = parse_spec(spec().source->name(), text);
  if (const ast::Claim* const theorem = version_->theorem_within(*parsed)) {
    if (const std::string there = block_under(*theorem); there != stored_ && there != version_->saved_block)
      throw Error(fmt::format("the proof of `{}` has been edited in the text too", theorem->name),
                  "look at the derivation, and save again");
  }
  const std::string byte_order_mark = text.substr(0, text.size() - parsed->source->text().size());
  return byte_order_mark + version_->saved_into(*parsed);
}

Session Session::as_saved() const {
  Session next = *this;
  next.effortless_ = {block()};
  next.hides_an_edit_ = false;
  if (!version_->new_theorem) next.stored_ = block();
  return next;
}

Session Session::moved_to(std::shared_ptr<const Spec> spec, const Allowance& allowance) const {
  // Once it is saved, a new theorem is one like any other.
  const ast::Claim* const now_stated = version_->new_theorem ? version_->theorem_within(*spec) : nullptr;
  const auto desk =
      std::make_shared<Desk>(std::move(spec), now_stated ? Subject{.text = now_stated->name} : subject());
  const auto lock = take(*desk, allowance);
  Session next = *this;
  next.stored_ = block_under(desk->claim());
  std::string kept = now_stated ? version_->saved_block : block();
  if (next.stored_ != stored_) {
    std::string theirs = next.stored_.empty() ? first_block(*desk) : next.stored_;
    next.effortless_ = {theirs};
    next.hides_an_edit_ = theirs != kept && is_modified();
    if (theirs != kept) {
      if (!is_modified()) std::swap(kept, theirs);
      next.past_.push_back(std::move(theirs));
    }
  }
  next.version_ = version_of(desk, std::move(kept));
  return next;
}

}  // namespace tiezip::derivation
