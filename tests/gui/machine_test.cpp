#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QSpinBox>
#include <QSvgRenderer>
#include <QTabBar>
#include <QTimer>

#include "gui/decomposition/decomposition_view.hpp"
#include "gui/decomposition/flow_picture.hpp"
#include "gui/machine/growth_plot.hpp"
#include "gui/machine/machine_view.hpp"
#include "gui/machine/node_table.hpp"
#include "gui/machine/round_picture.hpp"
#include "gui/machine/timeline.hpp"
#include "gui/theme.hpp"
#include "gui/window/main_window.hpp"
#include "tests/gui/harness.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::gui {
namespace {

template <class View>
class Bench {
 public:
  explicit Bench(const std::string& text = "import \"paper.pwl\"\n") {
    load(document, text);
    view.resize(1000, 720);
    show_active(view);
  }

  // Widgets without signals of their own cannot be looked up by their class.
  template <class Widget>
  Widget& get(const QString& name) const {
    return dynamic_cast<Widget&>(named<QWidget>(view, name));
  }
  std::string text(const QString& name) const {
    return get<QWidget>(name).property("text").toString().toStdString();
  }
  void wait() const {
    REQUIRE(eventually([&] { return text("Task").empty(); }));
  }
  void enter(const QString& name, const QString& text) const {
    auto& box = get<QWidget>(name);
    QTest::keyClick(&box, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&box, text);
    QTest::keyClick(&box, Qt::Key_Return);
    wait();
  }
  void click(const QString& name) const { QTest::mouseClick(&get<QWidget>(name), Qt::LeftButton); }
  void open_tab(int index) const {
    auto* bar = view.template findChild<QTabBar*>();
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
  }
  std::string column(NodeTable::Field field) const {
    const QAbstractItemModel& model = *get<NodeTable>("Nodes").model();
    QStringList cells;
    for (int row = 0; row < model.rowCount(); ++row) cells << model.index(row, field).data().toString();
    return cells.join(',').toStdString();
  }

  Document document;
  View view{document};
};

int pixels_like(const QImage& image, const QColor& colour) {
  int count = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) count += image.pixel(x, y) == colour.rgb() ? 1 : 0;
  }
  return count;
}

}  // namespace

TEST_CASE("clicks and keys step sms [4, 1, 3, 7] to 57 in 4 rounds", "[machine]") {
  Bench<MachineView> bench;
  bench.enter("Function", "sms");
  bench.enter("Values", "[4, 1, 3, 7]");
  CHECK(bench.get<QSpinBox>("Level").value() == 2);
  CHECK(bench.column(NodeTable::kValue) == "4,1,3,7");
  bench.click("Next round");
  CHECK(bench.column(NodeTable::kValue) == "4,7,3,1");
  auto& cube = bench.get<Picture>("Cube");
  QTest::keyClick(&cube, Qt::Key_Right);
  CHECK(bench.text("This round") == "Round 2 of 4 (bound 4), top-down: 2 messages across bit 0");
  CHECK(bench.column(NodeTable::kFunction) == "sms,sms,,");
  screenshot(bench.view, "machine-square");
  QTest::keyClick(&cube, Qt::Key_Right);
  CHECK(bench.column(NodeTable::kPartner) == "⇄ 1,⇄ 0,⇄ 3,⇄ 2");
  CHECK(bench.text("Result").empty());
  bench.click("Next round");
  bench.click("Next round");
  CHECK(bench.column(NodeTable::kValue) == "57,57,57,57");
  CHECK(bench.text("Result") == "4 rounds and 14 messages give [57, 57, 57, 57]");

  auto& timeline = bench.get<Timeline>("Round");
  QTest::mouseClick(&timeline, Qt::LeftButton, {}, QPoint(qRound(timeline.x_of(1)), 10));
  CHECK(bench.column(NodeTable::kValue) == "4,7,3,1");
  QTest::keyClick(&cube, Qt::Key_Space);
  CHECK(bench.text("Play or pause") == "Pause");
  QTest::keyClick(&cube, Qt::Key_Space);
  CHECK(bench.text("Play or pause") == "Play");
  QTest::keyClick(&bench.get<QWidget>("Speed"), Qt::Key_End);
  bench.click("Play or pause");
  REQUIRE(eventually([&] { return bench.text("Play or pause") == "Play"; }));
  CHECK(timeline.value() == 4);

  const auto& points = bench.get<GrowthPlot>("Rounds over n").points();
  REQUIRE(points.size() == 11);
  CHECK(points.back().rounds == 20);
  bench.open_tab(2);
  screenshot(bench.view, "machine-growth");
}

TEST_CASE("the machine shows nothing of older text or of bad values", "[machine]") {
  const std::string head = "f [x] = [x]\nf (p | q) = ";
  Bench<MachineView> bench(head + "f q | f p\n");
  REQUIRE(eventually([&] { return !bench.column(NodeTable::kValue).empty(); }));
  QLocale::setDefault(QLocale::German);
  bench.enter("Type", "f64");
  bench.enter("Values", "1.5 2.25");
  bench.click("Go to the end");
  CHECK(bench.column(NodeTable::kValue) == "2.25,1.5");
  QLocale::setDefault(QLocale::c());

  bench.click("Run");
  bench.document.replace_text(head + "f (p + q) | f (p + q)\n");
  CHECK(bench.column(NodeTable::kValue).empty());
  REQUIRE(eventually([&] { return !bench.column(NodeTable::kValue).empty(); }));
  bench.click("Go to the end");
  CHECK(bench.column(NodeTable::kValue) == "3.75,3.75");

  bench.enter("Values", "1 2 3");
  CHECK_THAT(bench.text("Notice"), Catch::Contains("power of two"));
  CHECK(bench.column(NodeTable::kValue).empty());
  bench.click("Shuffle");
  bench.click("Cancel");
  CHECK_THAT(bench.text("Notice"), Catch::StartsWith("Cancelled"));
  bench.document.replace_text("f = =\n");
  CHECK(eventually([&] { return bench.text("Notice").starts_with("The spec has an error"); }));
}

TEST_CASE("the diagram at n = 10 zooms to single values, and a click goes to one", "[machine]") {
  Bench<MachineView> bench;
  bench.enter("Function", "fft");
  for (const QString level : {"3", "4", "5"}) {
    bench.enter("Level", level);
    QTest::keyClick(&bench.view, Qt::Key_Right);
    screenshot(bench.view, "machine-cube-" + level.toStdString());
  }
  bench.enter("Function", "sms");
  bench.enter("Level", "10");
  auto& picture = bench.get<RoundPicture>("Diagram of rounds");
  REQUIRE(picture.isVisible());
  CHECK(picture.diagram().height() < picture.height());
  const QPoint point(qRound(picture.diagram().x_of(12)), qRound(picture.diagram().y_of(512)));
  QTest::mouseClick(picture.viewport(), Qt::LeftButton, {}, point);
  CHECK_THAT(bench.text("This round"), Catch::StartsWith("Round 12 of 20"));
  CHECK(std::abs(bench.get<NodeTable>("Nodes").currentIndex().row() - 512) <= 2);
  screenshot(bench.view, "machine-rounds-10");
  picture.setFocus();
  for (int i = 0; i < 12; ++i) QTest::keyClick(&picture, Qt::Key_Plus);
  CHECK(picture.diagram().row_pitch == RoundDiagram::kRoomyRow);
  screenshot(bench.view, "machine-rounds-zoomed");
  bench.click("Diagram of rounds: Fit");
  CHECK(picture.zoom() == 1);
}

TEST_CASE("a general function on two lists plays with no bound", "[machine]") {
  Bench<MachineView> bench("import \"adders.pwl\"\n");
  bench.view.resize(760, 520);
  bench.enter("Function", "ripple false");
  bench.enter("Values", "true true");
  bench.enter("Values of list 2", "true false");
  bench.click("Go to the end");
  CHECK_THAT(bench.text("This round"), Catch::Contains("no bound"));
  CHECK_THAT(bench.text("Result"), Catch::EndsWith("give ([false, false], true)"));
  bench.enter("Level", "3");
  bench.click("Next round");
  screenshot(bench.view, "machine-general");
  bench.enter("Level", "9");
  bench.click("Go to the end");
  const auto& picture = bench.get<RoundPicture>("Diagram of rounds");
  CHECK(picture.diagram().rounds >= 511);
  CHECK(picture.horizontalScrollBar()->value() == picture.horizontalScrollBar()->maximum());
  screenshot(bench.view, "machine-long");
}

TEST_CASE("the window opens the function at the caret on the cube", "[machine]") {
  const test::TempFolder folder;
  MainWindow window;
  show_active(window);
  window.files().open(folder.write("a.pwl", "f [x] = [x]\nf (p | q) = f (p + q) | f (p - q)\n").c_str());
  REQUIRE(eventually([&] { return window.document().spec() != nullptr; }));
  window.findChild<QAction*>("machine")->trigger();
  const auto& round = named<QLabel>(window, "This round");
  REQUIRE(eventually([&] { return !round.text().isEmpty(); }));
  QTest::keyClick(window.focusWidget(), Qt::Key_Right);
  CHECK(round.text().startsWith("Round 1 of 3"));
  screenshot(window, "machine-window");
}

TEST_CASE("pictures save as SVG and PNG", "[machine]") {
  const test::TempFolder folder;
  Bench<MachineView> bench(
      "import \"paper.pwl\"\nweight c = if c then 2 else 1\ntotal c p = sum (weight c * p)\n");
  bench.enter("Function", "total (1 < 0 && true)");
  bench.enter("Values", "4 1 3 7 2 2 9 8");
  bench.click("Next round");
  for (const auto& [tab, name] : {std::pair{0, "Cube"}, {1, "Diagram of rounds"}, {2, "Rounds over n"}}) {
    CAPTURE(name);
    bench.open_tab(tab);
    const auto& picture = bench.get<Picture>(name);
    picture.save(folder.path("a.svg"));
    const QSvgRenderer svg(QString::fromStdString(folder.path("a.svg")));
    CHECK(svg.isValid());
    CHECK_THAT(folder.read("a.svg"), Catch::Contains(tab == 1 ? ">36<" : "&lt; 0 &amp;&amp;"));
    picture.save(folder.path("a.PNG"));
    const QImage image(QString::fromStdString(folder.path("a.PNG")), "PNG");
    CHECK(image.size() == svg.viewBox().size() * 2);
    CHECK(pixels_like(image, tab == 2 ? theme().accent : theme().up) > 500);
    CHECK_THROWS_AS(picture.save(folder.path("absent/a.svg")), Error);
  }
  bench.open_tab(1);
  screenshot(bench.view, "machine-rounds-3");
  QTimer::singleShot(0, &bench.view, [&] {
    auto* name = bench.view.findChild<QFileDialog*>()->findChild<QLineEdit*>("fileNameEdit");
    name->setText(QString::fromStdString(folder.path("chosen")));
    QTest::keyClick(name, Qt::Key_Return);
  });
  bench.click("Diagram of rounds: Save picture…");
  CHECK_THAT(folder.read("chosen.svg"), Catch::Contains("bottom-up"));
}

TEST_CASE("the decomposition shows each theorem, or why there is none", "[decomposition]") {
  Bench<DecompositionView> bench(
      "import \"paper.pwl\"\npartial fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)\n");
  const auto listing = [&](const char* name) {
    return bench.get<QPlainTextEdit>(name).toPlainText().toStdString();
  };
  bench.enter("Function", "sms");
  CHECK(bench.text("Class") == "HDF");
  CHECK(bench.text("Verdict of Theorem 6") == "proved");
  CHECK_THAT(bench.text("Grounds of Theorem 6"), Catch::Contains("Levels 0 to 6"));
  CHECK_THAT(bench.text("Cost"), Catch::StartsWith("rounds  2 * n\n"));
  CHECK_THAT(listing("Source of the factors"), Catch::Contains("sms_down = HDF"));
  CHECK_FALSE(listing("Program of one node").empty());
  screenshot(bench.view, "decomposition-hdf");

  bench.enter("Function", "fft");
  for (const QString theorem : {"9", "10", "12"})
    CHECK(bench.text("Verdict of Theorem " + theorem) == "proved");
  screenshot(bench.view, "decomposition-cdf");
  bench.open_tab(2);
  screenshot(bench.view, "decomposition-program");
  bench.open_tab(0);

  bench.enter("Function", "gray");
  CHECK(bench.text("Subterm") == "rev (gray q)");
  CHECK(listing("Source of the factors").empty());
  screenshot(bench.view, "decomposition-general");

  bench.enter("Function", "fib");
  bench.open_tab(3);
  const auto& flow = bench.get<FlowPicture>("Flow graph");
  REQUIRE(eventually([&] { return !flow.graphs().empty(); }));
  CHECK_THAT(flow.accessibleDescription().toStdString(), Catch::StartsWith("fib, 1 call group,"));
  screenshot(bench.view, "decomposition-flow");

  bench.document.replace_text("fib = 1\n");
  CHECK(flow.graphs().empty());
  CHECK_THROWS(bench.text("Class"));
}

}  // namespace tiezip::gui
