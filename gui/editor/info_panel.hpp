#pragma once

#include <QTextBrowser>

#include "gui/editor/checker.hpp"
#include "workspace/editing/meaning.hpp"

namespace tiezip::gui {

// What is known of the declaration at the caret, and then of all that is wrong elsewhere.
class InfoPanel : public QTextBrowser {
  Q_OBJECT

 public:
  InfoPanel(Document& document, Checker& checker, QWidget* parent = nullptr);

  void show_line(std::size_t line);

 Q_SIGNALS:
  void wants_place(const tiezip::Location& place);
  // By the object name of one of the window's actions.
  void wants_command(const QString& name);

 private:
  void follow(const QUrl& link);
  void refresh();
  void look_up(const OutlineEntry& definition);
  QString error_card(std::size_t index) const;
  QString entry_card(const OutlineEntry& entry) const;
  QString other_problems(const OutlineEntry* shown) const;

  Document& document_;
  Checker& checker_;
  QTimer* soon_;
  std::size_t line_ = 1;
  QString html_;
  // Of the definition at `asked_line_` of the present text.
  std::optional<NameMeaning> meaning_;
  std::size_t asked_line_ = 0;
  Background lookup_;
};

}  // namespace tiezip::gui
