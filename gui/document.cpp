#include "gui/document.hpp"

#include <QPlainTextDocumentLayout>
#include <QTextCursor>
#include <QTextDocument>
#include <QTimer>
#include <algorithm>

#include "workspace/editing/fp_text.hpp"
#include "workspace/editing/import_stamps.hpp"
#include "workspace/specs.hpp"

namespace tiezip::gui {
namespace {

// QTextDocument::toPlainText would turn no-break spaces into spaces.
QString exact_text(const QTextDocument& contents) {
  return contents.toRawText().replace(QChar::ParagraphSeparator, '\n');
}

// Until the text changes. A QFileSystemWatcher would miss a file that appears, and a folder or link that is
// replaced.
void watch_imports(Document& document, const std::shared_ptr<const ImportStamps>& imports) {
  constexpr int kPollMs = 200;
  auto* poll = new QTimer(&document);
  QObject::connect(poll, &QTimer::timeout, &document, [&document, imports] {
    if (imports->is_outdated()) document.load_again();
  });
  QObject::connect(&document, &Document::changed, poll, [poll] {
    poll->stop();
    poll->deleteLater();
  });
  poll->start(kPollMs);
}

}  // namespace

Document::Document(QObject* parent)
    : QObject(parent), contents_(new QTextDocument(this)), pause_(new QTimer(this)) {
  constexpr int kTypingPauseMs = 250;
  contents_->setDocumentLayout(new QPlainTextDocumentLayout(contents_));
  pause_->setSingleShot(true);
  pause_->setInterval(kTypingPauseMs);
  connect(pause_, &QTimer::timeout, this, &Document::load);
  // Unlike contentsChanged, this is silent when only the highlighting changes.
  connect(contents_, &QTextDocument::contentsChange, this, &Document::outdate);
}

void Document::reset(std::filesystem::path path, const std::string& text) {
  path_ = std::move(path);
  drafts_.clear();
  contents_->setPlainText(QString::fromStdString(text));
  contents_->setModified(false);
  load_again();
  Q_EMIT was_reset();
}

void Document::set_path(std::filesystem::path path) {
  if (path == path_) return;
  path_ = std::move(path);
  load_again();
}

std::filesystem::path Document::source_path() const {
  return path_.empty() ? library_folder() / "untitled.pwl" : path_;
}

std::string Document::text() const { return exact_text(*contents_).toStdString(); }

void Document::replace_text(const std::string& text) {
  const QString before = exact_text(*contents_);
  const QString after = QString::fromStdString(text);
  if (before == after) return;
  qsizetype head = std::ranges::mismatch(before, after).in1 - before.begin();
  if (head > 0 && before[head - 1].isHighSurrogate()) --head;
  qsizetype tail =
      std::mismatch(before.rbegin(), before.rend() - head, after.rbegin(), after.rend() - head).first -
      before.rbegin();
  if (tail > 0 && before[before.size() - tail].isLowSurrogate()) --tail;
  QTextCursor cursor(contents_);
  cursor.beginEditBlock();
  cursor.setPosition(static_cast<int>(head));
  cursor.setPosition(static_cast<int>(before.size() - tail), QTextCursor::KeepAnchor);
  cursor.insertText(after.mid(head, after.size() - head - tail));
  cursor.endEditBlock();
  load();
}

std::function<std::optional<NameMeaning>(const Job&)> Document::meaning_job(std::size_t offset) const {
  return [read = loaded_, offset](const Job&) {
    return read.spec ? meaning_at(*read.spec, offset) : meaning_at(*read.program, offset);
  };
}

void Document::load_again() {
  outdate();
  load();
}

void Document::set_draft(const std::string& key, std::string draft) {
  if (draft.empty()) {
    if (drafts_.erase(key) == 0) return;
  } else {
    drafts_[key] = std::move(draft);
  }
  Q_EMIT drafts_changed();
}

bool Document::is_modified() const { return contents_->isModified() || !drafts_.empty(); }

void Document::outdate() {
  ++revision_;
  loader_.cancel();
  loaded_ = {};
  error_.reset();
  pause_->start();
  Q_EMIT changed();
}

void Document::load() {
  pause_->stop();
  const auto imports = std::make_shared<ImportStamps>();
  loader_.start(
      [imports, load = kind().load, path = source_path(), text = text()](const Job&) {
        imports->add(path, text);
        return load(path, text);
      },
      [this, imports](Loaded read) {
        loaded_ = std::move(read);
        watch_imports(*this, imports);
        Q_EMIT loaded();
      },
      [this, imports](const Error& error) {
        error_ = error;
        watch_imports(*this, imports);
        Q_EMIT loaded();
      });
}

}  // namespace tiezip::gui
