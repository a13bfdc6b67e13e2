#pragma once

#include <QObject>
#include <filesystem>
#include <map>
#include <optional>

#include "gui/background.hpp"
#include "gui/file_kind.hpp"
#include "workspace/editing/meaning.hpp"

class QTextDocument;
class QTimer;

namespace tiezip::gui {

// The spec that a window shows. Its text has \n for every line ending, and no byte order mark.
class Document : public QObject {
  Q_OBJECT

 public:
  explicit Document(QObject* parent = nullptr);

  // Starts afresh, with nothing to undo and no drafts. `path` is empty for a text that has no file yet.
  void reset(std::filesystem::path path, const std::string& text);
  const std::filesystem::path& path() const { return path_; }
  void set_path(std::filesystem::path path);
  // The path, or a stand-in for it: imports are looked for beside it.
  std::filesystem::path source_path() const;
  const FileKind& kind() const { return kind_of(path_); }

  std::string text() const;
  // Grows with each change of the text.
  std::uint64_t revision() const { return revision_; }
  // One edit, which one undo takes back. It touches only the part that differs.
  void replace_text(const std::string& text);
  QTextDocument& contents() const { return *contents_; }

  // Of this very revision. All are empty until loaded(), and then one of them is not.
  const std::shared_ptr<const Spec>& spec() const { return loaded_.spec; }
  const std::shared_ptr<const fp::Program>& program() const { return loaded_.program; }
  const std::optional<Error>& error() const { return error_; }
  bool is_read() const { return spec() || program(); }
  // A job for a Background, which gives what the name at that byte stands for. The text must be read.
  std::function<std::optional<NameMeaning>(const Job&)> meaning_job(std::size_t offset) const;
  // Reads the imports again too.
  void load_again();

  // A view's unsaved work that is not in the text, under the view's own key; empty for none. It counts as a
  // change, and is offered again after a crash.
  void set_draft(const std::string& key, std::string draft);
  const std::map<std::string, std::string>& drafts() const { return drafts_; }
  bool is_modified() const;

 Q_SIGNALS:
  // The text has changed, so spec() is null.
  void changed();
  void loaded();
  void was_reset();
  void drafts_changed();
  // Before the text is written: a view puts its draft into the text now, and clears the draft.
  void saving();
  // After a crash, once the text is loaded: the view that owns `key` takes its work up again.
  void draft_recovered(const std::string& key, const std::string& draft);

 private:
  void outdate();
  void load();

  QTextDocument* contents_;
  QTimer* pause_;
  std::filesystem::path path_;
  std::uint64_t revision_ = 0;
  Loaded loaded_;
  std::optional<Error> error_;
  std::map<std::string, std::string> drafts_;
  Background loader_;
};

}  // namespace tiezip::gui
