#define CATCH_CONFIG_EXTERNAL_INTERFACES
#include "tests/gui/harness.hpp"

#include <QTemporaryDir>

#include <QtTest/qtestsystem.h>

#include "gui/application.hpp"
#include "gui/theme.hpp"

namespace tiezip::gui {
namespace {

class ApplicationListener : public Catch::TestEventListenerBase {
 public:
  using TestEventListenerBase::TestEventListenerBase;

  void testRunStarting(const Catch::TestRunInfo& /*run*/) override {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
    for (const char* folder : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
      qputenv(folder, home_.path().toUtf8());
    qInstallMessageHandler(
        [](QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& message) {
          // Off screen, Qt says this of each window.
          if (!message.startsWith("This plugin does not support"))
            std::fprintf(stderr, "%s\n", qPrintable(message));
        });
    application_.emplace(argc_, &argv_);
  }
  void testRunEnded(const Catch::TestRunStats& /*run*/) override { application_.reset(); }

 private:
  QTemporaryDir home_;
  std::string program_ = "gui_tests";
  int argc_ = 1;
  char* argv_ = program_.data();
  std::optional<Application> application_;
};

CATCH_REGISTER_LISTENER(ApplicationListener)

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  constexpr int kPatienceMs = 60000;
  return QTest::qWaitFor(condition, kPatienceMs);
}

void load(Document& document, const std::string& text, const std::filesystem::path& path) {
  document.reset(path, text);
  REQUIRE(eventually([&] { return document.spec() || document.error(); }));
}

void show_active(QWidget& widget) {
  widget.show();
  widget.activateWindow();
  REQUIRE(QTest::qWaitForWindowActive(&widget));
}

void screenshot(QWidget& widget, const std::string& name) {
  const QString folder = qEnvironmentVariable("TIEZIP_SCREENSHOTS");
  if (folder.isEmpty()) return;
  for (const bool is_dark : {true, false}) {
    ThemeSwitch::instance().set_dark(is_dark);
    QTest::qWait(100);
    widget.grab().save(folder + '/' + QString::fromStdString(name) + (is_dark ? "-dark.png" : "-light.png"));
  }
}

}  // namespace tiezip::gui
