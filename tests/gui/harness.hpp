#pragma once

#include <QWidget>

#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

#include "gui/document.hpp"
#include "tests/support/catch.hpp"

// Each test runs in one gui::Application, with settings of its own. It is off screen unless QT_QPA_PLATFORM
// says otherwise.
namespace tiezip::gui {

// Handles events until `condition` holds, or gives up after a long time.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

// Gives the document this text, and waits until it is loaded.
void load(Document& document, const std::string& text, const std::filesystem::path& path = {});

// Shows the widget, and waits until it has the focus.
void show_active(QWidget& widget);

// Where TIEZIP_SCREENSHOTS names a folder, saves NAME-light.png and NAME-dark.png there.
void screenshot(QWidget& widget, const std::string& name);

// The descendant with this accessible name: one that is shown, if there is one.
template <class Widget>
Widget& named(const QWidget& parent, const QString& name) {
  for (const bool must_show : {true, false}) {
    for (Widget* child : parent.findChildren<Widget*>()) {
      if (child->accessibleName() == name && (child->isVisible() || !must_show)) return *child;
    }
  }
  throw std::logic_error("no widget is named " + name.toStdString());
}

}  // namespace tiezip::gui
