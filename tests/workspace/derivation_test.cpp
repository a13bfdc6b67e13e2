#include <random>

#include "prover/claims/theorem_prover.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/print.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "workspace/derivation/session.hpp"
#include "workspace/specs.hpp"

namespace tiezip::derivation {
namespace {

const std::string kRev = "rev [x] = [x]\nrev (p | q) = rev q | rev p\n";
const std::string kRevRev = kRev + "theorem t p : rev (rev p) = p\n";

Session open_in(const std::string& text, const std::string& name = "t") {
  const auto spec = test::spec_from(text);
  return Session::open(spec, subject_named(*spec, name));
}

std::string saved(const Session& session) { return session.saved_into(session.spec().source->text()); }
std::size_t open_case(const Session& session) { return session.state().next_to_do(0).case_index; }
const ShownGoal& goal_of(const Session& session) {
  return session.state().cases[open_case(session)].rows.back().goal;
}

// Whether the last theorem has a block that proves it.
bool block_proves(const std::string& text) {
  const auto spec = test::spec_from(text);
  TheoremProver prover(*spec);
  Budget budget;
  return spec->file.claims.back().proof && prover.attempt(spec->file.claims.back(), budget).theorem;
}

std::vector<Offer> offers_at(const Session& session, const std::string& subterm, Side side = Side::Left) {
  const PrintedTerm& term = goal_of(session).side(side);
  const std::size_t begin = term.text.find(subterm);
  CAPTURE(term.text, subterm);
  REQUIRE(begin != std::string::npos);
  return session.offers(open_case(session), side, term.part_around({begin, begin + subterm.size()}));
}

Session rewritten(const Session& session, const std::string& subterm, const std::string& title,
                  Side side = Side::Left) {
  const std::vector<Offer> offers = offers_at(session, subterm, side);
  const auto offer = std::ranges::find(offers, title, &Offer::title);
  CAPTURE(subterm, title);
  REQUIRE(offer != offers.end());
  return session.apply(open_case(session), *offer);
}

Session finished(Session session) {
  while (session.state().cases[open_case(session)].is_open()) session = session.finish(open_case(session));
  return session;
}

std::string described(const State& state) {
  std::string text = state.summary;
  for (const ShownCase& each : state.cases) {
    text += "\n" + each.title;
    for (const Row& row : each.rows) {
      text += "\n  " + row.shown.text + " by " + row.reasons + " at " + row.goal.left.text + " = " +
              row.goal.right.text + row.fault;
      for (const auto& [name, fact] : row.goal.givens->facts) text += "; " + name + ": " + fact;
    }
  }
  return text;
}

TEST_CASE("each printed part is the text of the subterm at its position", "[derivation]") {
  const auto spec = test::spec_from(kRev + "twice f k p = f (f (p + k))\n");
  TermStore store;
  Specialiser specialiser(*spec, store, Purpose::Proving);
  const Term term =
      specialiser.open_expression("(twice rev (a * a) (p >< -p), if a < 1 then [a, 2] else inv [3, a])");
  const PrintedTerm shown = printed(term);
  CHECK(shown.text == to_source(term));
  CHECK(shown.parts.size() == 24);
  for (std::size_t i = 0; i < shown.parts.size(); ++i) {
    const auto [begin, end] = shown.parts[i].range;
    const std::string text = shown.text.substr(begin, end - begin);
    const std::string own = to_source(subterm_at(term, shown.position_of(i)));
    CAPTURE(text, own);
    CHECK((text == own || text == "(" + own + ")" || "[" + text + "]" == own));
  }
}

TEST_CASE("a derivation by hand is a block that proves the theorem", "[derivation]") {
  Session session = open_in(kRevRev).make_move(0, "induct p by tie");
  CHECK(session.state().summary == "Not proved yet: 2 open goals");
  session = rewritten(session, "rev [x]", "unfold rev");
  session = rewritten(session, "rev [x]", "unfold rev");
  CHECK(goal_of(session).givens->facts.at(0).name == "IH");
  session = session.write_line(open_case(session), Side::Left, "= rev (rev p0) | rev (rev p1)");
  session = rewritten(session, "p1", "IH, backwards", Side::Right);
  CHECK_FALSE(block_proves(saved(session)));
  const Session unfinished = session;
  session = rewritten(session, "rev (rev p0)", "IH");
  CHECK(session.state().is_proved);
  CHECK(saved(session) == kRevRev + R"(proof
  induct p by tie
  base p = [x]
      rev (rev [x])
    = rev [x]  by definition of rev
    = [x]  by definition of rev
  step p = p0 | p1
      rev (rev (p0 | p1))
    = rev (rev p0) | rev (rev p1)  by rev
      p0 | p1
    = p0 | rev (rev p1)  by IH, backwards
      rev (rev p0) | rev (rev p1)
    = p0 | rev (rev p1)  by IH
)");
  CHECK(block_proves(saved(session)));
  CHECK(session.state().cases[2].rows.back().shown.changed == std::vector<TextRange>{{0, 2}});
  CHECK(described(session.undo().state()) == described(unfinished.state()));
  CHECK(session.undo().redo().state().is_proved);
}

TEST_CASE("a move that does not hold is refused", "[derivation]") {
  const Session session = open_in(kRevRev);
  for (const char* line : {"rev p", "p by rev", "p | p", "rev (rev p)", "nothing", "(", ""})
    CHECK_THROWS_AS(session.write_line(0, Side::Left, line), Error);
  for (const char* move :
       {"induct q", "split p = u | v", "use IH", "congruence", "base", "nonsense", "", "solver"})
    CHECK_THROWS_AS(session.make_move(0, move), Error);
  CHECK_THROWS_AS(session.make_move(0, "induct p").finish(0), Error);
  CHECK_THROWS_AS(open_in(kRev + "theorem t p : rev p = p").finish(0), Error);
  const std::atomic<bool> cancelled = true;
  CHECK_THROWS_AS(session.finish(0, {.cancelled = &cancelled}), Stopped);
}

TEST_CASE("any move of a block can be typed, and its cases open", "[derivation]") {
  const auto open_goals = [](const Session& session) {
    return std::ranges::count_if(session.state().cases, &ShownCase::is_open);
  };
  const Session choice = open_in("theorem t (x y : int) : (if x < y then y else x) = ge x y");
  CHECK(choice.state().cases[0].suggestions.at(0).move == "cases x < y");
  for (const Session& session :
       {choice.make_move(0, "cases x < y"), open_in(kRevRev).make_move(0, "cases p"),
        open_in(kRevRev).make_move(0, "have h r : rev (rev r) = r"),
        open_in(kRevRev).make_move(0, "lemma h r : rev (rev r) = r"),
        open_in(kRev + "theorem t p q : rev (rev p) | q + 0 = p | q").make_move(0, "congruence"),
        open_in("theorem t : identity (+) 0")}) {
    CAPTURE(session.block());
    CHECK(open_goals(session) == 2);
    CHECK(block_proves(saved(finished(session))));
  }
}

TEST_CASE("a lemma is offered only if it is proved, and its premises are shown", "[derivation]") {
  const Session session = open_in(kRev +
                                  "theorem good p : rev (rev p) = p\ntheorem bad p : rev (rev p) = rev p\n"
                                  "theorem t p : inv (rev (rev p)) = inv p\n");
  CHECK(std::ranges::none_of(offers_at(session, "rev (rev p)"),
                             [](const Offer& offer) { return offer.matches("BAD"); }));
  CHECK(rewritten(session, "rev (rev p)", "good").state().is_proved);
  CHECK(offers_at(session, "inv (rev (rev p))").at(0).inner == "rev (rev p)");
  const std::string lemma = "theorem big (x : int) : 0 <= x => ge x 0 = x\n";
  CHECK(rewritten(open_in(lemma + "theorem t (y : int) : 1 < y => ge y 0 = y"), "ge y 0",
                  "big, if its premises hold")
            .state()
            .is_proved);
  CHECK_THROWS_AS(
      rewritten(open_in(lemma + "theorem t (y : int) : ge y 0 = y"), "ge y 0", "big, if its premises hold"),
      Error);
}

TEST_CASE("hypotheses that cannot hold prove nothing", "[derivation]") {
  const Session session = open_in("theorem t (x : int) : x < x => x = 1").make_move(0, "solver H1");
  CHECK_FALSE(session.state().is_proved);
  CHECK(session.state().summary == "Not proved: the hypotheses can never hold");
}

TEST_CASE("saving leaves every other byte as it was", "[derivation]") {
  const std::string before =
      "\xEF\xBB\xBF  rev [x] = [x]\r\n  rev (p | q) = rev q | rev p\r\n  theorem t p : rev (rev p) = p -- "
      "\xC2\xA0!";
  const std::string after = "\r\n\r\n\t-- the end";
  const std::string text = open_in(before + after).make_move(0, "induct p by zip").saved_into(before + after);
  CHECK(text == before +
                    "\r\n  proof\r\n    induct p by zip\r\n    base p = [x]\r\n      unfinished\r\n"
                    "    step p = p0 >< p1\r\n      unfinished" +
                    after);
  CHECK(open_in(text).saved_into(text) == text);
  const std::string done = open_in(text).go_on_from({0, 0}).finish(0).saved_into(text);
  CHECK(done.starts_with(before));
  CHECK(done.ends_with(after));
  CHECK(block_proves(done));
}

TEST_CASE("a written block goes on from any row, and keeps its comments", "[derivation]") {
  for (const char* block :
       {"proof -- why\n", "proof auto -- why\n", "proof\n\t-- why\n\tinduct p by tie\n",
        "  proof\n    -- why\n    induct p\n    step p = u | v\n      rev (rev (u | v)) = rev (rev v | rev "
        "u) by rev\n",
        "proof\n -- why\n induct p\n  base p = u | v\n  step p = u | v\n     rev (rev (u | v))\n   = u | v "
        "by L3\n   = v by IH\n",
        "proof\n  -- why\n  have h r : rev (rev r) = r\n  use h with r = p\n  unfinished\n  auto\n"}) {
    const Session session = open_in(kRevRev + block);
    CHECK(session.state().is_proved == block_proves(kRevRev + block));
    for (std::size_t index = 0; index < session.state().cases.size(); ++index) {
      for (std::size_t row = 0; row < session.state().cases[index].rows.size(); ++row) {
        CAPTURE(block, index, row);
        Session cut = finished(session.go_on_from({index, row}));
        while (cut.state().cases[0].progress == ShownCase::Progress::Broken)
          cut = finished(cut.go_on_from(cut.state().next_to_do(0)));
        CAPTURE(cut.block());
        CHECK(cut.block() != session.block());
        CHECK(cut.state().is_proved);
        CHECK(cut.block().find("-- why") != std::string::npos);
      }
    }
  }
}

TEST_CASE("an expression saves as a new theorem", "[derivation]") {
  const std::string text = kRev + "theorem derived p : p = p";
  const Session session = rewritten(open_in(text, "rev (f p | q)"), "rev (f p | q)", "unfold rev");
  CHECK(session.state().is_proved);
  CHECK(saved(session) == text +
                              "\n\ntheorem derived2 f p q : rev (f p | q) = rev q | rev (f p)\n"
                              "proof\n    rev (f p | q)\n  = rev q | rev (f p)  by definition of rev\n");
  const Session stated = session.moved_to(test::spec_from(saved(session)));
  CHECK(stated.subject() == Subject{.text = "derived2"});
  CHECK((stated.is_saved() && stated.state().is_proved));
  CHECK(open_in(kRev, "rev ([1] >< [2])").finish(0).state().statement ==
        "theorem derived : rev ([1] >< [2]) = [2, 1]");
  CHECK(block_proves(saved(open_in(kRev, "rev . inv"))));
}

TEST_CASE("a new theorem is saved though a comment has its words", "[derivation]") {
  const std::string expression = "rev (a | b)";
  const std::string text = kRev + "-- " + open_in(kRev, expression).finish(0).state().statement + "\n";
  const Session session = open_in(text, expression).finish(0);
  CHECK(block_proves(saved(session)));
  CHECK(session.saved_into(saved(session)) == saved(session));
}

TEST_CASE("a recursive instance of a template is shown by its name", "[derivation]") {
  const std::string text =
      "sum [x] = [x]\nsum (p | q) = (sum p + sum q) | (sum p + sum q)\n"
      "total = HDF (|) id total total pi0 pi1 (+) (+)\ntheorem t p : total p = sum p\n";
  const Session automatic = finished(open_in(text));
  CHECK(automatic.state().is_proved);
  CHECK_CONTAINS(automatic.block(), "by definition of total");
  CHECK_THAT(automatic.block() + described(automatic.state()), !Catch::Contains("HDF"));

  const Session base = open_in(text).make_move(0, "induct p by tie");
  CHECK(goal_of(rewritten(base, "total [x]", "unfold total")).left.text == "[x]");
  CHECK(block_proves(text + "proof\n  induct p by tie\n  base p = [x]\n      total [x]\n"
                            "    = HDF (|) id total total pi0 pi1 (+) (+) [x]  by total\n    = [x]  by HDF\n"
                            "    auto\n  step p = u | v\n    auto\n"));
  const std::string spelled = "HDF (|) id total total pi0 pi1 (+) (+) p";
  CHECK(block_proves(text + "theorem u p : sum p = " + spelled +
                     "\nproof\n    sum p\n  = total p  by t\n    " + spelled + "\n  = total p  by total\n"));
}

TEST_CASE("a step back is not the first offer, and a typed line gets its nearest reasons", "[derivation]") {
  Session session =
      open_in(kRev + "theorem t p q : rev (p >< q) = rev q >< rev p\n").make_move(0, "induct p by tie");
  session = session.write_line(1, Side::Left, "rev [y] | rev [x]").write_line(1, Side::Left, "[y] >< [x]");
  CHECK_CONTAINS(session.block(), "[y] >< [x]  by rev, L0");
  session = session.finish(1).write_line(2, Side::Left, "rev (p1 >< q1) | rev (p0 >< q0)");
  session = rewritten(session, "rev (p1 >< q1)", "IH");
  CHECK(session.offers(2, Side::Left, 0).at(0).title == "IH");
}

TEST_CASE("a derivation follows the text under it", "[derivation]") {
  const Session session = finished(open_in(kRevRev).make_move(0, "induct p"));
  const Session broken = session.moved_to(
      test::spec_from("rev [x] = [x]\nrev (p | q) = rev q | rev q\ntheorem t p : rev (rev p) = p"));
  CHECK_FALSE(broken.state().is_proved);
  CHECK(broken.state().cases[2].progress == ShownCase::Progress::Broken);
  CHECK(broken.moved_to(test::spec_from(kRevRev)).state().is_proved);
  CHECK_THROWS_AS(session.moved_to(test::spec_from(kRev)), Error);
  CHECK(session.saved_into("-- new\n" + kRevRev) == "-- new\n" + saved(session));

  const std::string edited = kRevRev + "proof\n  auto";
  CHECK_THROWS_AS(session.saved_into(edited), Error);
  const Session both = session.moved_to(test::spec_from(edited));
  CHECK((both.hides_an_edit() && both.block() == session.block()));
  CHECK(both.undo().block() == "proof\n  auto");
  CHECK(open_in(kRevRev).moved_to(test::spec_from(edited)).block() == "proof\n  auto");

  const Session recovered = Session::recover(test::spec_from(kRevRev), session.draft());
  CHECK((recovered.is_modified() && recovered.block() == session.block()));
  CHECK_THROWS_AS(Session::recover(test::spec_from(kRevRev), "tiezip derivation 1\ntheorem"), Error);
}

Session after_random_move(const Session& session, std::mt19937& random) {
  const auto below = [&](std::size_t count) { return random() % count; };
  const State& state = session.state();
  const Spot spot = state.next_to_do(below(state.cases.size()));
  const ShownCase& current = state.cases[spot.case_index];
  const std::size_t choice = below(20);
  if (choice == 0) return session.undo();
  if (choice == 1) return session.redo();
  if (choice == 2 || !current.is_open())
    return current.rows.empty() ? session : session.go_on_from({spot.case_index, below(current.rows.size())});
  if (choice < 7 && !current.suggestions.empty())
    return session.make_move(spot.case_index, current.suggestions[below(current.suggestions.size())].move);
  const Side side = below(2) == 0 ? Side::Left : Side::Right;
  const std::vector<Offer> offers =
      session.offers(spot.case_index, side, below(current.rows.back().goal.side(side).parts.size()));
  return offers.empty() ? session : session.apply(spot.case_index, offers[below(offers.size())]);
}

TEST_CASE("a random walk reopens as it was saved, and proves nothing false", "[derivation][heavy]") {
  const std::string definitions =
      kRev +
      "total [x] = x\ntotal (p >< q) = total p + total q\nsum = HDF (|) id sum sum pi0 pi1 (+) (+)\n"
      "theorem rev_rev p : rev (rev p) = p\ntheorem t ";
  const auto [claim, is_true] =
      GENERATE(table<std::string, bool>({{"p q : rev (p >< q) = rev q >< rev p", true},
                                         {"p k : total (rev p + k) = total p + len p * k", true},
                                         {"p : sum (iota p) = rev (sum (iota p))", true},
                                         {"p q : rev (p >< q) = rev p >< rev q", false},
                                         {"p : inv (rev p) = rev p", false},
                                         {"p : total (p * p) = total p * first p", false}}));
  std::mt19937 random(7);
  Session session = open_in(definitions + claim);
  for (int move = 0; move < 40; ++move) {
    CAPTURE(claim, move, session.block());
    session = after_random_move(session, random);
    const std::string text = saved(session);
    REQUIRE(described(open_in(text).state()) == described(session.state()));
    REQUIRE(block_proves(text) == session.state().is_proved);
    REQUIRE((is_true || !session.state().is_proved));
  }
  if (!is_true) CHECK_THROWS_AS(finished(session), Error);
}

TEST_CASE("the library's proofs open and save", "[derivation][heavy]") {
  for (const auto& file : std::filesystem::directory_iterator(test::source_path("library"))) {
    if (file.path().extension() != ".pwl") continue;
    const auto spec = open_spec(file.path());
    Budget budget;
    for (const Subject& subject : claims_to_derive(*spec, budget)) {
      // The generated claims are much alike, and each costs the proofs of the theorems before it.
      if (subject.form != Subject::Form::Theorem && file.path().stem() != "paper") continue;
      CAPTURE(file.path(), subject.name());
      CHECK(subject_named(*spec, subject.name()) == subject);
      const Session session = finished(Session::open(spec, subject));
      CAPTURE(session.state().summary, session.block());
      CHECK(session.state().is_proved);
      CHECK(session.block() != "proof\n  auto");
      CHECK_FALSE(session.is_modified());
    }
  }
}

}  // namespace
}  // namespace tiezip::derivation
