#include "gui/derivation/term_view.hpp"

#include <QAbstractTextDocumentLayout>
#include <QKeyEvent>
#include <QScrollBar>
#include <QtMath>

#include "gui/derivation/styled_list.hpp"
#include "gui/theme.hpp"

namespace tiezip::gui {

TermView::TermView(const QString& name, QWidget* parent) : QTextEdit(parent) {
  setAccessibleName(name);
  setAccessibleDescription(
      tr("Up selects the term around the selection, Down its first operand, Left and Right its "
         "neighbours. Type to search the rules, and press Enter to apply one."));
  setToolTip(accessibleDescription());
  setReadOnly(true);
  setTextInteractionFlags(Qt::NoTextInteraction);
  setFocusPolicy(Qt::StrongFocus);
  setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  setMouseTracking(true);
  viewport()->setCursor(Qt::PointingHandCursor);
  document()->setDocumentMargin(6);
}

void TermView::show_term(PrintedTerm term) {
  term_ = std::move(term);
  selection_ = hovered_ = std::nullopt;
  setFont(theme().code);
  setPlainText(QString::fromStdString(term_.text));
  fit_height();
  mark();
}

void TermView::select(std::optional<std::size_t> part) {
  selection_ = term_.parts.empty() ? std::nullopt : part;
  if (selection_) {
    QTextCursor start(document());
    start.setPosition(cursor_over(*selection_).selectionStart());
    setTextCursor(start);
  }
  mark();
}

void TermView::choose(std::size_t part) {
  if (term_.parts.empty() || selection_ == part) return;
  select(part);
  Q_EMIT selected();
}

TextRange TermView::character_at(const QPoint& point) const {
  const int hit =
      document()->documentLayout()->hitTest(point + QPoint(0, verticalScrollBar()->value()), Qt::ExactHit);
  if (hit < 0) return {0, term_.text.size()};
  const auto offset = static_cast<std::size_t>(toPlainText().left(hit).toUtf8().size());
  return {offset, offset + 1};
}

QTextCursor TermView::cursor_over(std::size_t part) const {
  QTextCursor cursor(document());
  cursor.setPosition(index_of_byte(term_.text, term_.parts[part].range.begin));
  cursor.setPosition(index_of_byte(term_.text, term_.parts[part].range.end), QTextCursor::KeepAnchor);
  return cursor;
}

void TermView::mark() {
  QList<ExtraSelection> marks;
  if (selection_)
    marks.emplace_back(ExtraSelection{cursor_over(*selection_)}).format.setBackground(theme().selection);
  if (hovered_) {
    QTextCharFormat& format = marks.emplace_back(ExtraSelection{cursor_over(*hovered_)}).format;
    format.setFontUnderline(true);
    format.setForeground(theme().accent);
  }
  setExtraSelections(marks);
}

void TermView::fit_height() {
  constexpr int kMostLines = 5;
  const int most =
      kMostLines * fontMetrics().lineSpacing() + 2 * static_cast<int>(document()->documentMargin());
  const int needed = qCeil(document()->size().height());
  setVerticalScrollBarPolicy(needed > most ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
  setFixedHeight(std::min(needed, most) + 2 * frameWidth());
}

void TermView::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || term_.parts.empty()) return;
  const TextRange character = character_at(event->pos());
  const bool is_again =
      character == pressed_ && selection_ && term_.parts[*selection_].range.contains(character);
  pressed_ = character;
  choose(is_again && *selection_ > 0 ? term_.parts[*selection_].parent : term_.part_around(character));
}

void TermView::mouseMoveEvent(QMouseEvent* event) {
  if (term_.parts.empty()) return;
  const TextRange character = character_at(event->pos());
  const bool is_dragging = event->buttons().testFlag(Qt::LeftButton);
  hovered_ = is_dragging ? std::nullopt : std::optional(term_.part_around(character));
  if (is_dragging && character != pressed_)
    choose(term_.part_around(
        {std::min(character.begin, pressed_.begin), std::max(character.end, pressed_.end)}));
  mark();
}

void TermView::leaveEvent(QEvent* event) {
  hovered_.reset();
  mark();
  QTextEdit::leaveEvent(event);
}

void TermView::keyPressEvent(QKeyEvent* event) {
  const std::size_t part = selection_.value_or(0);
  if (term_.parts.empty() || (event->modifiers() & (Qt::ControlModifier | Qt::AltModifier)))
    return event->ignore();
  switch (event->key()) {
    case Qt::Key_Up: return choose(term_.parts[part].parent);
    case Qt::Key_Down: return choose(term_.first_within(part));
    case Qt::Key_Left: return choose(term_.next_to(part, false));
    case Qt::Key_Right: return choose(term_.next_to(part, true));
    case Qt::Key_Home: return choose(0);
    case Qt::Key_Return:
    case Qt::Key_Enter: Q_EMIT entered(); return;
    default: break;
  }
  if (event->text().isEmpty() || !event->text()[0].isPrint()) return event->ignore();
  Q_EMIT typed(event->text());
}

void TermView::focusInEvent(QFocusEvent* event) {
  QTextEdit::focusInEvent(event);
  if (!selection_ && (event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason))
    choose(0);
}

void TermView::resizeEvent(QResizeEvent* event) {
  QTextEdit::resizeEvent(event);
  fit_height();
}

}  // namespace tiezip::gui
