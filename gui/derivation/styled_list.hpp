#pragma once

#include <QListWidget>
#include <QTextLayout>

#include "workspace/derivation/state.hpp"

namespace tiezip::gui {

// Text in the code font that wraps, with a sign before it and a note at the right.
struct StyledItem {
  QString sign;
  QString text;
  QList<QTextLayout::FormatRange> formats;
  QString note;

  StyledItem& add(const std::string& more, const QColor& colour, bool is_bold = false);
  StyledItem& add(const derivation::MarkedText& more, const QColor& colour);
  StyledItem& break_line();
};

class StyledList : public QListWidget {
  Q_OBJECT

 public:
  explicit StyledList(const QString& name, QWidget* parent = nullptr);

  // Keeps the first `kept` items, and puts these after them.
  void show_items(std::vector<StyledItem> items, int kept = 0);
  // Stands in the list while it is empty.
  void set_hint(const QString& hint);

 Q_SIGNALS:
  // By a click or by Enter.
  void chosen(int row);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  class Delegate;

  std::vector<StyledItem> items_;
  std::vector<QSize> sizes_;  // of the items, as they were last laid out
  QString hint_;
};

// The index in the QString of a byte of UTF-8 text.
int index_of_byte(const std::string& text, std::size_t offset);

}  // namespace tiezip::gui
