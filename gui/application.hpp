#pragma once

#include <QApplication>

namespace tiezip::gui {

// Make it on a deep stack, so that the GUI thread may walk terms.
class Application : public QApplication {
 public:
  Application(int& argc, char** argv);

  bool notify(QObject* receiver, QEvent* event) override;
};

}  // namespace tiezip::gui
