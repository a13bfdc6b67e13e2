#pragma once

#include <QWidget>

#include "gui/background.hpp"
#include "workspace/derivation/session.hpp"

class QLineEdit;

namespace tiezip::gui {

class StyledList;
class TermView;

// The rules that apply at the selection, and their search box.
class RulePanel : public QWidget {
  Q_OBJECT

 public:
  explicit RulePanel(QWidget* parent = nullptr);

  // Only one of the two sides has a selection at a time. Typing there searches, and Enter applies.
  void serve(TermView& left, TermView& right, const std::function<void(derivation::Side)>& selected);

  void look_up(const derivation::Session& session, std::size_t open, derivation::Side side, std::size_t part);
  // `find` runs off the GUI thread.
  void look_up(std::function<std::vector<derivation::Offer>(const Job&)> find, const QString& why_none);
  void show_none(const QString& why);
  // Takes the focus, and searches for what starts so.
  void search(const QString& start);
  void clear_search();
  void apply_current();

 Q_SIGNALS:
  // Null for none.
  void previewed(const tiezip::derivation::Offer* offer);
  void chosen(const tiezip::derivation::Offer& offer);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  const derivation::Offer* current() const;
  void list_matches();

  QLineEdit* query_;
  StyledList* list_;
  std::vector<derivation::Offer> offers_;
  std::vector<std::size_t> matches_;
  QString why_none_;
  Background finder_;
};

}  // namespace tiezip::gui
