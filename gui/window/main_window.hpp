#pragma once

#include <QMainWindow>

#include "gui/editor/editor_view.hpp"
#include "gui/files/file_commands.hpp"

class QStackedWidget;
class QTabWidget;

namespace tiezip::gui {

class OutlineView;

// One document, with its outline and a tab for each view of it.
class MainWindow : public QMainWindow {
 public:
  MainWindow();
  ~MainWindow() override;

  // One that deletes itself when it is closed.
  static MainWindow& open_another();

  Document& document() { return document_; }
  const Checker& checker() const { return checker_; }
  FileCommands& files() { return files_; }

  // Offers, one after another, what windows that were killed had not saved.
  void offer_lost_work();

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  struct View {
    QWidget* widget = nullptr;
    std::string_view extension;                         // of the files that it suits; empty for all
    std::function<void(const OutlineEntry&)> follow{};  // what a choice in the outline does while it is shown
  };

  // In views.cpp.
  void add_views(QMenu& menu);
  void add_view(const QString& title, View view);
  // Adds to the menu a command that works on the declaration at the caret.
  void add_view_command(QMenu& menu, const QString& name, const QString& text, const QKeySequence& keys,
                        const View& view);
  // Hides the command, and frees its keys, while a file of another kind is open.
  void offer_only_for(std::string_view extension, QAction& action);
  void show_dialog(QDialog* dialog);
  QString subject() const;

  // In menus.cpp.
  void add_menus();
  void add_file_menu(QMenu& menu);
  void add_edit_menu(QMenu& menu);
  void add_go_menu(QMenu& menu);
  void add_check_menu(QMenu& menu);
  void add_view_menu(QMenu& menu);
  QAction* add_command(QMenu& menu, const QString& text, const QKeySequence& keys,
                       const std::function<void()>& action);
  // One that is off while the welcome page is shown.
  QAction* add_document_command(QMenu& menu, const QString& text, const QKeySequence& keys,
                                const std::function<void()>& action);
  // One that also turns to the editor.
  void add_editor_command(QMenu& menu, const QString& text, const QKeySequence& keys,
                          const std::function<void()>& action);
  void edit_in_focus(const char* command);

  void lay_out();
  void connect_parts();
  void show_welcome(bool is_shown);
  void show_title();
  void show_place(const Location& place);
  void choose(const OutlineEntry& entry);
  void remark(const QString& text);

  Document document_;
  Checker checker_{document_};
  FileCommands files_{document_, *this};
  Banner* recovery_banner_;
  QStackedWidget* pages_;
  OutlineView* outline_;
  QTabWidget* tabs_;
  EditorView* editor_;
  std::vector<View> views_;
  std::vector<QAction*> document_commands_;
  std::vector<LostWork> lost_work_;
};

}  // namespace tiezip::gui
