#pragma once

#include <QTextEdit>
#include <optional>

#include "rewriter/terms/printed_term.hpp"

namespace tiezip::gui {

// A term in which a subterm can be selected. A click takes the smallest one there, another click the one
// around it, and a drag the smallest that holds both ends. The arrow keys walk the tree.
class TermView : public QTextEdit {
  Q_OBJECT

 public:
  explicit TermView(const QString& name, QWidget* parent = nullptr);

  void show_term(PrintedTerm term);
  const std::optional<std::size_t>& selection() const { return selection_; }
  void select(std::optional<std::size_t> part);

 Q_SIGNALS:
  // By the user.
  void selected();
  void entered();
  void typed(const QString& text);

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override { mousePressEvent(event); }
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  TextRange character_at(const QPoint& point) const;
  QTextCursor cursor_over(std::size_t part) const;
  void choose(std::size_t part);
  void mark();
  void fit_height();

  PrintedTerm term_;
  std::optional<std::size_t> selection_;
  std::optional<std::size_t> hovered_;
  TextRange pressed_;
};

}  // namespace tiezip::gui
