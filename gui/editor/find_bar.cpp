#include "gui/editor/find_bar.hpp"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "gui/editor/code_editor.hpp"

namespace tiezip::gui {

FindBar::FindBar(CodeEditor& editor, QWidget* parent)
    : QWidget(parent),
      editor_(editor),
      sought_(new QLineEdit),
      replacement_(new QLineEdit),
      match_case_(new QCheckBox("Match case")),
      count_(new QLabel) {
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(8, 6, 8, 6);
  const auto add_field = [&](QLineEdit* field, const QString& name, int row) {
    field->setAccessibleName(name);
    field->setPlaceholderText(name);
    grid->addWidget(field, row, 0);
  };
  const auto add_button = [&](const QString& name, int row, int column, void (FindBar::*action)()) {
    auto* button = new QPushButton(name);
    button->setAccessibleName(name);
    connect(button, &QPushButton::clicked, this, action);
    grid->addWidget(button, row, column);
  };
  add_field(sought_, "Find", 0);
  add_field(replacement_, "Replace with", 1);
  add_button("Next", 0, 1, &FindBar::find_next);
  add_button("Previous", 0, 2, &FindBar::find_previous);
  add_button("Replace", 1, 1, &FindBar::replace);
  add_button("Replace all", 1, 2, &FindBar::replace_all);
  grid->addWidget(count_, 0, 3);
  grid->addWidget(match_case_, 1, 3);
  count_->setAccessibleName("Matches");
  connect(sought_, &QLineEdit::textChanged, this, &FindBar::search_anew);
  connect(match_case_, &QCheckBox::toggled, this, &FindBar::search_anew);
  hide();
}

void FindBar::open() {
  const QString selected = editor_.textCursor().selectedText();
  if (!selected.isEmpty() && !selected.contains(QChar::ParagraphSeparator)) sought_->setText(selected);
  editor_.mark_occurrences(sought_->text(), sensitivity());
  show();
  sought_->setFocus();
  sought_->selectAll();
}

void FindBar::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape) return finish();
  if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) return QWidget::keyPressEvent(event);
  replacement_->hasFocus() ? replace() : find(event->modifiers().testFlag(Qt::ShiftModifier));
}

Qt::CaseSensitivity FindBar::sensitivity() const {
  return match_case_->isChecked() ? Qt::CaseSensitive : Qt::CaseInsensitive;
}

void FindBar::find(bool is_backward) {
  const QString sought = sought_->text();
  if (sought.isEmpty()) return count_->clear();
  const QString text = editor_.document()->toRawText();
  QTextCursor cursor = editor_.textCursor();
  qsizetype at = is_backward ? text.left(cursor.selectionStart()).lastIndexOf(sought, -1, sensitivity())
                             : text.indexOf(sought, cursor.selectionEnd(), sensitivity());
  if (at < 0)
    at = is_backward ? text.lastIndexOf(sought, -1, sensitivity()) : text.indexOf(sought, 0, sensitivity());
  if (at < 0) return count_->setText("No match");
  cursor.setPosition(static_cast<int>(at));
  cursor.setPosition(static_cast<int>(at + sought.size()), QTextCursor::KeepAnchor);
  editor_.setTextCursor(cursor);
  count_->setText(QString("%1 of %2")
                      .arg(text.left(at + sought.size()).count(sought, sensitivity()))
                      .arg(text.count(sought, sensitivity())));
}

void FindBar::search_anew() {
  QTextCursor cursor = editor_.textCursor();
  cursor.setPosition(cursor.selectionStart());
  editor_.setTextCursor(cursor);
  editor_.mark_occurrences(sought_->text(), sensitivity());
  find_next();
}

void FindBar::replace() {
  if (!sought_->text().isEmpty() &&
      editor_.textCursor().selectedText().compare(sought_->text(), sensitivity()) == 0)
    editor_.insertPlainText(replacement_->text());
  find_next();
}

void FindBar::replace_all() {
  const QString sought = sought_->text();
  if (sought.isEmpty()) return;
  const QString text = editor_.document()->toRawText();
  QTextCursor cursor(editor_.document());
  const qsizetype growth = replacement_->text().size() - sought.size();
  qsizetype count = 0;
  cursor.beginEditBlock();
  for (qsizetype at = 0; (at = text.indexOf(sought, at, sensitivity())) >= 0; at += sought.size(), ++count) {
    cursor.setPosition(static_cast<int>(at + count * growth));
    cursor.setPosition(static_cast<int>(at + count * growth + sought.size()), QTextCursor::KeepAnchor);
    cursor.insertText(replacement_->text());
  }
  cursor.endEditBlock();
  count_->setText(QString("%1 replaced").arg(count));
}

void FindBar::finish() {
  editor_.mark_occurrences("", sensitivity());
  editor_.setFocus();
  hide();
}

}  // namespace tiezip::gui
