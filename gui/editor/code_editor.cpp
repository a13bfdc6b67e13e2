#include "gui/editor/code_editor.hpp"

#include <QMimeData>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolTip>

#include "gui/editor/highlighter.hpp"
#include "gui/editor/typing.hpp"
#include "gui/editor/verdict_mark.hpp"
#include "gui/theme.hpp"
#include "gui/wording.hpp"
#include "workspace/editing/stored_text.hpp"

namespace tiezip::gui {
namespace {

QString tip_of(const NameMeaning& meaning) {
  QString tip =
      QString("<p style='white-space:pre'><span style=\"font-family:'%1'\"><b>").arg(theme().code.family()) +
      html_text(meaning.name) + "</b>";
  if (!meaning.type.empty()) tip += " : " + html_text(meaning.type);
  tip += "</span><br>" + html_text(meaning.kind);
  if (meaning.origin) {
    tip += ", " + html_text(std::filesystem::path(meaning.origin->file).filename().string()) + ':' +
           QString::number(meaning.origin->line);
  }
  return tip;
}

QString abbreviations_tip() {
  QString tip = "<table cellspacing=3>";
  for (const SymbolAbbreviation& each : symbol_abbreviations())
    tip += "<tr><td>" + html_text(each.typed) + "&nbsp;&nbsp;<td>" + html_text(each.symbol);
  return tip + "</table>";
}

}  // namespace

CodeEditor::CodeEditor(Document& document, Checker& checker, QWidget* parent)
    : QPlainTextEdit(parent), document_(document), checker_(checker), margin_(new QWidget(this)) {
  setAccessibleName("Spec text");
  setFrameShape(QFrame::NoFrame);

  setDocument(&document.contents());
  setPlaceholderText("rev [x]     = [x]\nrev (p | q) = rev q | rev p\n\ntheorem rev_rev p : rev (rev p) = p");
  new Highlighter(document);
  margin_->installEventFilter(this);
  connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::place_margin);
  connect(this, &QPlainTextEdit::updateRequest, margin_, qOverload<>(&QWidget::update));
  connect(this, &QPlainTextEdit::cursorPositionChanged, this, &CodeEditor::decorate);
  connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &CodeEditor::decorate);
  // Queued, because it may come in the middle of an edit.
  connect(&checker, &Checker::updated, this, &CodeEditor::decorate, Qt::QueuedConnection);
  connect(&document, &Document::changed, this, [this] { lookup_.cancel(); });
  connect(&document, &Document::was_reset, this, [this] {
    trail_.clear();
    moveCursor(QTextCursor::Start);
  });
  connect(&ThemeSwitch::instance(), &ThemeSwitch::changed, this, &CodeEditor::apply_theme);
  apply_theme();
}

QTextCursor CodeEditor::cursor_at(std::size_t line, std::size_t column) const {
  const QTextBlock block =
      document()->findBlockByNumber(static_cast<int>(std::clamp<std::size_t>(line, 1, blockCount())) - 1);
  const QString text = block.text();
  int unit = 0;
  for (; column > 1 && unit < text.size(); --column) unit += text[unit].isHighSurrogate() ? 2 : 1;
  QTextCursor cursor(block);
  cursor.setPosition(block.position() + unit);
  return cursor;
}

std::optional<QTextCursor> CodeEditor::range_of(const Error& error) const {
  if (checker_.line_of(error) == 0) return std::nullopt;
  const Location& place = *error.location();
  QTextCursor range = cursor_at(place.line, place.column);
  const int end = cursor_at(place.line, place.column + place.width).position();
  if (range.atBlockEnd() && !range.atBlockStart()) range.movePosition(QTextCursor::PreviousCharacter);
  range.setPosition(end, QTextCursor::KeepAnchor);
  return range;
}

void CodeEditor::go_to(std::size_t line, std::size_t column) {
  constexpr std::size_t kLongestTrail = 50;
  if (trail_.size() == kLongestTrail) trail_.erase(trail_.begin());
  trail_.push_back(textCursor());
  const QTextCursor target = cursor_at(line, column);
  const bool is_in_view = viewport()->rect().contains(cursorRect(target));
  setTextCursor(target);
  if (!is_in_view) centerCursor();
  setFocus();
}

void CodeEditor::go_back() {
  if (trail_.empty()) return;
  setTextCursor(trail_.back());
  trail_.pop_back();
}

void CodeEditor::go_to_definition() {
  if (!document_.is_read()) return Q_EMIT remarked("Names are known once the text reads without an error");
  ask_meaning(textCursor(), [this](const std::optional<NameMeaning>& meaning) {
    if (!meaning) return Q_EMIT remarked("There is no defined name at the caret");
    if (!meaning->origin) return Q_EMIT remarked(qt_text(meaning->name + " is " + meaning->kind));
    const Location& place = *meaning->origin;
    if (place.file != document_.source_path().string()) return Q_EMIT wants_other_file(place);
    go_to(place.line, place.column);
  });
}

void CodeEditor::go_to_next_problem() {
  const std::vector<std::size_t> lines = checker_.problem_lines();
  if (lines.empty()) return Q_EMIT remarked("No problem is known");
  const auto after = std::ranges::upper_bound(lines, line());
  const std::size_t next = after == lines.end() ? lines.front() : *after;
  const Error* error = checker_.error_at(next);
  go_to(next, error ? error->location()->column : 1);
}

void CodeEditor::mark_occurrences(const QString& text, Qt::CaseSensitivity sensitivity) {
  sought_ = text;
  sensitivity_ = sensitivity;
  decorate();
}

void CodeEditor::ask_meaning(const QTextCursor& cursor,
                             std::function<void(const std::optional<NameMeaning>&)> answer) {
  const std::size_t offset = document()
                                 ->toRawText()
                                 .left(cursor.position())
                                 .replace(QChar::ParagraphSeparator, '\n')
                                 .toUtf8()
                                 .size();
  lookup_.start(document_.meaning_job(offset), std::move(answer),
                [this](const Error& error) { Q_EMIT remarked(error.what()); });
}

void CodeEditor::hover(const QPoint& point, const QPoint& on_screen) {
  const QTextCursor cursor = cursorForPosition(point);
  const int reach = fontMetrics().averageCharWidth();
  QToolTip::hideText();
  if (!cursorRect(cursor).adjusted(-reach, 0, reach, 0).contains(point)) return;
  for (const Error& error : checker_.errors()) {
    const std::optional<QTextCursor> fault = range_of(error);
    if (fault && fault->selectionStart() <= cursor.position() && cursor.position() <= fault->selectionEnd())
      return QToolTip::showText(on_screen, Qt::convertFromPlainText(error_text(error), Qt::WhiteSpaceNormal),
                                this);
  }
  if (!document_.is_read()) return;
  ask_meaning(cursor, [this, on_screen](const std::optional<NameMeaning>& meaning) {
    if (meaning) QToolTip::showText(on_screen, tip_of(*meaning), this);
  });
}

// A file that is dropped here is for the window to open.
bool CodeEditor::canInsertFromMimeData(const QMimeData* data) const {
  return data->hasText() && !data->urls().value(0).isLocalFile();
}

void CodeEditor::insertFromMimeData(const QMimeData* data) {
  insertPlainText(qt_text(editable_text(data->text().remove(QChar::Null).toStdString())));
  ensureCursorVisible();
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (key == Qt::Key_Return || key == Qt::Key_Enter) {
    break_line(textCursor());
    ensureCursorVisible();
  } else if (key == Qt::Key_Backtab) {
    unindent_lines(textCursor());
  } else if (key == Qt::Key_Tab) {
    textCursor().hasSelection() ? indent_lines(textCursor()) : insertPlainText("  ");
  } else {
    const std::uint64_t before = document_.revision();
    QPlainTextEdit::keyPressEvent(event);
    if (document_.revision() == before || event->text().isEmpty() || !event->text()[0].isPrint()) return;
    expand_abbreviation(textCursor());
    if (event->text() == "\\")
      QToolTip::showText(viewport()->mapToGlobal(cursorRect().bottomLeft()), abbreviations_tip(), this);
  }
}

void CodeEditor::mouseReleaseEvent(QMouseEvent* event) {
  QPlainTextEdit::mouseReleaseEvent(event);
  if (event->button() == Qt::LeftButton && event->modifiers() == Qt::ControlModifier) go_to_definition();
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
  QPlainTextEdit::resizeEvent(event);
  place_margin();
}

bool CodeEditor::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QPlainTextEdit::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  hover(help->pos(), help->globalPos());
  return true;
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event) {
  if (watched != margin_) return QPlainTextEdit::eventFilter(watched, event);
  const auto line_at = [&](int y) -> std::size_t { return cursorForPosition({0, y}).blockNumber() + 1; };
  if (event->type() == QEvent::Paint) {
    paint_margin();
  } else if (event->type() == QEvent::MouseButtonPress) {
    go_to(line_at(static_cast<QMouseEvent*>(event)->pos().y()));
  } else if (event->type() == QEvent::ToolTip) {
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::optional<VerdictMark> mark = mark_at(checker_, line_at(help->y()));
    QToolTip::showText(help->globalPos(), mark ? mark->word : "", margin_);
  } else {
    return false;
  }
  return true;
}

void CodeEditor::apply_theme() {
  // The lexer's tab stops.
  constexpr int kTabColumns = 8;
  setFont(theme().code);
  document()->setDefaultFont(theme().code);
  setTabStopDistance(QFontMetricsF(font()).horizontalAdvance(' ') * kTabColumns);
  place_margin();
  decorate();
}

}  // namespace tiezip::gui
