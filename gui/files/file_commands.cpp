#include "gui/files/file_commands.hpp"

#include <QFileDialog>
#include <QSettings>

#include "gui/files/question.hpp"
#include "gui/wording.hpp"
#include "workspace/editing/stored_text.hpp"

namespace tiezip::gui {
namespace {

constexpr qsizetype kMostRecentFiles = 10;

QString name_filters() {
  QString filters;
  for (const FileKind& kind : file_kinds())
    filters += qt_text(kind.title) + " (*" + qt_text(kind.extension) + ");;";
  return filters + "All files (*)";
}

}  // namespace

QStringList recent_files() {
  QStringList files = QSettings().value("recent_files").toStringList();
  files.removeIf([](const QString& file) { return !QFileInfo::exists(file); });
  return files;
}

FileCommands::FileCommands(Document& document, QWidget& window)
    : document_(document),
      window_(window),
      file_(document),
      journal_(document, file_),
      disk_banner_(new Banner("Change on disk", &window)) {
  connect(&file_, &DocumentFile::settled, disk_banner_, &Banner::hide);
  connect(&file_, &DocumentFile::settled, this, &FileCommands::remember);
  connect(&file_, &DocumentFile::conflicted, this, [this] {
    disk_banner_->ask(name() + " has changed on disk, and you have unsaved changes. A reload can be undone.",
                      {{"Reload", [this] { attempt([this] { file_.reload(); }); }},
                       {"Keep mine", [this] { file_.overrule_disk(); }}});
  });
  connect(&file_, &DocumentFile::removed, this, [this] {
    disk_banner_->ask(name() + " is no longer on disk.", {{"Save it again", [this] { save(); }},
                                                          {"Not now", [this] { file_.overrule_disk(); }}});
  });
}

bool FileCommands::start_new() {
  return let_go() && attempt([&] { file_.start("untitled.pwl", ""); });
}

bool FileCommands::open(const std::filesystem::path& path) {
  return let_go() && attempt([&] { file_.open(path); });
}

bool FileCommands::open_example(const std::filesystem::path& path) {
  return let_go() &&
         attempt([&] { file_.start(path.filename().string(), editable_text(read_text_file(path))); });
}

void FileCommands::choose_and_open() {
  const QString path = QFileDialog::getOpenFileName(
      &window_, "Open", qt_text(document_.path().parent_path().string()), name_filters());
  if (!path.isEmpty()) open(path.toStdString());
}

bool FileCommands::save() {
  if (document_.path().empty()) return save_as();
  if (file_.is_overtaken() &&
      ask(window_, name() + " has changed on disk since you read it. Write over that change?",
          QMessageBox::Save | QMessageBox::Cancel, QMessageBox::Cancel) != QMessageBox::Save)
    return false;
  return attempt([&] { file_.save(document_.path()); });
}

bool FileCommands::save_as() {
  QFileDialog dialog(&window_, "Save as", qt_text((document_.path().parent_path() / file_.name()).string()),
                     name_filters());
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(qt_text(document_.kind().extension));
  return dialog.exec() == QDialog::Accepted &&
         attempt([&] { file_.save(dialog.selectedFiles().front().toStdString()); });
}

QString FileCommands::left_out() const {
  return "The text is saved, but the " + qt_text(document_.drafts().begin()->first) +
         " could not be written into it";
}

bool FileCommands::let_go() {
  if (!document_.is_modified()) return true;
  const auto answer = ask(window_, "Save the changes to " + name() + "?",
                          QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
  if (answer != QMessageBox::Save) return answer == QMessageBox::Discard;
  if (!save()) return false;
  return document_.drafts().empty() ||
         ask(window_, left_out() + ". Discard that?", QMessageBox::Discard | QMessageBox::Cancel,
             QMessageBox::Cancel) == QMessageBox::Discard;
}

bool FileCommands::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    ask(window_, error_text(error), QMessageBox::Ok, QMessageBox::Ok);
    return false;
  }
}

void FileCommands::remember() {
  if (document_.path().empty()) return;
  QStringList files = recent_files();
  files.prepend(qt_text(document_.path().string()));
  files.removeDuplicates();
  QSettings().setValue("recent_files", files.mid(0, kMostRecentFiles));
}

QString FileCommands::name() const { return qt_text(file_.name()); }

}  // namespace tiezip::gui
