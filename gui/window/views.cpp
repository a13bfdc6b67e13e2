#include <QDialog>
#include <QMenu>
#include <QTabWidget>

#include "gui/decomposition/decomposition_view.hpp"
#include "gui/derivation/derivation_view.hpp"
#include "gui/fp/algebra_view.hpp"
#include "gui/fp/tree_view.hpp"
#include "gui/machine/machine_view.hpp"
#include "gui/tasks/dialogs.hpp"
#include "gui/window/main_window.hpp"
#include "gui/wording.hpp"

namespace tiezip::gui {

void MainWindow::add_views(QMenu& menu) {
  add_view("Editor", {editor_});

  auto* derivation = new DerivationView(document_);
  add_view("Derivation", {derivation, ".pwl", [derivation](const OutlineEntry& entry) {
                            if (entry.form != OutlineEntry::Form::Example) derivation->open(entry.name);
                          }});
  add_view_command(menu, "derive", "&Derive", Qt::CTRL | Qt::Key_D, views_.back());
  connect(&document_, &Document::draft_recovered, derivation,
          [this, derivation] { tabs_->setCurrentWidget(derivation); });

  const auto add_function_view = [&](const QString& title, const QString& command, const QKeySequence& keys,
                                     FunctionView* widget, std::string_view extension = ".pwl") {
    const View view{widget, extension, [widget](const OutlineEntry& entry) {
                      if (entry.form == OutlineEntry::Form::Definition) widget->show_function(entry.name);
                    }};
    add_view(title, view);
    add_view_command(menu, title.toLower(), command, keys, view);
  };
  add_function_view("Decomposition", "Show the &factors", Qt::Key_F7, new DecompositionView(document_));
  add_function_view("Machine", "Watch on the &cube", Qt::SHIFT | Qt::Key_F7, new MachineView(document_));

  auto* algebra = new AlgebraView(document_);
  add_view("Algebra", {algebra, ".fp", [algebra](const OutlineEntry& entry) { algebra->open(entry.name); }});
  add_view_command(menu, "algebra", "&Derive", Qt::CTRL | Qt::Key_D, views_.back());
  add_function_view("Tree", "Watch on the &tree", Qt::SHIFT | Qt::Key_F7, new TreeView(document_), ".fp");

  const qsizetype views = menu.actions().size();
  menu.addSeparator();
  add_document_command(menu, "&Run on data…", Qt::CTRL | Qt::Key_R, [this] {
    show_dialog(run_dialog(document_, checker_, subject(), this));
  })->setObjectName("run");
  add_document_command(menu, "&Export a proof…", Qt::CTRL | Qt::Key_E, [this] {
    show_dialog(proof_dialog(document_, checker_, subject(), this));
  })->setObjectName("export_proof");
  add_document_command(menu, "Export a &schedule…", {}, [this] {
    show_dialog(schedule_dialog(document_, checker_, subject(), this));
  })->setObjectName("export_schedule");
  add_document_command(menu, "Export the &verdicts…", {}, [this] {
    show_dialog(verdicts_dialog(document_, this));
  })->setObjectName("export_verdicts");
  for (QAction* task : menu.actions().sliced(views)) offer_only_for(".pwl", *task);
}

void MainWindow::add_view(const QString& title, View view) {
  tabs_->addTab(view.widget, title);
  views_.push_back(std::move(view));
}

void MainWindow::add_view_command(QMenu& menu, const QString& name, const QString& text,
                                  const QKeySequence& keys, const View& view) {
  QAction* const action = add_document_command(menu, text, keys, [this, view] {
    tabs_->setCurrentWidget(view.widget);
    view.widget->setFocus();
    const auto follow = [this, view] {
      if (const OutlineEntry* entry = checker_.entry_at(editor_->text().line())) view.follow(*entry);
    };
    if (checker_.state() != Checker::State::Reading) return follow();
    connect(&document_, &Document::loaded, this, follow, Qt::SingleShotConnection);
  });
  action->setObjectName(name);
  offer_only_for(view.extension, *action);
}

void MainWindow::offer_only_for(std::string_view extension, QAction& action) {
  const auto show_if_suitable = [this, extension, &action] {
    action.setVisible(extension.empty() || extension == document_.kind().extension);
  };
  connect(&files_.file(), &DocumentFile::settled, &action, show_if_suitable);
  show_if_suitable();
}

void MainWindow::show_dialog(QDialog* dialog) {
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->show();
}

QString MainWindow::subject() const {
  const OutlineEntry* entry = checker_.entry_at(editor_->text().line());
  return entry ? qt_text(entry->name) : "";
}

}  // namespace tiezip::gui
