#pragma once

#include "gui/files/banner.hpp"
#include "gui/files/journal.hpp"

namespace tiezip::gui {

// The newest first, without those that are gone.
QStringList recent_files();

// Opening and saving as the user meets them: each asks before it loses anything, and reports its own errors.
// Those that give a bool give whether they went through.
class FileCommands : public QObject {
  Q_OBJECT

 public:
  FileCommands(Document& document, QWidget& window);

  DocumentFile& file() { return file_; }
  Journal& journal() { return journal_; }
  // For the window to place.
  Banner& disk_banner() const { return *disk_banner_; }

  bool start_new();
  bool open(const std::filesystem::path& path);
  // As a copy, so that the shipped file stays as it is.
  bool open_example(const std::filesystem::path& path);
  void choose_and_open();
  bool save();
  bool save_as();
  // What to say after a save that has left a draft.
  QString left_out() const;
  // Whether the document may now be replaced or closed.
  bool let_go();

 private:
  bool attempt(const std::function<void()>& action);
  void remember();
  QString name() const;

  Document& document_;
  QWidget& window_;
  DocumentFile file_;
  Journal journal_;
  Banner* disk_banner_;
};

}  // namespace tiezip::gui
