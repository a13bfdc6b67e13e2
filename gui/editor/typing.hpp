#pragma once

#include <QTextCursor>

// The edits that a key makes beyond inserting its own character. One undo takes each back.
namespace tiezip::gui {

// Starts a line that is indented as this one is.
void break_line(QTextCursor cursor);
// These work on each line that the selection touches.
void indent_lines(const QTextCursor& cursor);
void unindent_lines(const QTextCursor& cursor);
void toggle_comment(const QTextCursor& cursor);
// Replaces an abbreviation that ends at the cursor by its symbol, except in a comment.
void expand_abbreviation(QTextCursor cursor);

}  // namespace tiezip::gui
