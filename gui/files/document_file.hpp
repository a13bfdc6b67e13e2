#pragma once

#include "gui/document.hpp"

class QFileSystemWatcher;

namespace tiezip::gui {

// Ties a document to its file: reads it, writes it, and notices when another program changes it.
class DocumentFile : public QObject {
  Q_OBJECT

 public:
  explicit DocumentFile(Document& document, QObject* parent = nullptr);

  // These three throw Error, and then change nothing. A file that does not exist yet opens empty.
  void open(const std::filesystem::path& path);
  void save(const std::filesystem::path& path);
  // Takes the file's text, as an edit that can be undone.
  void reload();

  // A text with no file. `name` is what to call it until it has one.
  void start(const std::string& name, const std::string& text);
  const std::string& name() const { return name_; }

  // Stands for the bytes that the text was last read from or written as.
  std::string version() const;
  // Says that the text was made from that version, whatever the file holds now.
  void descend_from(const std::string& version);
  // Whether saving would write over something that the user has not seen.
  bool is_overtaken() const;
  // The user has chosen this text over the file's.
  void overrule_disk();

 Q_SIGNALS:
  // It has been opened, saved or reloaded.
  void settled();
  void reloaded();
  // The file has changed, and so has the text.
  void conflicted();
  void removed();

 private:
  std::optional<std::string> bytes_on_disk() const;
  void settle(std::optional<std::string> bytes);
  void watch();
  void inspect();

  Document& document_;
  QFileSystemWatcher* watcher_;
  QTimer* calm_;
  std::string name_;
  std::optional<std::string> stored_;  // none if there was no file
  std::string older_version_;          // of recovered text, if the file has changed since
};

}  // namespace tiezip::gui
