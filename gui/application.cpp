#include "gui/application.hpp"

#include <QIcon>
#include <QKeyEvent>
#include <QPalette>
#include <QSettings>
#include <clocale>

#include "gui/theme.hpp"

namespace tiezip::gui {

Application::Application(int& argc, char** argv) : QApplication(argc, argv) {
  // QApplication takes on the user's locale, but 1.5 must mean the same here as in a spec.
  std::setlocale(LC_NUMERIC, "C");
  QLocale::setDefault(QLocale::c());
  setOrganizationName("tiezip");
  setApplicationName("tiezip");
  setApplicationVersion(TIEZIP_VERSION);
  setDesktopFileName("tiezip");
  setWindowIcon(QIcon::fromTheme("tiezip"));
  const QSettings settings;
  const bool is_desktop_dark = palette().window().color().lightness() < 128;
  ThemeSwitch::instance().set_dark(settings.value("dark", is_desktop_dark).toBool());
  ThemeSwitch::instance().set_code_size(settings.value("code_size", theme().code.pointSize()).toInt());
}

// On X11 a text field takes these two for editing, as Emacs does, and the menus would never see them.
bool Application::notify(QObject* receiver, QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride) {
    const QKeyCombination keys = dynamic_cast<QKeyEvent&>(*event).keyCombination();
    if (keys == (Qt::CTRL | Qt::Key_D) || keys == (Qt::CTRL | Qt::Key_E)) {
      event->ignore();
      return false;
    }
  }
  return QApplication::notify(receiver, event);
}

}  // namespace tiezip::gui
