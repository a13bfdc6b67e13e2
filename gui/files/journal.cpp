#include "gui/files/journal.hpp"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLockFile>
#include <QStandardPaths>
#include <QTextDocument>
#include <QTimer>
#include <QUuid>

#include "gui/wording.hpp"
#include "rewriter/base/files.hpp"

namespace tiezip::gui {
namespace {

constexpr int kFormatVersion = 1;

// Null while a running program has it.
std::shared_ptr<QLockFile> claim(const QString& journal) {
  auto lock = std::make_shared<QLockFile>(journal + ".lock");
  lock->setStaleLockTime(0);
  return lock->tryLock() ? lock : nullptr;
}

}  // namespace

void LostWork::discard() const { QFile::remove(journal); }

QString journal_folder() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/tiezip/unsaved";
}

std::vector<LostWork> find_lost_work() {
  std::vector<LostWork> found;
  for (const QFileInfo& entry : QDir(journal_folder()).entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
    LostWork work{entry.filePath(), claim(entry.filePath()), entry.lastModified()};
    QFile file(work.journal);
    if (!work.claim || !file.open(QFile::ReadOnly)) continue;
    const QJsonObject saved = QJsonDocument::fromJson(file.readAll()).object();
    if (saved["version"] != kFormatVersion) continue;
    work.path = saved["path"].toString().toStdString();
    work.name = saved["name"].toString().toStdString();
    work.version = saved["file_digest"].toString().toStdString();
    work.text = saved["text"].toString().toStdString();
    const QJsonObject drafts = saved["drafts"].toObject();
    for (const QString& key : drafts.keys())
      work.drafts[key.toStdString()] = drafts[key].toString().toStdString();
    found.push_back(std::move(work));
  }
  return found;
}

Journal::Journal(Document& document, DocumentFile& file, QObject* parent)
    : QObject(parent),
      document_(document),
      file_(file),
      soon_(new QTimer(this)),
      path_(journal_folder() + '/' + QUuid::createUuid().toString(QUuid::Id128) + ".json") {
  constexpr int kMostUnrecordedMs = 300;
  soon_->setSingleShot(true);
  soon_->setInterval(kMostUnrecordedMs);
  const auto note_change = [this] {
    if (!soon_->isActive()) soon_->start();
  };
  connect(soon_, &QTimer::timeout, this, &Journal::write);
  connect(&document, &Document::changed, this, note_change);
  connect(&document, &Document::drafts_changed, this, note_change);
  connect(&document.contents(), &QTextDocument::modificationChanged, this, note_change);
  connect(&file, &DocumentFile::settled, this, &Journal::write);
  connect(&document, &Document::was_reset, this, [this] { recovered_drafts_.clear(); });
  // Queued, so that the views have seen the spec first.
  connect(&document, &Document::loaded, this, &Journal::hand_over_drafts, Qt::QueuedConnection);
}

Journal::~Journal() { QFile::remove(path_); }

void Journal::recover(const LostWork& work) {
  try {
    work.path.empty() ? file_.start(work.name, "") : file_.open(work.path);
  } catch (const Error&) {
    file_.start(work.name, "");
  }
  document_.replace_text(work.text);
  recovered_drafts_ = work.drafts;
  for (const auto& [key, draft] : work.drafts) document_.set_draft(key, draft);
  file_.descend_from(work.version);
  write();
  if (!document_.is_modified() || QFile::exists(path_)) work.discard();
}

void Journal::write() {
  if (!document_.is_modified()) {
    QFile::remove(path_);
    return;
  }
  if (!claim_) {
    QDir().mkpath(journal_folder());
    QFile::setPermissions(journal_folder(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    claim_ = claim(path_);
  }
  QJsonObject drafts;
  for (const auto& [key, draft] : document_.drafts()) drafts[qt_text(key)] = qt_text(draft);
  const QJsonObject saved{{"version", kFormatVersion},         {"path", qt_text(document_.path().string())},
                          {"name", qt_text(file_.name())},     {"file_digest", qt_text(file_.version())},
                          {"text", qt_text(document_.text())}, {"drafts", drafts}};
  try {
    write_file(path_.toStdString(), QJsonDocument(saved).toJson().toStdString());
  } catch (const Error& error) {
    Q_EMIT failed(QString("Unsaved work would not survive a crash: ") + error.what());
  }
}

void Journal::hand_over_drafts() {
  if (!document_.spec()) return;
  for (const auto& [key, draft] : std::exchange(recovered_drafts_, {}))
    Q_EMIT document_.draft_recovered(key, draft);
}

}  // namespace tiezip::gui
