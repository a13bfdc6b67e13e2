// What a CodeEditor draws beside its text and behind it.
#include <QPainter>
#include <QTextBlock>

#include "gui/editor/code_editor.hpp"
#include "gui/editor/verdict_mark.hpp"
#include "gui/theme.hpp"

namespace tiezip::gui {

void CodeEditor::place_margin() {
  const auto digits = std::max<qsizetype>(QString::number(blockCount()).size(), 2);
  const int width = fontMetrics().horizontalAdvance(QString(digits + 2, '9')) + fontMetrics().height();
  if (viewportMargins().left() != width) setViewportMargins(width, 0, 0, 0);
  margin_->setGeometry(0, 0, width, viewport()->height());
}

void CodeEditor::paint_margin() {
  QPainter painter(margin_);
  painter.fillRect(margin_->rect(), theme().base);
  const int side = fontMetrics().height();
  for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
    const qreal top = blockBoundingGeometry(block).translated(contentOffset()).top();
    if (top > margin_->height()) break;
    const std::size_t number = block.blockNumber() + 1;
    painter.setPen(number == line() ? theme().text : theme().faint);
    painter.drawText(QRectF(0, top, margin_->width() - side - 6, side), Qt::AlignRight,
                     QString::number(number));
    if (const auto mark = mark_at(checker_, number))
      mark->paint(painter, QRectF(margin_->width() - side - 1, top, side, side));
  }
}

void CodeEditor::decorate() {
  constexpr qsizetype kMostMarks = 300;
  QList<QTextEdit::ExtraSelection> marks{{textCursor(), {}}};
  marks[0].cursor.clearSelection();
  marks[0].format.setBackground(theme().panel);
  marks[0].format.setProperty(QTextFormat::FullWidthSelection, true);
  const int last = firstVisibleBlock().blockNumber() + viewport()->height() / fontMetrics().height();
  for (QTextBlock block = firstVisibleBlock();
       !sought_.isEmpty() && block.isValid() && block.blockNumber() <= last; block = block.next()) {
    const QString text = block.text();
    for (qsizetype at = 0;
         (at = text.indexOf(sought_, at, sensitivity_)) >= 0 && marks.size() < kMostMarks;) {
      QTextEdit::ExtraSelection& mark = marks.emplace_back(QTextEdit::ExtraSelection{QTextCursor(block), {}});
      mark.cursor.setPosition(block.position() + static_cast<int>(at));
      at += sought_.size();
      mark.cursor.setPosition(block.position() + static_cast<int>(at), QTextCursor::KeepAnchor);
      mark.format.setBackground(theme().marked);
    }
  }
  for (const Error& error : checker_.errors()) {
    const std::optional<QTextCursor> fault = range_of(error);
    if (!fault) continue;
    QTextCharFormat& format = marks.emplace_back(QTextEdit::ExtraSelection{*fault, {}}).format;
    QColor tint = theme().refuted;
    tint.setAlpha(40);
    format.setBackground(tint);
    format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    format.setUnderlineColor(theme().refuted);
  }
  setExtraSelections(marks);
  margin_->update();
}

}  // namespace tiezip::gui
