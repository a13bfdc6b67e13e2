#include <QAbstractButton>
#include <QAbstractSlider>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QSvgRenderer>
#include <QTabBar>
#include <QTabWidget>
#include <QTextBlock>
#include <QTextEdit>

#include "gui/fp/algebra_view.hpp"
#include "gui/fp/tree_pictures.hpp"
#include "gui/theme.hpp"
#include "gui/window/main_window.hpp"
#include "tests/gui/harness.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::gui {
namespace {

using Catch::Matchers::Contains;

const std::string kProgram = R"(-- Inner and matrix products
def ip = (in +):(aa *):trans endef
def mm = (aa (aa ip):distl):distr:[1, trans:2] endef

def sub1 = -:[id, '1'] endef
def fact = (eq:[id, '0'] -> '1'; *:[fact:sub1, id]) endef
)";

// Works the window as a user does. Widgets are looked for in the view that is in front.
struct FpUser {
  test::TempFolder folder;
  MainWindow window;

  FpUser() {
    REQUIRE(window.files().open(folder.write("products.fp", kProgram)));
    window.resize(1200, 760);
    show_active(window);
    REQUIRE(eventually([&] { return window.checker().state() == Checker::State::Done; }));
  }

  QTabWidget& tabs() const { return named<QTabWidget>(window, "Views"); }
  template <class Widget = QWidget>
  Widget& get(const QString& name) const {
    return dynamic_cast<Widget&>(named<QWidget>(*tabs().currentWidget(), name));
  }
  std::string text(const QString& name) const { return get(name).property("text").toString().toStdString(); }
  std::string left() const { return get<QTextEdit>("Left side").toPlainText().toStdString(); }
  void expect(const QString& name, const std::string& part) const {
    const bool has_come = eventually([&] { return text(name).find(part) != std::string::npos; });
    INFO(text(name) << " lacks " << part);
    REQUIRE(has_come);
  }

  static void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(QApplication::focusWidget(), key, modifiers);
  }
  void enter(const QString& name, const QString& typed) const {
    get(name).setFocus();
    press(Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&get(name), typed);
    press(Qt::Key_Return);
  }
  void click(const QString& name) const { QTest::mouseClick(&get(name), Qt::LeftButton); }
  void go_to_line(int line) const { tabs().currentWidget()->findChild<CodeEditor*>()->go_to(line); }

  QListWidgetItem* law(const QString& start) const {
    const auto found = [&] { return get<QListWidget>("Rules").findItems(start, Qt::MatchStartsWith); };
    INFO(start.toStdString());
    REQUIRE(eventually([&] { return !found().empty(); }));
    return found().front();
  }
  void apply(const QString& start) const {
    QListWidgetItem* const item = law(start);
    QListWidget& list = *item->listWidget();
    list.scrollToItem(item);
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(item).center());
  }
  void click_letter(int index) const {
    auto& term = get<QTextEdit>("Left side");
    QTextCursor cursor(term.document());
    cursor.setPosition(index);
    QTest::mouseClick(term.viewport(), Qt::LeftButton, {}, term.cursorRect(cursor).center() + QPoint(3, 0));
  }
};

}  // namespace

TEST_CASE("an FP file has colours, an outline, its own views, and errors as one types", "[fp]") {
  FpUser user;
  const Checker& checker = user.window.checker();
  REQUIRE(checker.entries().size() == 4);
  CHECK(checker.entries()[3].name == "fact");
  CHECK(checker.entries()[3].line == 6);
  QStringList views;
  for (int i = 0; i < user.tabs().count(); ++i) {
    if (user.tabs().isTabVisible(i)) views << user.tabs().tabText(i);
  }
  CHECK(views.join(',').toStdString() == "Editor,Algebra,Tree");
  CHECK(!user.window.findChild<QAction*>("run")->isVisible());
  const auto formats = [&](int line) {
    return user.window.document().contents().findBlockByNumber(line - 1).layout()->formats();
  };
  CHECK(formats(1)[0].format.foreground() == theme().comment);
  CHECK(formats(2)[0].format.foreground() == theme().keyword);
  user.go_to_line(3);
  screenshot(user.window, "fp-editor");

  user.go_to_line(4);
  QTest::keyClicks(QApplication::focusWidget(), "def g = fakt endef");
  REQUIRE(eventually([&] { return !checker.errors().empty(); }));
  CHECK(checker.problem_lines() == std::vector<std::size_t>{4});
  CHECK(checker.errors().at(0).remedy() == "did you mean `fact`?");
}

TEST_CASE("clicks and keys derive an FP equation, and take steps back", "[fp]") {
  FpUser user;
  user.go_to_line(3);
  FpUser::press(Qt::Key_D, Qt::ControlModifier);
  user.expect("Status", "0 steps so far");
  CHECK(user.left() == "mm");
  user.apply("unfold mm");
  user.expect("Status", "1 step so far");

  user.enter("What to derive", "ip:[(aa f), (aa g)] = (in +):(aa *:[f, g])");
  user.expect("Status", "Not derived yet, after 0");
  user.apply("unfold ip");
  user.expect("Status", "after 1 step");
  CHECK(user.left() == "(in +):(aa *):trans:[(aa f), (aa g)]");
  user.click_letter(15);
  user.law("aa-pairs");
  auto& calculation = user.get<QListWidget>("Calculation");
  REQUIRE(
      eventually([&] { return calculation.item(calculation.count() - 1)->text().contains("(aa [f, g])"); }));
  screenshot(user.window, "fp-algebra");
  user.law("aa-pairs");
  FpUser::press(Qt::Key_Return);
  user.expect("Status", "after 2 steps");
  user.law("aa-fusion");
  QTest::keyClicks(QApplication::focusWidget(), "fusion");
  FpUser::press(Qt::Key_Return);
  user.expect("Status", "Derived in 3 steps");
  user.click("Copy");
  CHECK_THAT(QApplication::clipboard()->text().toStdString(),
             Contains("= (in +):(aa *:[f, g])  -- aa-fusion\n"));

  FpUser::press(Qt::Key_Z, Qt::ControlModifier);
  CHECK(user.left() == "(in +):(aa *):(aa [f, g])");
  user.click("Redo");
  user.expect("Status", "Derived in 3 steps");
  user.click("Previous step");
  CHECK(user.left() == "(in +):(aa *):trans:[(aa f), (aa g)]");
  user.click("Go on from here");
  user.expect("Status", "after 1 step");
  user.click("Finish");
  user.expect("Status", "Derived in 3 steps");

  // No step outlives the definition that it rests on.
  user.window.document().replace_text("def ip = (in -):(aa *):trans endef\n");
  user.expect("Status", "Not derived yet, after 0");
}

TEST_CASE("the algebra's view refuses a law whose condition is not shown, and a false equation", "[fp]") {
  FpUser user;
  FpUser::press(Qt::Key_2, Qt::ControlModifier);
  user.enter("What to derive", "1:[f, fact] = f");
  user.expect("Status", "Not derived yet");
  user.apply("select");
  user.expect("Problem", "it is not shown that `[f, fact]` ends without ⊥");
  CHECK(user.left() == "1:[f, fact]");
  screenshot(user.window, "fp-refused");
  user.enter("What to derive", "sub1 = id");
  user.expect("Status", "False: on 0 the left side gives -1");
  user.enter("What to derive", "f:(");
  user.expect("Problem", "expected a function");
}

TEST_CASE("clicks and keys play a product of matrices on the tree", "[fp]") {
  FpUser user;
  user.go_to_line(3);
  FpUser::press(Qt::Key_F7, Qt::ShiftModifier);
  user.expect("This moment", "Before the run");
  CHECK(user.text("Object").starts_with("<<<"));
  auto& slider = user.get<QAbstractSlider>("Moment");
  QTest::mouseClick(&slider, Qt::LeftButton, {}, {slider.width() / 2, slider.height() / 2});
  user.expect("This moment", "of 15 processors at work");
  CHECK(slider.value() > 1);
  screenshot(user.window, "fp-tree");
  auto* const bar = user.get<QTabWidget>("Pictures").tabBar();
  QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(1).center());
  screenshot(user.window, "fp-loads");
  QTest::mouseClick(user.get<Picture>("Loads").viewport(), Qt::LeftButton, {}, {2, 60});
  user.expect("This moment", "After 0 of");

  // On one processor, each of the three inner products takes trans, two * and one +.
  user.get("Processors").setFocus();
  FpUser::press(Qt::Key_Home);
  user.get("Policy").setFocus();
  FpUser::press(Qt::Key_Down);
  user.enter("Function", "(aa ip)");
  user.enter("Object", "<<<1, 2>, <3, 4>>, <<5, 6>, <7, 8>>, <<1, 1>, <1, 1>>>");
  user.expect("Totals", "12 steps and 0 messages");
  user.get("Processors").setFocus();
  FpUser::press(Qt::Key_Down);
  user.expect("Totals", "8 steps and 4 messages");
  user.click("Next moment");
  user.expect("This moment", "After 0 of 8 steps: 2 of 3 processors at work, 2 messages so far");
  CHECK(user.text("Result").empty());
  user.get<QComboBox>("Speed").setCurrentText("100 / s");
  user.get("Loads").setFocus();
  FpUser::press(Qt::Key_Space);
  user.expect("Result", "<11, 83, 2>");
  FpUser::press(Qt::Key_Left);
  CHECK(slider.value() == slider.maximum() - 1);

  for (const char* name : {"Tree of processors", "Loads"}) {
    user.get<Picture>(name).save(user.folder.path("tree.svg"));
    user.get<Picture>(name).save(user.folder.path("tree.png"));
    CHECK(QSvgRenderer(QString::fromStdString(user.folder.path("tree.svg"))).isValid());
    CHECK_THAT(user.folder.read("tree.svg"), Contains(">P2<"));
    CHECK(!QImage(QString::fromStdString(user.folder.path("tree.png"))).isNull());
  }

  user.enter("Object", "<<<1>, <a>>>");
  user.expect("This moment", "Before the run");
  user.click("Go to the end");
  user.expect("Result", "⊥ at line 2, column 21: `*` gives ⊥");
  user.get<QComboBox>("Processors").setCurrentText("31");
  user.get<QComboBox>("Policy").setCurrentText("all");
  QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(0).center());
  user.enter("Function", "(null -> fact:'9'; ip)");
  user.enter("Object", "<<1, 2, 3, 4, 5, 6, 7, 8>, <1, 2, 3, 4, 5, 6, 7, 8>>");
  user.expect("This moment", "Before the run");
  user.click("Next moment");
  user.click("Next moment");
  screenshot(user.window, "fp-cancel");
  user.enter("Object", "<1, ");
  user.expect("Notice", "expected an object");
}

TEST_CASE("a recording's last moment has the run's loads and messages", "[fp]") {
  FpUser user;
  for (const char* function : {"mm", "fact", "ip"}) {
    for (const tree::Policy policy : {tree::Policy::Auto, tree::Policy::Leaves, tree::Policy::All}) {
      const TreeRecording recording =
          record_tree_run(*user.window.document().program(), {function, "", 7, policy}, {});
      CHECK(!recording.run.value.is_bottom());
      const TreeMoment last = recording.moment(recording.last_frame());
      CHECK(last.time == recording.run.steps);
      CHECK(last.messages == recording.run.messages);
      CHECK(std::ranges::equal(last.processors, recording.run.loads, {}, &TreeMoment::Processor::load));
    }
  }
}

}  // namespace tiezip::gui
