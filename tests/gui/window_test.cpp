#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDir>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include <QSpinBox>
#include <QTabWidget>
#include <QTextBlock>
#include <QThreadPool>
#include <QTimer>
#include <QToolTip>
#include <clocale>

#include "gui/theme.hpp"
#include "gui/window/main_window.hpp"
#include "tests/gui/harness.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::gui {
namespace {

const std::string kSpec = R"(rev [x]     = [x]
rev (p | q) = rev q | rev p

theorem rev_rev p : rev (rev p) = p
example rev [1, 2] = [2, 1]
twice p = p * 2
)";

void click(const QWidget& parent, const QString& button) {
  QTest::mouseClick(&named<QPushButton>(parent, button), Qt::LeftButton);
}

void click_row(QListView& list, int row) {
  QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                    list.visualRect(list.model()->index(row, 0)).center());
}

void retype(QWidget& field, const QString& text) {
  QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
  QTest::keyClicks(&field, text);
}

// Gives the text of the question that `action` leads to, and answers it.
std::string answering(QMessageBox::StandardButton answer, const std::function<void()>& action) {
  std::string question;
  QTimer watch;
  QObject::connect(&watch, &QTimer::timeout, [&] {
    if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
      question = box->text().toStdString();
      QTest::mouseClick(box->button(answer), Qt::LeftButton);
    }
  });
  watch.start(1);
  action();
  return question;
}

struct Workbench {
  explicit Workbench(const std::string& text = kSpec) {
    REQUIRE(window.files().open(folder.write("spec.pwl", text)));
    show_active(window);
    settle();
  }

  void settle() const {
    REQUIRE(eventually([&] {
      return window.checker().state() == Checker::State::Done ||
             window.checker().state() == Checker::State::Faulty;
    }));
    QCoreApplication::processEvents();
  }
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    show_active(window);
    QTest::keyClick(&editor, key, modifiers);
  }
  std::optional<Verdict> verdict(std::size_t line) const {
    return weakest_verdict(window.checker().results_at(line));
  }
  std::string info() const { return named<InfoPanel>(window, "Verdicts").toPlainText().toStdString(); }
  std::string text() { return window.document().text(); }

  test::TempFolder folder;
  MainWindow window;
  CodeEditor& editor = named<CodeEditor>(window, "Spec text");
};

std::string report_after(const QWidget& dialog, const QString& button) {
  click(dialog, button);
  REQUIRE(eventually([&] { return named<QPushButton>(dialog, button).isEnabled(); }));
  return named<QPlainTextEdit>(dialog, "Report").toPlainText().toStdString();
}

}  // namespace

TEST_CASE("breaking a definition by keys shows the counterexample", "[window]") {
  Workbench bench;
  CHECK(bench.verdict(4) == Verdict::Proved);
  bench.press(Qt::Key_Down);
  bench.press(Qt::Key_End);
  bench.press(Qt::Key_Backspace);
  CHECK_FALSE(bench.verdict(4));
  CHECK_FALSE(contains(bench.info(), "proved"));
  QTest::keyClicks(&bench.editor, "q");
  bench.settle();
  CHECK(bench.verdict(4) == Verdict::Refuted);
  CHECK_CONTAINS(bench.info(), "Counterexample");

  auto& outline = named<QListView>(bench.window, "Outline");
  CHECK(outline.model()->index(1, 0).data(Qt::AccessibleTextRole).toString() == "theorem rev_rev: refuted");
  click_row(outline, 1);
  CHECK(bench.editor.line() == 4);
  REQUIRE(eventually([&] { return contains(bench.info(), "theorem rev_rev"); }));
  const Counterexample found = bench.window.checker().results_at(4)[0].finding.counterexample.value();
  CHECK_CONTAINS(bench.info(), "p = " + found.values.at(0).value);
  CHECK_CONTAINS(bench.info(), "is " + found.sides.at(0).value);
  CHECK_CONTAINS(bench.info(), "is " + found.sides.at(1).value);
  CHECK_CONTAINS(bench.info(), "is [2, 2]");
  screenshot(bench.window, "refuted");

  while (bench.editor.document()->isUndoAvailable()) bench.press(Qt::Key_Z, Qt::ControlModifier);
  bench.settle();
  CHECK(bench.verdict(4) == Verdict::Proved);
  CHECK_FALSE(bench.window.isWindowModified());
}

TEST_CASE("an error is shown at its place as it is typed", "[window]") {
  Workbench bench;
  bench.press(Qt::Key_End, Qt::ControlModifier);
  QTest::keyClicks(&bench.editor, "bad p = rve p");
  bench.settle();
  CHECK_CONTAINS(bench.info(), "line 7, column 9");
  CHECK(bench.editor.extraSelections().back().cursor.selectedText() == "rve");
  bench.press(Qt::Key_Home, Qt::ControlModifier);
  bench.press(Qt::Key_F8);
  CHECK(bench.editor.line() == 7);
  bench.press(Qt::Key_F, Qt::ControlModifier);
  QTest::keyClicks(QApplication::focusWidget(), "rev");
  screenshot(bench.window, "error");

  bench.editor.appendPlainText("worse x = x ** 2");
  REQUIRE(
      eventually([&] { return bench.window.checker().problem_lines() == std::vector<std::size_t>{7, 8}; }));
  CHECK_CONTAINS(bench.info(), "line 7, column 9");
  CHECK_CONTAINS(bench.info(), "line 8, column 13");
  screenshot(bench.window, "errors");
}

TEST_CASE("a check can be stopped and started again", "[window]") {
  Workbench bench;
  QObject::connect(
      &bench.window.document(), &Document::loaded, &bench.window,
      [&] { QTest::keyClick(&bench.editor, Qt::Key_F5, Qt::ShiftModifier); }, Qt::SingleShotConnection);
  bench.press(Qt::Key_F5);
  REQUIRE(eventually([&] { return bench.window.checker().state() == Checker::State::Stopped; }));
  CHECK_FALSE(bench.verdict(4));
  bench.press(Qt::Key_F5);
  bench.settle();
  CHECK(bench.verdict(4) == Verdict::Proved);
}

TEST_CASE("a name shows its type and leads to its definition", "[window]") {
  Workbench bench("-- 𝔸 ⋈\n" + kSpec);
  bench.editor.go_to(5, 22);
  const QPoint point = bench.editor.cursorRect().center();
  QHelpEvent hover(QEvent::ToolTip, point, bench.editor.viewport()->mapToGlobal(point));
  QCoreApplication::sendEvent(bench.editor.viewport(), &hover);
  REQUIRE(eventually([] { return QToolTip::text().contains("[a]^n -&gt; [a]^n"); }));
  bench.press(Qt::Key_F12);
  REQUIRE(eventually([&] { return bench.editor.line() == 2; }));
  bench.press(Qt::Key_B, Qt::ControlModifier);
  CHECK(bench.editor.line() == 5);
}

TEST_CASE("symbols, indentation, comments and replacing", "[window]") {
  Workbench bench("");
  QTest::keyClicks(&bench.editor, "f p = v -- \\zip\r\twhere v = p \\zip p\rw = v");
  CHECK(bench.text() == "f p = v -- \\zip\n  where v = p ⋈ p\n  w = v");
  bench.press(Qt::Key_Slash, Qt::ControlModifier);
  CHECK(bench.text().ends_with("\n--   w = v"));
  bench.press(Qt::Key_Slash, Qt::ControlModifier);
  bench.press(Qt::Key_F, Qt::ControlModifier);
  QTest::keyClicks(QApplication::focusWidget(), "v");
  CHECK(bench.editor.textCursor().selectionStart() == 6);
  QTest::keyClicks(&named<QLineEdit>(bench.window, "Replace with"), "vv");
  click(bench.window, "Replace all");
  CHECK(bench.text() == "f p = vv -- \\zip\n  where vv = p ⋈ p\n  w = vv");
}

TEST_CASE("a change of theme recolours the text and keeps the verdicts", "[window]") {
  Workbench bench;
  const auto colour = [&] {
    return bench.editor.document()->firstBlock().layout()->formats().at(0).format.foreground().color();
  };
  const QColor before = colour();
  bench.press(Qt::Key_D, Qt::ControlModifier | Qt::ShiftModifier);
  CHECK(colour() != before);
  CHECK(bench.verdict(4) == Verdict::Proved);
  CHECK_FALSE(bench.window.isWindowModified());
  bench.press(Qt::Key_D, Qt::ControlModifier | Qt::ShiftModifier);
}

TEST_CASE("saving keeps the other bytes, and closing asks", "[window]") {
  const std::string stored = "\xEF\xBB\xBF-- caf\xE9\r\na\u00a0= 1\r\n";
  Workbench bench(stored);
  bench.press(Qt::Key_End, Qt::ControlModifier);
  QTest::keyClicks(&bench.editor, "b = 2\r");
  CHECK_CONTAINS(answering(QMessageBox::Cancel, [&] { bench.press(Qt::Key_W, Qt::ControlModifier); }),
                 "Save");
  CHECK(bench.window.isVisible());
  CHECK(bench.folder.read("spec.pwl") == stored);
  answering(QMessageBox::Save, [&] { bench.press(Qt::Key_W, Qt::ControlModifier); });
  CHECK_FALSE(bench.window.isVisible());
  CHECK(bench.folder.read("spec.pwl") == stored + "b = 2\r\n");
  CHECK(recent_files().front().toStdString() == bench.folder.path("spec.pwl"));
}

TEST_CASE("a change on disk is noticed, and never written over unasked", "[window]") {
  Workbench bench("a = 1\n");
  bench.folder.write("other.pwl", "b = 1\n");
  bench.folder.write("spec.pwl", "import \"other.pwl\"\nexample b = 1\n");
  REQUIRE(eventually([&] { return bench.verdict(2) == Verdict::Proved; }));
  bench.folder.write("other.pwl", "b = 2\n");
  REQUIRE(eventually([&] { return bench.verdict(2) == Verdict::Refuted; }));

  QTest::keyClicks(&bench.editor, "-- mine");
  bench.folder.write("spec.pwl", "theirs = 1\n");
  CHECK_CONTAINS(answering(QMessageBox::Cancel, [&] { bench.press(Qt::Key_S, Qt::ControlModifier); }),
                 "changed on disk");
  REQUIRE(eventually([&] { return bench.window.files().disk_banner().isVisible(); }));
  screenshot(bench.window, "conflict");
  click(bench.window, "Reload");
  CHECK(bench.text() == "theirs = 1\n");
  bench.press(Qt::Key_Z, Qt::ControlModifier);
  CHECK_CONTAINS(bench.text(), "-- mine");
}

TEST_CASE("no verdict outlives an import that appears, goes, or is replaced with its folder", "[window]") {
  namespace fs = std::filesystem;
  Workbench bench("import \"permutations.pwl\"\nexample rev [1, 2] = [2, 1]\n");
  const auto becomes = [&](Verdict verdict) {
    return eventually([&] { return bench.verdict(2) == verdict; });
  };
  REQUIRE(bench.verdict(2) == Verdict::Proved);
  bench.folder.write("permutations.pwl", "import \"lib/rev.pwl\"\n");
  REQUIRE(eventually([&] { return bench.window.checker().state() == Checker::State::Faulty; }));
  fs::create_directory(bench.folder.path("lib"));
  bench.folder.write("lib/rev.pwl", kSpec);
  REQUIRE(becomes(Verdict::Proved));
  fs::create_directory(bench.folder.path("new"));
  bench.folder.write("new/rev.pwl", "rev p = p\n");
  fs::rename(bench.folder.path("lib"), bench.folder.path("old"));
  fs::rename(bench.folder.path("new"), bench.folder.path("lib"));
  REQUIRE(becomes(Verdict::Refuted));
  fs::remove(bench.folder.path("permutations.pwl"));
  CHECK(becomes(Verdict::Proved));
}

TEST_CASE("the next start offers what a killed window had not saved", "[window]") {
  const test::TempFolder folder;
  const std::string path = folder.write("spec.pwl", "a = 1\r\n");
  {
    Workbench killed;
    REQUIRE(killed.window.files().open(path));
    QTest::keyClicks(&killed.editor, "b = 2\r");
    killed.window.document().set_draft("sketch", "half of it");
    const auto journals = [] { return QDir(journal_folder()).entryInfoList({"*.json"}); };
    REQUIRE(eventually([&] { return !journals().isEmpty(); }));
    CHECK(find_lost_work().empty());
    REQUIRE(QFile::copy(journals().front().filePath(), journal_folder() + "/left.json"));
  }
  const bool has_file_changed = GENERATE(false, true);
  if (has_file_changed) folder.write("spec.pwl", "a = 5\r\n");
  MainWindow window;
  std::string recovered;
  QObject::connect(&window.document(), &Document::draft_recovered,
                   [&](const std::string& key, const std::string& draft) { recovered = key + ": " + draft; });
  show_active(window);
  window.offer_lost_work();
  screenshot(window, "welcome");
  click(window, "Recover");
  CHECK(window.document().text() == "b = 2\na = 1\n");
  CHECK(window.isWindowModified());
  CHECK(eventually([&] { return recovered == "sketch: half of it"; }));
  CHECK(answering(QMessageBox::Save, [&] { window.files().save(); }).empty() != has_file_changed);
  CHECK(folder.read("spec.pwl") == "b = 2\r\na = 1\r\n");
  CHECK(find_lost_work().empty());
}

TEST_CASE("a theorem that was just typed can be derived, and each tab is reached by a key", "[window]") {
  Workbench bench;
  bench.press(Qt::Key_End, Qt::ControlModifier);
  QTest::keyClicks(&bench.editor, "theorem fresh p : first (rev p) = last p");
  bench.press(Qt::Key_D, Qt::ControlModifier);
  CHECK(
      eventually([&] { return named<QComboBox>(bench.window, "What to derive").currentText() == "fresh"; }));
  const auto& tabs = named<QTabWidget>(bench.window, "Views");
  for (int tab = 0; tab < tabs.count() && tabs.isTabVisible(tab); ++tab) {
    QTest::keyClick(&bench.window, static_cast<Qt::Key>(Qt::Key_1 + tab), Qt::ControlModifier);
    CHECK(tabs.currentIndex() == tab);
  }
}

TEST_CASE("a text field leaves the menus their keys", "[window]") {
  // It claims every key, as a field on X11 claims these.
  struct Field : QLineEdit {
    using QLineEdit::QLineEdit;
    bool event(QEvent* event) override {
      if (event->type() != QEvent::ShortcutOverride) return QLineEdit::event(event);
      event->accept();
      return true;
    }
  };
  Workbench bench;
  Field field(&bench.window);
  field.show();
  field.setFocus();
  QTest::keyClick(&field, Qt::Key_E, Qt::ControlModifier);
  CHECK(named<QDialog>(bench.window, "Export a proof").isVisible());
}

TEST_CASE("an example opens from the welcome page as a copy", "[window]") {
  MainWindow window;
  show_active(window);
  auto& examples = named<QListWidget>(window, "Examples");
  click_row(examples, examples.row(examples.findItems("paper.pwl", Qt::MatchExactly).at(0)));
  CHECK(window.document().path().empty());
  REQUIRE(eventually([&] { return window.checker().state() == Checker::State::Done; }));
  CHECK(window.checker().problem_lines().empty());
  named<CodeEditor>(window, "Spec text").go_to(12);
  screenshot(window, "example");
}

TEST_CASE("a function runs on a data file, in which 1.5 is one and a half in any locale", "[window]") {
  if (qgetenv("LC_ALL").startsWith("de_DE"))
    REQUIRE(std::string(std::localeconv()->mon_decimal_point) == ",");
  Workbench bench(kSpec + "example twice [1.5] = [3]\n");
  CHECK(bench.verdict(7) == Verdict::Proved);
  bench.folder.write("in.txt", "1.5\n0.25\n");
  bench.editor.go_to(6);
  bench.press(Qt::Key_R, Qt::ControlModifier);
  auto& dialog = named<QDialog>(bench.window, "Run on data");
  retype(named<QLineEdit>(dialog, "Input"), "in.txt");
  retype(named<QLineEdit>(dialog, "Output"), "out.txt");
  CHECK_CONTAINS(report_after(dialog, "Run"), "0.5");
  CHECK(bench.folder.read("out.txt") == "3.0\n0.5\n");
  screenshot(dialog, "run");
  CHECK_CONTAINS(answering(QMessageBox::No, [&] { click(dialog, "Run"); }), "Replace");

  QTest::keyClick(&named<QComboBox>(dialog, "Data"), Qt::Key_End);
  named<QSpinBox>(dialog, "Elements").setValue(22);
  named<QComboBox>(dialog, "Engine").setCurrentText("evaluator");
  retype(named<QLineEdit>(dialog, "Output"), "stopped.txt");
  click(dialog, "Run");
  click(dialog, "Stop");
  CHECK(named<QPushButton>(dialog, "Run").isEnabled());
  REQUIRE(eventually([] { return QThreadPool::globalInstance()->activeThreadCount() == 0; }));
  CHECK_FALSE(std::filesystem::exists(bench.folder.path("stopped.txt")));
}

TEST_CASE("unsaved text is exported, and the command line accepts the certificate", "[window]") {
  Workbench bench;
  bench.press(Qt::Key_End, Qt::ControlModifier);
  QTest::keyClicks(&bench.editor, "theorem wrong p : rev p = p\rtheorem fresh p : first (rev p) = last p");
  bench.settle();
  bench.press(Qt::Key_E, Qt::ControlModifier);
  auto& dialog = named<QDialog>(bench.window, "Export a proof");
  for (const auto& [file, sign] : {std::pair{"fresh.json", "\"fresh\""},
                                   {"fresh.smt2", "(check-sat)"},
                                   {"fresh.v", "Qed."},
                                   {"fresh.tex", "\\begin"},
                                   {"fresh.md", "# "}}) {
    CHECK_CONTAINS(report_after(dialog, "Export"), file);
    CHECK_CONTAINS(bench.folder.read(file), sign);
    QTest::keyClick(&named<QComboBox>(dialog, "Format"), Qt::Key_Down);
  }
  CHECK(test::run_tiezip({"check", bench.folder.path("fresh.json")}).exit == 0);
  retype(named<QComboBox>(dialog, "Claim"), "wrong");
  CHECK_CONTAINS(report_after(dialog, "Export"), "refuted");
  CHECK_FALSE(std::filesystem::exists(bench.folder.path("wrong.md")));
  screenshot(dialog, "export");

  bench.window.findChild<QAction*>("export_verdicts")->trigger();
  CHECK_CONTAINS(report_after(named<QDialog>(bench.window, "Export the verdicts"), "Export"), "1 refuted");
  CHECK_CONTAINS(bench.folder.read("verdicts.json"), "\"name\": \"fresh\"");
}

TEST_CASE("a schedule is exported, and the command line replays it", "[window]") {
  Workbench bench;
  bench.settle();
  bench.window.findChild<QAction*>("export_schedule")->trigger();
  auto& dialog = named<QDialog>(bench.window, "Export a schedule");
  retype(named<QComboBox>(dialog, "Function"), "rev");
  named<QSpinBox>(dialog, "Elements").setValue(2);
  for (const auto& [file, sign] : {std::pair{"rev.json", "tiezip-schedule"},
                                   {"rev.cpp", "rev_create"},
                                   {"rev_mpi.cpp", "MPI_Init"},
                                   {"rev.goal", "num_ranks 4"},
                                   {"rev.svg", "<svg"},
                                   {"rev_trace.json", "traceEvents"}}) {
    CHECK_CONTAINS(report_after(dialog, "Export"), file);
    CHECK_CONTAINS(bench.folder.read(file), sign);
    QTest::keyClick(&named<QComboBox>(dialog, "Format"), Qt::Key_Down);
  }
  CHECK(test::run_tiezip({"run", "--schedule", bench.folder.path("rev.json"), "--values", "1 2 3 4"}).out ==
        "4\n3\n2\n1\n");
  named<QComboBox>(dialog, "Format").setCurrentIndex(1);
  std::filesystem::remove(bench.folder.path("rev.cpp"));
  CHECK_CONTAINS(answering(QMessageBox::No, [&] { click(dialog, "Export"); }), "rev.h exists");
  screenshot(dialog, "export_schedule");
}

TEST_CASE("without a display the workbench says so", "[window]") {
  for (const char* platform : {"", "none"}) {
    const test::Outcome outcome = test::run_tiezip(
        {"gui"}, {.environment = {{"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}, {"QT_QPA_PLATFORM", platform}}});
    CHECK(outcome.exit == 2);
    CHECK_CONTAINS(outcome.err, "display");
  }
}

}  // namespace tiezip::gui
