#pragma once

#include <QMessageBox>

namespace tiezip::gui {

// Unlike QMessageBox::warning, it never takes a file's name for markup.
inline int ask(QWidget& parent, const QString& text, QMessageBox::StandardButtons answers,
               QMessageBox::StandardButton usual) {
  QMessageBox box(QMessageBox::Warning, "tiezip", text, answers, &parent);
  box.setTextFormat(Qt::PlainText);
  box.setDefaultButton(usual);
  return box.exec();
}

}  // namespace tiezip::gui
