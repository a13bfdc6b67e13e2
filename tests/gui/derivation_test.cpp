#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QTextEdit>
#include <QTimer>
#include <QTreeWidget>

#include "gui/derivation/derivation_view.hpp"
#include "gui/window/main_window.hpp"
#include "tests/gui/harness.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::gui {
namespace {

const std::string kRev = "rev [x]     = [x]\nrev (p | q) = rev q | rev p\n\n";
const std::string kSpec =
    kRev + "theorem rev_zip p q : rev (p >< q) = rev q >< rev p  -- by hand\n\nexample rev [1, 2] = [2, 1]\n";

// Works the view as a user does.
struct User {
  Document document;
  DerivationView view{document};

  explicit User(const std::string& text = kSpec) {
    load(document, text);
    view.resize(1000, 640);
    show_active(view);
  }

  std::string label(const char* name) const { return named<QLabel>(view, name).text().toStdString(); }
  std::string side(const char* name) const {
    return named<QTextEdit>(view, name).toPlainText().toStdString();
  }
  void wait() const {
    REQUIRE(eventually([&] { return !view.driver().is_busy(); }));
  }
  void wait_for(const std::string& status) const {
    CAPTURE(status);
    REQUIRE(eventually([&] { return label("Status").starts_with(status); }));
  }

  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const {
    QTest::keyClick(QApplication::focusWidget(), key, modifiers);
    wait();
  }

  void enter(QWidget& box, const char* text) const {
    box.setFocus();
    QTest::keyClick(&box, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&box, text);
    press(Qt::Key_Return);
  }
  void pick(const char* target) const { enter(named<QComboBox>(view, "What to derive"), target); }

  void click(const char* button) const {
    QTest::mouseClick(&named<QAbstractButton>(view, button), Qt::LeftButton);
    wait();
  }

  QListWidgetItem* listed(const char* list, const char* start) const {
    CAPTURE(list, start, side("Left side"));
    const auto found = [&] { return named<QListWidget>(view, list).findItems(start, Qt::MatchStartsWith); };
    REQUIRE(eventually([&] { return !found().empty(); }));
    return found().front();
  }

  void click(const char* list, const char* start) const {
    QListWidgetItem* const item = listed(list, start);
    item->listWidget()->scrollToItem(item);
    QTest::mouseClick(item->listWidget()->viewport(), Qt::LeftButton, {},
                      item->listWidget()->visualItemRect(item).center());
    wait();
  }

  // On the first character of `text`.
  QPoint point_at(const char* name, const char* text) const {
    const auto& term = named<QTextEdit>(view, name);
    QTextCursor cursor(term.document());
    cursor.setPosition(static_cast<int>(side(name).find(text)));
    return term.cursorRect(cursor).center() + QPoint(3, 0);
  }
  void click_in(const char* name, const char* text) const {
    QTest::mouseClick(named<QTextEdit>(view, name).viewport(), Qt::LeftButton, {}, point_at(name, text));
  }
};

TEST_CASE("rev of a zip is derived by hand, saved, and proved by the command line", "[derivation]") {
  User user;
  user.pick("rev_zip");
  user.click("Moves", "induct p by tie");
  user.wait_for("Not proved yet: 2 open goals");

  CHECK(user.side("Left side") == "rev ([x] >< [y])");
  user.click_in("Left side", "><");
  user.click("Rules", "L0");
  user.click("Rules", "unfold rev");
  user.enter(named<QLineEdit>(user.view, "Next line"), "[y] >< [x]");
  CHECK(user.label("Problem").empty());
  user.enter(named<QLineEdit>(user.view, "Next line"), "rev [x] >< rev [y]");
  CHECK(user.label("Problem").starts_with("no rule"));
  user.enter(named<QLineEdit>(user.view, "Next line"), "rev [y] >< rev [x]");
  user.wait_for("Not proved yet: 1 open goal");

  CHECK(user.side("Left side") == "rev ((p0 | p1) >< (q0 | q1))");
  user.listed("Given", "IH : forall");
  user.press(Qt::Key_T, Qt::ControlModifier);
  user.press(Qt::Key_Down);
  user.listed("Rules", "L3");
  user.press(Qt::Key_L);
  user.press(Qt::Key_3);
  user.listed("Calculation", "= rev ((p0 >< q0) | (p1 >< q1)) preview");
  user.press(Qt::Key_Return);
  user.click("Rules", "unfold rev");
  user.press(Qt::Key_Down);
  user.listed("Rules", "IH: rev q1 >< rev p1");
  user.press(Qt::Key_Return);
  user.press(Qt::Key_Down);
  user.press(Qt::Key_Right);
  user.listed("Rules", "IH: rev q0 >< rev p0");
  screenshot(user.view, "derivation");
  user.press(Qt::Key_Return);
  user.click("Rules", "L3");
  user.press(Qt::Key_Z, Qt::ControlModifier);
  CHECK(user.side("Left side") == "(rev q1 >< rev p1) | (rev q0 >< rev p0)");
  user.click("Redo");
  user.click_in("Left side", "| rev q0");
  user.click("Rules", "fold rev");

  // The search would prove this theorem, so only the block can be why it is not proved.
  const test::TempFolder folder;
  const auto verified = [&] {
    Q_EMIT user.document.saving();
    CHECK(user.document.drafts().empty());
    return test::run_tiezip({"verify", folder.write("rev.pwl", user.document.text())});
  };
  CHECK(verified().out.find("unfinished") != std::string::npos);
  user.wait_for("Not proved yet: 1 open goal");

  user.click_in("Left side", "| rev p0");
  user.click("Rules", "fold rev");
  user.wait_for("Proved");
  const test::Outcome outcome = verified();
  CAPTURE(outcome.out, user.document.text());
  CHECK(outcome.exit == 0);
  CHECK(user.document.text() == kRev + R"(theorem rev_zip p q : rev (p >< q) = rev q >< rev p  -- by hand
proof
  induct p by tie
  base p = [x], q = [y]
      rev ([x] >< [y])
    = rev [x, y]  by L0
    = rev [y] | rev [x]  by definition of rev
    = [y] >< [x]  by rev, L0
    = rev [y] >< rev [x]  by rev
  step p = p0 | p1, q = q0 | q1
      rev ((p0 | p1) >< (q0 | q1))
    = rev ((p0 >< q0) | (p1 >< q1))  by L3
    = rev (p1 >< q1) | rev (p0 >< q0)  by definition of rev
    = (rev q1 >< rev p1) | rev (p0 >< q0)  by IH
    = (rev q1 >< rev p1) | (rev q0 >< rev p0)  by IH
    = (rev q1 | rev q0) >< (rev p1 | rev p0)  by L3
    = rev (q0 | q1) >< (rev p1 | rev p0)  by definition of rev, backwards
    = rev (q0 | q1) >< rev (p0 | p1)  by definition of rev, backwards

example rev [1, 2] = [2, 1]
)");
}

TEST_CASE("the mouse selects a subterm, the one around it, or what a drag covers", "[derivation]") {
  User user;
  user.pick("rev (rev p >< q) | (q | p)");
  auto& term = named<QTextEdit>(user.view, "Left side");
  const auto selected = [&] { return term.extraSelections().at(0).cursor.selectedText().toStdString(); };
  for (const char* expected : {"p", "rev p", "(rev p >< q)", "rev (rev p >< q)"}) {
    user.click_in("Left side", "p ><");
    CHECK(selected() == expected);
  }
  QTest::mousePress(term.viewport(), Qt::LeftButton, {}, user.point_at("Left side", "q | p"));
  CHECK(selected() == "q");
  QMouseEvent drag(QEvent::MouseMove, user.point_at("Left side", "p)"), QPointF(), Qt::NoButton,
                   Qt::LeftButton, {});
  QApplication::sendEvent(term.viewport(), &drag);
  QTest::mouseRelease(term.viewport(), Qt::LeftButton);
  CHECK(selected() == "(q | p)");
}

TEST_CASE("an automatic proof is stepped through, and goes on by hand", "[derivation]") {
  User user;
  screenshot(user.view, "derivation-empty");
  user.pick("rev_zip");
  user.press(Qt::Key_Return, Qt::ControlModifier);
  user.wait_for("Proved");
  CHECK_FALSE(user.document.is_modified());
  CHECK(user.side("Left side") == "rev (p >< q)");
  for (int step = 0; step < 3; ++step) user.press(Qt::Key_Down, Qt::AltModifier);
  CHECK(named<QTreeWidget>(user.view, "Cases").currentItem()->text(0).contains("base"));
  const std::string before = user.side("Left side");
  screenshot(user.view, "derivation-automatic");
  user.click("Go on from here");
  user.wait_for("Not proved yet: 1 open goal");
  CHECK(user.side("Left side") == before);
  CHECK(user.document.is_modified());
}

TEST_CASE("an edit of the text loses no step and leaves no old verdict", "[derivation]") {
  User user;
  user.pick("rev_zip");
  user.click("Moves", "induct p by tie");
  user.click("Let the prover finish");
  user.click("Let the prover finish");
  user.wait_for("Proved");
  std::string text = kSpec;
  user.document.replace_text(text.replace(text.find("| rev p"), 7, "| rev q"));
  CHECK(user.label("Status").starts_with("Not checked"));
  user.wait_for("Not proved: 2 steps do not hold");
  user.view.resize(760, 520);
  screenshot(user.view, "derivation-broken");

  user.document.replace_text(kSpec + "(");
  user.wait_for("Not checked: the spec has an error");
  Q_EMIT user.document.saving();
  CHECK(user.label("Problem").starts_with("the derivation is not in the spec"));
  const std::string draft = user.document.drafts().at("derivation");
  user.document.replace_text(kSpec);
  user.wait_for("Proved");

  User next(kSpec + "(");
  Q_EMIT next.document.draft_recovered("derivation", draft);
  CHECK(next.document.drafts().at("derivation") == draft);
  next.document.replace_text(kSpec);
  next.wait_for("Proved");
  CHECK(next.document.drafts().at("derivation") == draft);
}

TEST_CASE("an expression is derived, and opening something else asks first", "[derivation]") {
  User user;
  user.pick("rev (a | b)");
  user.listed("Rules", "unfold rev");
  user.enter(named<QLineEdit>(user.view, "Next line"), " ");
  screenshot(user.view, "derivation-expression");
  const auto open_and_answer = [&](QMessageBox::StandardButton answer) {
    QTimer::singleShot(0, [answer] {
      qobject_cast<QMessageBox*>(QApplication::activeModalWidget())->button(answer)->click();
    });
    user.view.open("rev_zip");
  };
  open_and_answer(QMessageBox::Cancel);
  CHECK(user.label("Statement") == "theorem derived a b : rev (a | b) = rev b | rev a");
  open_and_answer(QMessageBox::Yes);
  user.wait_for("Not proved yet: 1 open goal");
  CHECK(user.document.text().starts_with(kSpec +
                                         "\ntheorem derived a b : rev (a | b) = rev b | rev a\nproof\n"));
}

TEST_CASE("the window derives a generated claim, and saves it with its factors", "[derivation]") {
  const test::TempFolder folder;
  const std::string text =
      "FFT = CDF (><) id FFT FFT pi0 pi1 plus minus\r\nplus v w = v + twiddles w * w\r\nminus v w = v - "
      "twiddles w * w\r\n";
  MainWindow window;
  show_active(window);
  window.files().open(folder.write("fft.pwl", text));
  REQUIRE(eventually([&] { return window.checker().entry_at(1) != nullptr; }));
  QTest::keyClick(&window, Qt::Key_D, Qt::ControlModifier);
  const auto has_status = [&](const char* start) {
    return eventually([&] { return named<QLabel>(window, "Status").text().startsWith(start); });
  };
  REQUIRE(has_status("Not proved yet"));
  QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return, Qt::ControlModifier);
  REQUIRE(has_status("Proved"));
  QTest::keyClick(&window, Qt::Key_S, Qt::ControlModifier);
  REQUIRE(has_status("Proved"));
  for (int step = 0; step < 9; ++step)
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Down, Qt::AltModifier);
  screenshot(window, "derivation-window");
  CHECK(folder.read("fft.pwl").starts_with(text));
  CHECK(folder.read("fft.pwl").find("\r\ntheorem FFT_decomposition") != std::string::npos);
  CHECK(test::run_tiezip({"verify", folder.path("fft.pwl")}).exit == 0);
}

}  // namespace
}  // namespace tiezip::gui
