// From a key that moves the selection to the painted list of rules, on a term of 1,000 nodes.
#include <QApplication>
#include <QElapsedTimer>
#include <QListWidget>
#include <QTextEdit>
#include <algorithm>
#include <random>

#include <QtTest/qtestkeyboard.h>
#include <fmt/core.h>

#include "gui/derivation/derivation_view.hpp"
#include "rewriter/base/deep_stack.hpp"

namespace tiezip::gui {
namespace {

constexpr int kNodes = 1000;
constexpr int kSelections = 100;
constexpr double kTargetMs = 50;

// Of exactly that many nodes, at the level of p.
std::string random_term(int nodes, std::mt19937& random) {
  if (nodes == 1) return random() % 2 == 0 ? "p" : "q";
  if (nodes == 2 || random() % 3 == 0) {
    const char* const function = std::array{"rev", "inv", "rr", "gray"}[random() % 4];
    return fmt::format("{} ({})", function, random_term(nodes - 1, random));
  }
  const int left = 1 + static_cast<int>(random() % (nodes - 2));
  const char* const sign = std::array{"+", "-", "*"}[random() % 3];
  const std::string first = random_term(left, random);
  return fmt::format("({}) {} ({})", first, sign, random_term(nodes - 1 - left, random));
}

template <class Widget>
Widget& child_named(const QWidget& parent, const QString& name) {
  const auto children = parent.findChildren<Widget*>();
  return **std::ranges::find(children, name, &QWidget::accessibleName);
}

void wait_until(const std::function<bool()>& condition) {
  while (!condition()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  QApplication::processEvents();
}

bool measure() {
  std::mt19937 random(1);
  Document document;
  DerivationView view(document);
  view.resize(1000, 720);
  view.show();
  document.reset({}, fmt::format("import \"permutations.pwl\"\ntheorem big p q : {} = p\n",
                                 random_term(kNodes, random)));
  view.open("big");
  auto& rules = child_named<QListWidget>(view, "Rules");
  auto& term = child_named<QTextEdit>(view, "Left side");
  const auto has_rules = [&] { return rules.count() > 0; };
  wait_until(has_rules);
  std::vector<double> times;
  QElapsedTimer timer;
  while (times.size() < kSelections) {
    timer.start();
    QTest::keyClick(
        &term, std::array{Qt::Key_Down, Qt::Key_Down, Qt::Key_Right, Qt::Key_Up, Qt::Key_Home}[random() % 5]);
    // The list stays if the selection had nowhere to go.
    if (has_rules()) continue;
    wait_until(has_rules);
    times.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
  }
  std::ranges::sort(times);
  fmt::print("rules for a selection, {} nodes: median {:.1f} ms, worst {:.1f} ms (target {} ms)\n", kNodes,
             times[times.size() / 2], times.back(), kTargetMs);
  timer.start();
  rules.setCurrentRow(0);
  QTest::keyClick(&term, Qt::Key_Return);
  wait_until([&] { return !view.driver().is_busy() && has_rules(); });
  fmt::print("applying one, until the next rules are up: {} ms\n", timer.elapsed());
  return times.back() < kTargetMs && view.driver().session()->can_undo();
}

}  // namespace
}  // namespace tiezip::gui

int main(int argc, char** argv) {
  bool meets_target = false;
  tiezip::on_deep_stack([&] {
    const QApplication application(argc, argv);
    meets_target = tiezip::gui::measure();
  });
  return meets_target ? 0 : 1;
}
