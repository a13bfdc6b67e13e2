#include "gui/files/document_file.hpp"

#include <QFileInfo>
#include <QFileSystemWatcher>
#include <QTextDocument>
#include <QTimer>

#include "gui/wording.hpp"
#include "rewriter/base/digest.hpp"
#include "rewriter/base/files.hpp"
#include "workspace/editing/stored_text.hpp"

namespace tiezip::gui {
namespace fs = std::filesystem;

DocumentFile::DocumentFile(Document& document, QObject* parent)
    : QObject(parent), document_(document), watcher_(new QFileSystemWatcher(this)), calm_(new QTimer(this)) {
  // Another program may take several steps to write a file.
  constexpr int kCalmMs = 150;
  calm_->setSingleShot(true);
  calm_->setInterval(kCalmMs);
  connect(calm_, &QTimer::timeout, this, &DocumentFile::inspect);
  connect(watcher_, &QFileSystemWatcher::directoryChanged, calm_, qOverload<>(&QTimer::start));
  connect(watcher_, &QFileSystemWatcher::fileChanged, calm_, qOverload<>(&QTimer::start));
}

void DocumentFile::open(const fs::path& path) {
  std::error_code problem;
  const fs::path whole = fs::absolute(path, problem);
  std::optional<std::string> bytes;
  if (fs::exists(whole, problem) || problem) bytes = read_text_file(whole);
  document_.reset(whole, editable_text(bytes.value_or("")));
  settle(std::move(bytes));
}

void DocumentFile::save(const fs::path& path) {
  Q_EMIT document_.saving();
  std::string bytes = stored_text(document_.text(), stored_.value_or(""));
  try {
    write_file(path, bytes);
  } catch (const Error& error) {
    throw Error(error.what(), "The text is still here: save it under another name.");
  }
  document_.set_path(path);
  settle(std::move(bytes));
}

void DocumentFile::reload() {
  std::string bytes = read_text_file(document_.path());
  document_.replace_text(editable_text(bytes));
  settle(std::move(bytes));
  Q_EMIT reloaded();
}

void DocumentFile::start(const std::string& name, const std::string& text) {
  name_ = name;
  document_.reset({}, text);
  settle(std::nullopt);
}

std::string DocumentFile::version() const {
  return older_version_.empty() ? digest(stored_.value_or("")) : older_version_;
}

void DocumentFile::descend_from(const std::string& version) {
  if (!stored_ || version == this->version()) return;
  older_version_ = version;
  Q_EMIT conflicted();
}

bool DocumentFile::is_overtaken() const {
  const std::optional<std::string> bytes = bytes_on_disk();
  return bytes && (bytes != stored_ || !older_version_.empty());
}

void DocumentFile::overrule_disk() {
  stored_ = bytes_on_disk();
  older_version_.clear();
  document_.contents().setModified(true);
}

std::optional<std::string> DocumentFile::bytes_on_disk() const {
  std::error_code ignored;
  if (!fs::exists(document_.path(), ignored)) return std::nullopt;
  try {
    return read_text_file(document_.path());
  } catch (const Error&) {
    // It is there, and is not what was read.
    return "";
  }
}

void DocumentFile::settle(std::optional<std::string> bytes) {
  stored_ = std::move(bytes);
  older_version_.clear();
  if (!document_.path().empty()) name_ = document_.path().filename().string();
  document_.contents().setModified(false);
  watch();
  Q_EMIT settled();
}

// A file that is replaced drops out of the watcher, and its folder tells when one comes back.
void DocumentFile::watch() {
  QStringList wanted;
  if (!document_.path().empty())
    wanted << qt_text(document_.path().string()) << qt_text(document_.path().parent_path().string());
  const QStringList watched = watcher_->files() + watcher_->directories();
  for (const QString& path : watched) {
    if (!wanted.contains(path)) watcher_->removePath(path);
  }
  for (const QString& path : wanted) {
    if (!watched.contains(path) && QFileInfo::exists(path)) watcher_->addPath(path);
  }
}

void DocumentFile::inspect() {
  watch();
  const std::optional<std::string> bytes = bytes_on_disk();
  if (bytes == stored_) return;
  if (!bytes) {
    document_.contents().setModified(true);
    return Q_EMIT removed();
  }
  if (document_.is_modified()) return Q_EMIT conflicted();
  try {
    reload();
  } catch (const Error&) {
    Q_EMIT conflicted();
  }
}

}  // namespace tiezip::gui
