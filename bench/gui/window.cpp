// How soon the window is up, and the longest that the GUI thread keeps the user waiting in a long spec.
#include <QElapsedTimer>
#include <QProcess>
#include <QTemporaryDir>
#include <QTimer>

#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestsystem.h>
#include <fmt/core.h>

#include "gui/application.hpp"
#include "gui/window/main_window.hpp"
#include "rewriter/base/deep_stack.hpp"
#include "rewriter/base/files.hpp"

namespace tiezip::gui {
namespace {

constexpr int kLines = 5000;

std::string long_spec() {
  std::string text;
  for (int i = 0; i < kLines / 5; ++i) {
    text += fmt::format(
        "-- Function {0}.\nf{0} [x]     = [x * {0}]\nf{0} (p | q) = f{0} (p + q) | f{0} (p - q)\n"
        "example f{0} [1, 0] = [{0}, {0}]\ntheorem t{0} p q : f{0} (p | q) = f{0} (p + q) | f{0} (p - q)\n",
        i);
  }
  return text;
}

// From before the process is made until it has drawn its window.
qint64 start_ms(const QStringList& file) {
  QElapsedTimer clock;
  clock.start();
  QProcess child;
  child.start(QCoreApplication::applicationFilePath(), QStringList("--show") + file);
  if (!child.waitForReadyRead()) throw std::runtime_error("the window did not come up");
  const qint64 elapsed = clock.elapsed();
  child.waitForFinished();
  return elapsed;
}

void show(MainWindow& window, const char* file) {
  window.show();
  if (file) window.files().open(file);
  window.offer_lost_work();
  if (!QTest::qWaitForWindowExposed(&window)) throw std::runtime_error("the window did not come up");
  window.repaint();
}

// Bursts of keys, with pauses in which the spec is read and checked again.
qint64 longest_stall_ms(MainWindow& window) {
  auto& editor = *window.findChild<CodeEditor*>();
  editor.go_to(kLines / 2 + 1);
  QElapsedTimer clock;
  qint64 longest = 0;
  QTimer pulse;
  QObject::connect(&pulse, &QTimer::timeout, [&] { longest = std::max(longest, clock.restart()); });
  clock.start();
  pulse.start(1);
  for (const char* burst : {"g x = x + 1\r", "theorem more x : g x = ", "1 + x\r"}) {
    for (const char key : std::string_view(burst)) {
      QTest::keyClick(&editor, key);
      QTest::qWait(40);
    }
    if (!QTest::qWaitFor([&] { return window.checker().state() != Checker::State::Reading; }, 60000))
      throw std::runtime_error("the spec was not read");
    QTest::qWait(1500);
  }
  if (!window.document().spec()) throw std::runtime_error("the spec has an error");
  return longest;
}

void run(int argc, char** argv) {
  const QTemporaryDir home;
  for (const char* folder : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
    qputenv(folder, home.path().toUtf8());
  if (qEnvironmentVariableIsEmpty("DISPLAY")) qputenv("QT_QPA_PLATFORM", "offscreen");
  const Application application(argc, argv);
  MainWindow window;
  if (argc > 1) {
    show(window, argv[2]);
    fmt::print("shown\n");
    std::fflush(stdout);
    return;
  }
  const QString file = home.filePath("long.pwl");
  write_file(file.toStdString(), long_spec());
  fmt::print("window up, welcome page: {} ms\n", std::max({start_ms({}), start_ms({}), start_ms({})}));
  fmt::print("window up, {} lines: {} ms\n", kLines,
             std::max({start_ms({file}), start_ms({file}), start_ms({file})}));
  show(window, qPrintable(file));
  fmt::print("longest stall while typing in {} lines: {} ms\n", kLines, longest_stall_ms(window));
}

}  // namespace
}  // namespace tiezip::gui

int main(int argc, char** argv) {
  tiezip::on_deep_stack([&] { tiezip::gui::run(argc, argv); });
}
