#pragma once

#include <QWidget>

class QListWidget;

namespace tiezip::gui {

class FileCommands;

// What a window shows before it has a file: ways to start, the shipped specs and the recent files.
class WelcomePage : public QWidget {
 public:
  explicit WelcomePage(FileCommands& files, QWidget* parent = nullptr);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QListWidget* examples_;
  QListWidget* recent_;
};

}  // namespace tiezip::gui
