#pragma once

#include <QListView>

#include "gui/editor/checker.hpp"

namespace tiezip::gui {

// The definitions and claims of the document, each with its verdict.
class OutlineView : public QListView {
  Q_OBJECT

 public:
  explicit OutlineView(Checker& checker, QWidget* parent = nullptr);

  // Follows the caret, without chosen().
  void show_line(std::size_t line);

 Q_SIGNALS:
  void chosen(const tiezip::OutlineEntry& entry);

 private:
  Checker& checker_;
};

}  // namespace tiezip::gui
