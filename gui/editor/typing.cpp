#include "gui/editor/typing.hpp"

#include <QTextBlock>
#include <QTextDocument>
#include <algorithm>

#include "gui/wording.hpp"
#include "workspace/editing/colouring.hpp"

namespace tiezip::gui {
namespace {

int indent_of(const QString& line) {
  return static_cast<int>(std::ranges::find_if_not(line, [](QChar each) { return each.isSpace(); }) -
                          line.begin());
}

std::vector<QTextBlock> lines_of(const QTextCursor& cursor) {
  std::vector<QTextBlock> lines{cursor.document()->findBlock(cursor.selectionStart())};
  while (lines.back().next().isValid() && lines.back().next().position() < cursor.selectionEnd())
    lines.push_back(lines.back().next());
  return lines;
}

void replace(const QTextBlock& line, int start, int length, const QString& text) {
  QTextCursor cursor(line);
  cursor.setPosition(line.position() + start);
  cursor.setPosition(line.position() + start + length, QTextCursor::KeepAnchor);
  cursor.insertText(text);
}

void edit_lines(QTextCursor cursor, const std::function<void(const QTextBlock&)>& edit) {
  cursor.beginEditBlock();
  std::ranges::for_each(lines_of(cursor), edit);
  cursor.endEditBlock();
}

}  // namespace

void break_line(QTextCursor cursor) {
  const QString before = cursor.block().text().left(cursor.positionInBlock());
  cursor.insertText('\n' + before.left(indent_of(before)));
}

void indent_lines(const QTextCursor& cursor) {
  edit_lines(cursor, [](const QTextBlock& line) { replace(line, 0, 0, "  "); });
}

void unindent_lines(const QTextCursor& cursor) {
  edit_lines(cursor,
             [](const QTextBlock& line) { replace(line, 0, std::min(indent_of(line.text()), 2), ""); });
}

void toggle_comment(const QTextCursor& cursor) {
  const bool is_commented = std::ranges::all_of(lines_of(cursor), [](const QTextBlock& line) {
    const QString text = line.text().trimmed();
    return text.isEmpty() || text.startsWith("--");
  });
  edit_lines(cursor, [&](const QTextBlock& line) {
    const QString text = line.text();
    const int indent = indent_of(text);
    if (indent == text.size()) return;
    if (!is_commented) return replace(line, 0, 0, "-- ");
    replace(line, indent, text.mid(indent, 3) == "-- " ? 3 : 2, "");
  });
}

void expand_abbreviation(QTextCursor cursor) {
  const QString before = cursor.block().text().left(cursor.positionInBlock());
  if (before.contains("--")) return;
  for (const SymbolAbbreviation& each : symbol_abbreviations()) {
    if (!before.endsWith(qt_text(each.typed))) continue;
    cursor.setPosition(cursor.position() - static_cast<int>(each.typed.size()), QTextCursor::KeepAnchor);
    return cursor.insertText(qt_text(each.symbol));
  }
}

}  // namespace tiezip::gui
