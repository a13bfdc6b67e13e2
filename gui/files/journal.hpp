#pragma once

#include <QDateTime>

#include "gui/files/document_file.hpp"

class QLockFile;

namespace tiezip::gui {

// What a window that no longer runs had not saved. No other window is offered it while this object lives.
struct LostWork {
  QString journal;
  std::shared_ptr<QLockFile> claim;
  QDateTime time;
  std::filesystem::path path;
  std::string name;
  std::string version;
  std::string text;
  std::map<std::string, std::string> drafts;

  void discard() const;
};

// The newest first.
std::vector<LostWork> find_lost_work();
QString journal_folder();

// Keeps a copy of a document's unsaved work on disk, and removes it when the window closes in order.
class Journal : public QObject {
  Q_OBJECT

 public:
  Journal(Document& document, DocumentFile& file, QObject* parent = nullptr);
  ~Journal() override;

  // Puts the work into the document, unsaved.
  void recover(const LostWork& work);

 Q_SIGNALS:
  void failed(const QString& reason);

 private:
  void write();
  void hand_over_drafts();

  Document& document_;
  DocumentFile& file_;
  QTimer* soon_;
  QString path_;
  std::shared_ptr<QLockFile> claim_;
  std::map<std::string, std::string> recovered_drafts_;
};

}  // namespace tiezip::gui
