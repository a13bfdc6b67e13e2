#include <QApplication>
#include <QGridLayout>
#include <QInputDialog>
#include <QLabel>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QTabWidget>

#include "gui/editor/outline_view.hpp"
#include "gui/editor/typing.hpp"
#include "gui/theme.hpp"
#include "gui/window/main_window.hpp"
#include "gui/wording.hpp"
#include "rewriter/base/limits.hpp"

namespace tiezip::gui {
namespace {

QString menu_text(QString text) { return text.replace('&', "&&"); }

void set_code_size(int size) {
  ThemeSwitch::instance().set_code_size(size);
  QSettings().setValue("code_size", theme().code.pointSize());
}

QDialog* shortcuts_dialog(const QMenuBar& bar, QWidget* parent) {
  constexpr int kColumns = 3;
  auto* dialog = new QDialog(parent);
  dialog->setWindowTitle("Shortcuts");
  auto* grid = new QGridLayout(dialog);
  grid->setContentsMargins(20, 16, 20, 16);
  grid->setHorizontalSpacing(32);
  grid->setVerticalSpacing(16);
  for (const QAction* title : bar.actions()) {
    QString rows;
    for (const QAction* action : title->menu()->actions()) {
      const QString keys = action->shortcut().toString() + action->text().section('\t', 1);
      if (!keys.isEmpty())
        rows += "<tr><td>" + action->iconText().section('\t', 0, 0) + "&nbsp;&nbsp;<td>" + keys;
    }
    if (title == bar.actions().back()) continue;
    grid->addWidget(new QLabel("<b>" + title->iconText() + "</b><table>" + rows + "</table>"),
                    grid->count() / kColumns, grid->count() % kColumns, Qt::AlignTop);
  }
  return dialog;
}

}  // namespace

QAction* MainWindow::add_command(QMenu& menu, const QString& text, const QKeySequence& keys,
                                 const std::function<void()>& action) {
  auto* command = new QAction(text, this);
  command->setShortcut(keys);
  connect(command, &QAction::triggered, this, action);
  menu.addAction(command);
  return command;
}

QAction* MainWindow::add_document_command(QMenu& menu, const QString& text, const QKeySequence& keys,
                                          const std::function<void()>& action) {
  return document_commands_.emplace_back(add_command(menu, text, keys, action));
}

void MainWindow::add_editor_command(QMenu& menu, const QString& text, const QKeySequence& keys,
                                    const std::function<void()>& action) {
  add_document_command(menu, text, keys, [this, action] {
    tabs_->setCurrentWidget(editor_);
    action();
  });
}

void MainWindow::add_menus() {
  add_file_menu(*menuBar()->addMenu("&File"));
  add_edit_menu(*menuBar()->addMenu("&Edit"));
  add_go_menu(*menuBar()->addMenu("&Go"));
  add_check_menu(*menuBar()->addMenu("&Check"));
  add_views(*menuBar()->addMenu("&Tools"));
  add_view_menu(*menuBar()->addMenu("&View"));
  QMenu& help = *menuBar()->addMenu("&Help");
  add_command(help, "&Shortcuts", Qt::Key_F1, [this] { show_dialog(shortcuts_dialog(*menuBar(), this)); });
  add_command(help, "&About", {}, [this] {
    QMessageBox::about(this, "About tiezip",
                       "tiezip " TIEZIP_VERSION "\nA theorem-checked workbench for powerlists.");
  });
  add_command(help, "About &Qt", {}, &QApplication::aboutQt);
}

void MainWindow::add_file_menu(QMenu& menu) {
  add_command(menu, "&New", Qt::CTRL | Qt::Key_N, [this] { files_.start_new(); });
  add_command(menu, "New &window", Qt::CTRL | Qt::SHIFT | Qt::Key_N, [] { open_another(); });
  add_command(menu, "&Open…", Qt::CTRL | Qt::Key_O, [this] { files_.choose_and_open(); });
  QMenu* recent = menu.addMenu("Open &recent");
  QMenu* examples = menu.addMenu("Open an &example");
  connect(&menu, &QMenu::aboutToShow, this, [=, this] {
    recent->clear();
    for (const QString& path : recent_files())
      recent->addAction(menu_text(path), this, [this, path] { files_.open(path.toStdString()); });
    recent->setEnabled(!recent->isEmpty());
    examples->clear();
    for (const LibraryExample& example : library_examples()) {
      examples->addAction(menu_text(qt_text(example.path.filename().string())), this,
                          [this, example] { files_.open_example(example.path); });
    }
  });
  menu.addSeparator();
  add_document_command(menu, "&Save", Qt::CTRL | Qt::Key_S, [this] {
    if (!files_.save()) return;
    remark(document_.drafts().empty() ? "Saved " + qt_text(document_.path().string()) : files_.left_out());
  });
  add_document_command(menu, "Save &as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { files_.save_as(); });
  menu.addSeparator();
  add_command(menu, "&Close", Qt::CTRL | Qt::Key_W, [this] { close(); });
  add_command(menu, "&Quit", Qt::CTRL | Qt::Key_Q, &QApplication::closeAllWindows);
}

// Each view and each field handles these keys itself, so the menu only names them.
void MainWindow::edit_in_focus(const char* command) {
  if (auto* own = tabs_->currentWidget()->findChild<QAction*>(command)) return own->trigger();
  QWidget* field = QApplication::focusWidget();
  if (field && field->metaObject()->indexOfSlot(QByteArray(command) + "()") >= 0) {
    QMetaObject::invokeMethod(field, command);
  } else if (tabs_->currentWidget() == editor_) {
    QMetaObject::invokeMethod(&editor_->text(), command);
  }
}

void MainWindow::add_edit_menu(QMenu& menu) {
  for (const auto& [text, command] : {std::pair{"&Undo\tCtrl+Z", "undo"},
                                      {"&Redo\tCtrl+Shift+Z", "redo"},
                                      {"Cu&t\tCtrl+X", "cut"},
                                      {"&Copy\tCtrl+C", "copy"},
                                      {"&Paste\tCtrl+V", "paste"}}) {
    add_document_command(menu, text, {}, [this, name = command] { edit_in_focus(name); });
  }
  menu.addSeparator();
  add_editor_command(menu, "&Find and replace", Qt::CTRL | Qt::Key_F, [this] { editor_->find_bar().open(); });
  add_editor_command(menu, "Find &next", Qt::Key_F3, [this] { editor_->find_bar().find_next(); });
  add_editor_command(menu, "Find pre&vious", Qt::SHIFT | Qt::Key_F3,
                     [this] { editor_->find_bar().find_previous(); });
  menu.addSeparator();
  add_editor_command(menu, "Toggle co&mment", Qt::CTRL | Qt::Key_Slash,
                     [this] { toggle_comment(editor_->text().textCursor()); });
  QMenu& symbols = *menu.addMenu("Insert a &symbol");
  for (const SymbolAbbreviation& each : symbol_abbreviations()) {
    add_editor_command(symbols,
                       qt_text(each.symbol) + "   for " + qt_text(each.plain) + '\t' + qt_text(each.typed),
                       {}, [this, each] { editor_->text().insertPlainText(qt_text(each.symbol)); });
  }
}

void MainWindow::add_go_menu(QMenu& menu) {
  CodeEditor* text = &editor_->text();
  add_editor_command(menu, "Go to the &definition", Qt::Key_F12, [text] { text->go_to_definition(); });
  add_editor_command(menu, "Go to the next &problem", Qt::Key_F8, [text] { text->go_to_next_problem(); });
  add_editor_command(menu, "Go to a &line…", Qt::CTRL | Qt::Key_G, [this, text] {
    bool is_given = false;
    const int line = QInputDialog::getInt(this, "Go to a line", "Line", static_cast<int>(text->line()), 1,
                                          text->blockCount(), 1, &is_given);
    if (is_given) text->go_to(line);
  });
  add_editor_command(menu, "Go &back", Qt::CTRL | Qt::Key_B, [text] { text->go_back(); });
  add_document_command(menu, "Go to the &outline", Qt::CTRL | Qt::SHIFT | Qt::Key_O,
                       [this] { outline_->setFocus(); });
  add_editor_command(menu, "Go to the &verdicts", Qt::CTRL | Qt::Key_I,
                     [this] { editor_->info().setFocus(); });
}

void MainWindow::add_check_menu(QMenu& menu) {
  add_document_command(menu, "Check &again", Qt::Key_F5, [this] { document_.load_again(); });
  add_document_command(menu, "&Stop checking", Qt::SHIFT | Qt::Key_F5, [this] { checker_.stop(); });
  menu.addSeparator();
  const auto ask_limit = [this](const char* key, const QString& label, int value, int least, int most) {
    bool is_given = false;
    value = QInputDialog::getInt(this, "Check", label, value, least, most, 1, &is_given);
    if (!is_given) return;
    QSettings().setValue(key, value);
    document_.load_again();
  };
  add_document_command(menu, "Highest &level…", {}, [=] {
    ask_limit("max_level", "Where no proof is found, check each n up to",
              Checker::request_for(nullptr).max_level, 0, limits::kEvaluatedLevel);
  });
  add_document_command(menu, "&Time for each claim…", {}, [=] {
    constexpr int kDay = 86400;
    ask_limit("timeout", "Seconds for each claim", static_cast<int>(Checker::request_for(nullptr).timeout), 1,
              kDay);
  });
}

void MainWindow::add_view_menu(QMenu& menu) {
  for (int tab = 0; tab < tabs_->count(); ++tab) {
    const std::string_view extension = views_[tab].extension;
    const auto before = std::count_if(views_.begin(), views_.begin() + tab, [&](const View& view) {
      return view.extension.empty() || view.extension == extension;
    });
    const auto show_tab = [this, tab] {
      tabs_->setCurrentIndex(tab);
      tabs_->currentWidget()->setFocus();
    };
    offer_only_for(extension,
                   *add_document_command(menu, tabs_->tabText(tab),
                                         Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + before), show_tab));
  }
  menu.addSeparator();
  QAction* dark = add_command(menu, "&Dark theme", Qt::CTRL | Qt::SHIFT | Qt::Key_D, [] {
    ThemeSwitch::instance().set_dark(!theme().is_dark);
    QSettings().setValue("dark", theme().is_dark);
  });
  dark->setCheckable(true);
  connect(&menu, &QMenu::aboutToShow, this, [dark] { dark->setChecked(theme().is_dark); });
  QAction* wrap = add_command(menu, "&Wrap long lines", {}, [] {});
  wrap->setCheckable(true);
  wrap->setChecked(true);
  connect(wrap, &QAction::toggled, this, [this](bool wraps) {
    editor_->text().setLineWrapMode(wraps ? QPlainTextEdit::WidgetWidth : QPlainTextEdit::NoWrap);
    QSettings().setValue("wrap", wraps);
  });
  wrap->setChecked(QSettings().value("wrap", true).toBool());
  add_command(menu, "&Larger text", {}, [] {
    set_code_size(theme().code.pointSize() + 1);
  })->setShortcuts({QKeySequence(Qt::CTRL | Qt::Key_Plus), QKeySequence(Qt::CTRL | Qt::Key_Equal)});
  add_command(menu, "&Smaller text", Qt::CTRL | Qt::Key_Minus,
              [] { set_code_size(theme().code.pointSize() - 1); });
  add_command(menu, "&Usual text size", Qt::CTRL | Qt::Key_0, [] { set_code_size(kUsualCodeSize); });
}

}  // namespace tiezip::gui
