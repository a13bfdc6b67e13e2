#include <QThreadPool>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "gui/application.hpp"
#include "gui/window/main_window.hpp"
#include "rewriter/base/deep_stack.hpp"

namespace tiezip::gui {
namespace {

[[noreturn]] void refuse(const std::string& message, const char* remedy) {
  std::fprintf(stderr, "tiezip: error: %s\n", message.c_str());
  if (*remedy) std::fprintf(stderr, "  %s\n", remedy);
  std::_Exit(2);
}

constexpr const char* kDisplayRemedy =
    "set DISPLAY, WAYLAND_DISPLAY or QT_QPA_PLATFORM; the other commands need no display";

// Qt would abort if it cannot reach the display.
void refuse_if_fatal(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
  if (type == QtFatalMsg) refuse("the display cannot be opened", kDisplayRemedy);
  std::fprintf(stderr, "%s\n", qPrintable(message));
}

[[noreturn]] void run(char** argv, const char* file) {
  if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                          qEnvironmentVariableIsEmpty))
    refuse("there is no display for the workbench", kDisplayRemedy);
  int only_the_program = 1;
  const QtMessageHandler usual = qInstallMessageHandler(refuse_if_fatal);
  const Application application(only_the_program, argv);
  qInstallMessageHandler(usual);
  MainWindow& window = MainWindow::open_another();
  try {
    if (file) window.files().file().open(file);
  } catch (const Error& error) {
    refuse(error.what(), error.remedy().c_str());
  }
  window.offer_lost_work();
  const int status = QApplication::exec();
  // The jobs are cancelled, but one may be in a step that cannot be interrupted.
  constexpr int kLastWaitMs = 1000;
  QThreadPool::globalInstance()->waitForDone(kLastWaitMs);
  std::_Exit(status);
}

}  // namespace
}  // namespace tiezip::gui

int main(int argc, char** argv) {
  if (argc > 2 || (argc == 2 && argv[1][0] == '-'))
    tiezip::gui::refuse("the workbench takes one file at most, and no options", "see `tiezip gui --help`");
  // A file that passes its size limit is then an ordinary write error.
  std::signal(SIGXFSZ, SIG_IGN);
  tiezip::on_deep_stack([&] { tiezip::gui::run(argv, argc == 2 ? argv[1] : nullptr); });
}
