#pragma once

#include <QPlainTextEdit>

#include "gui/editor/checker.hpp"
#include "workspace/editing/meaning.hpp"

namespace tiezip::gui {

// The text, with line numbers and verdicts in its margin.
class CodeEditor : public QPlainTextEdit {
  Q_OBJECT

 public:
  CodeEditor(Document& document, Checker& checker, QWidget* parent = nullptr);

  // Lines and columns count from 1, and columns count characters.
  std::size_t line() const { return textCursor().blockNumber() + 1; }
  void go_to(std::size_t line, std::size_t column = 1);
  void go_back();
  void go_to_definition();
  void go_to_next_problem();
  // Marks each occurrence that is in view; none if it is empty.
  void mark_occurrences(const QString& text, Qt::CaseSensitivity sensitivity);

 Q_SIGNALS:
  void wants_other_file(const tiezip::Location& place);
  void remarked(const QString& text);

 protected:
  bool canInsertFromMimeData(const QMimeData* data) const override;
  void insertFromMimeData(const QMimeData* data) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  bool viewportEvent(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QTextCursor cursor_at(std::size_t line, std::size_t column) const;
  std::optional<QTextCursor> range_of(const Error& error) const;
  void ask_meaning(const QTextCursor& cursor, std::function<void(const std::optional<NameMeaning>&)> answer);
  void hover(const QPoint& point, const QPoint& on_screen);
  void apply_theme();
  void place_margin();
  void paint_margin();
  void decorate();

  Document& document_;
  Checker& checker_;
  QWidget* margin_;
  std::vector<QTextCursor> trail_;
  QString sought_;
  Qt::CaseSensitivity sensitivity_ = Qt::CaseInsensitive;
  Background lookup_;
};

}  // namespace tiezip::gui
