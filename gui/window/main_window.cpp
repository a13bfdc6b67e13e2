#include "gui/window/main_window.hpp"

#include <QApplication>
#include <QCloseEvent>
#include <QDialog>
#include <QLabel>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabWidget>
#include <QVBoxLayout>

#include "gui/editor/outline_view.hpp"
#include "gui/window/welcome_page.hpp"
#include "gui/wording.hpp"

namespace tiezip::gui {
namespace {

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code absent;
  return a == b || std::filesystem::equivalent(a, b, absent);
}

MainWindow* window_with(const std::filesystem::path& file) {
  for (QWidget* widget : QApplication::topLevelWidgets()) {
    auto* window = dynamic_cast<MainWindow*>(widget);
    if (window && window->isVisible() && is_same_file(window->document().path(), file)) return window;
  }
  return nullptr;
}

}  // namespace

MainWindow::MainWindow()
    : recovery_banner_(new Banner("Unsaved work")),
      pages_(new QStackedWidget),
      outline_(new OutlineView(checker_)),
      tabs_(new QTabWidget),
      editor_(new EditorView(document_, checker_)) {
  setAcceptDrops(true);
  lay_out();
  add_menus();
  connect_parts();
  show_welcome(true);
  show_title();
  if (!restoreGeometry(QSettings().value("geometry").toByteArray()))
    resize(QSize(1280, 800).boundedTo(screen()->availableSize()));
}

// Qt would delete the views only after the members that they refer to. No signal may reach one that is half
// gone.
MainWindow::~MainWindow() {
  qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
  for (QObject* part :
       std::initializer_list<QObject*>{&document_, &document_.contents(), &checker_, tabs_, &editor_->text()})
    part->blockSignals(true);
  delete centralWidget();
}

MainWindow& MainWindow::open_another() {
  auto* window = new MainWindow;
  window->setAttribute(Qt::WA_DeleteOnClose);
  window->show();
  return *window;
}

void MainWindow::lay_out() {
  tabs_->setAccessibleName("Views");
  tabs_->setDocumentMode(true);
  outline_->setMinimumWidth(170);
  auto* work = new QSplitter;
  work->addWidget(outline_);
  work->addWidget(tabs_);
  work->setCollapsible(1, false);
  work->setSizes({1700, 8300});
  pages_->addWidget(new WelcomePage(files_));
  pages_->addWidget(work);
  setCentralWidget(new QWidget);
  auto* column = new QVBoxLayout(centralWidget());
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addWidget(recovery_banner_);
  column->addWidget(&files_.disk_banner());
  column->addWidget(pages_, 1);
}

void MainWindow::connect_parts() {
  auto* summary = new QLabel;
  auto* caret = new QLabel;
  summary->setAccessibleName("Summary");
  caret->setAccessibleName("Caret");
  caret->setIndent(16);
  statusBar()->addPermanentWidget(summary);
  statusBar()->addPermanentWidget(caret);
  CodeEditor* text = &editor_->text();
  const auto show_status = [=, this] {
    summary->setText(checker_.summary());
    caret->setText(
        QString("Line %1, column %2").arg(text->line()).arg(text->textCursor().positionInBlock() + 1));
  };
  connect(&checker_, &Checker::updated, this, show_status);
  connect(text, &CodeEditor::cursorPositionChanged, this, show_status);
  const auto follow_caret = [=, this] { outline_->show_line(text->line()); };
  connect(text, &CodeEditor::cursorPositionChanged, this, follow_caret);
  connect(&document_, &Document::loaded, this, follow_caret);
  connect(text, &CodeEditor::remarked, this, &MainWindow::remark);
  connect(text, &CodeEditor::wants_other_file, this, &MainWindow::show_place);
  connect(&editor_->info(), &InfoPanel::wants_place, this, &MainWindow::show_place);
  connect(&editor_->info(), &InfoPanel::wants_command, this, [this](const QString& name) {
    if (auto* action = findChild<QAction*>(name, Qt::FindDirectChildrenOnly)) action->trigger();
  });
  connect(outline_, &OutlineView::chosen, this, &MainWindow::choose);
  connect(&document_, &Document::was_reset, this, [this] {
    show_welcome(false);
    tabs_->setCurrentWidget(editor_);
    editor_->setFocus();
  });
  connect(&document_, &Document::drafts_changed, this, &MainWindow::show_title);
  connect(&document_.contents(), &QTextDocument::modificationChanged, this, &MainWindow::show_title);
  connect(&files_.file(), &DocumentFile::settled, this, [this] {
    show_title();
    for (const View& view : views_)
      tabs_->setTabVisible(tabs_->indexOf(view.widget),
                           view.extension.empty() || view.extension == document_.kind().extension);
  });
  connect(&files_.file(), &DocumentFile::reloaded, this,
          [this] { remark("Reloaded from disk; undo goes back"); });
  connect(&files_.journal(), &Journal::failed, this, &MainWindow::remark);
}

void MainWindow::offer_lost_work() {
  if (lost_work_.empty()) lost_work_ = find_lost_work();
  if (lost_work_.empty()) return;
  const LostWork& work = lost_work_.front();
  const auto answer = [this](const std::function<void(const LostWork&)>& action) {
    return [this, action] {
      action(lost_work_.front());
      lost_work_.erase(lost_work_.begin());
      if (!lost_work_.empty()) offer_lost_work();
    };
  };
  const auto recover = [this](const LostWork& lost) {
    const bool is_free =
        !document_.is_modified() && (document_.path().empty() || is_same_file(document_.path(), lost.path));
    (is_free ? *this : open_another()).files_.journal().recover(lost);
  };
  recovery_banner_->ask(
      QString("tiezip ended before %1 was saved (%2).")
          .arg(qt_text(
                   (work.drafts.empty() ? "your work on " : "your " + work.drafts.begin()->first + " in ") +
                   (work.path.empty() ? work.name : work.path.string())),
               work.time.toString("yyyy-MM-dd hh:mm")),
      {{"Recover", answer(recover)},
       {"Discard", answer(&LostWork::discard)},
       {"Later", answer([](const LostWork&) {})}});
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!files_.let_go()) return event->ignore();
  QSettings().setValue("geometry", saveGeometry());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (event->mimeData()->urls().value(0).isLocalFile()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  files_.open(event->mimeData()->urls().value(0).toLocalFile().toStdString());
}

void MainWindow::show_welcome(bool is_shown) {
  pages_->setCurrentIndex(is_shown ? 0 : 1);
  statusBar()->setVisible(!is_shown);
  for (QAction* action : document_commands_) action->setEnabled(!is_shown);
}

void MainWindow::show_title() {
  const QString name = qt_text(files_.file().name()).replace("[*]", "[*][*]");
  setWindowTitle(name.isEmpty() ? "tiezip[*]" : name + "[*] – tiezip");
  setWindowModified(document_.is_modified());
}

void MainWindow::show_place(const Location& place) {
  MainWindow* window = place.file == document_.source_path().string() ? this : window_with(place.file);
  if (!window) {
    window = &open_another();
    window->files_.open(place.file);
  }
  window->tabs_->setCurrentWidget(window->editor_);
  window->editor_->text().go_to(place.line, place.column);
  window->raise();
  window->activateWindow();
}

void MainWindow::choose(const OutlineEntry& entry) {
  editor_->text().go_to(entry.line);
  const auto shown = std::ranges::find(views_, tabs_->currentWidget(), &View::widget);
  if (shown->follow) shown->follow(entry);
}

void MainWindow::remark(const QString& text) {
  constexpr int kShownMs = 6000;
  statusBar()->showMessage(text, kShownMs);
}

}  // namespace tiezip::gui
