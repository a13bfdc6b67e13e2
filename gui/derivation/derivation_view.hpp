#pragma once

#include <QWidget>

#include "gui/derivation/driver.hpp"

class QComboBox;
class QLabel;
class QLineEdit;
class QTimer;
class QTreeWidget;

namespace tiezip::gui {

class RulePanel;
class StyledList;
class TermView;

// Where a theorem, a generated claim or an expression is derived step by step.
class DerivationView : public QWidget {
  Q_OBJECT

 public:
  explicit DerivationView(Document& document, QWidget* parent = nullptr);

  // See derivation::subject_named. It asks first if that would drop unsaved work.
  void open(const std::string& target);
  const DerivationDriver& driver() const { return *driver_; }

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  // In layout.cpp.
  void add_actions();
  QLayout* make_header();
  QWidget* make_context_column();
  QWidget* make_calculation_column();
  QWidget* make_rule_column();
  void connect_widgets();

  const derivation::ShownCase* current_case() const;
  bool is_at_open_goal() const;
  TermView& term_view(derivation::Side side) const;

  void list_claims();
  void take_session(bool goes_on);
  void go_to(derivation::Spot spot);
  void show_case();
  void show_goal();
  void show_rules();
  void show_preview(const derivation::Offer* offer);
  void show_status();
  void enable_controls();

  // A move at the open goal that is shown. `typed` is cleared if it holds.
  using GoalMove = std::function<derivation::Session(const derivation::Session&, std::size_t,
                                                     const derivation::Allowance&)>;
  void make_at_goal(GoalMove move, QLineEdit* typed = nullptr);
  void make(DerivationDriver::Move move, QLineEdit* typed = nullptr);
  void make_move(const std::string& move, QLineEdit* typed = nullptr);

  Document& document_;
  DerivationDriver* driver_;
  derivation::Spot spot_;
  derivation::Side side_ = derivation::Side::Left;
  bool shows_stale_ = false;
  QLineEdit* typed_ = nullptr;
  std::shared_ptr<const Spec> listed_;  // whose claims are in the picker
  Background lister_;

  QComboBox* picker_;
  QLabel* statement_;
  QLabel* status_;
  QLabel* problem_;
  QTimer* patience_;  // a job that ends before it does is not announced
  QTreeWidget* cases_;
  StyledList* givens_;
  StyledList* calculation_;
  QLabel* goal_title_;
  TermView* left_;
  QLabel* equals_;
  TermView* right_;
  QLineEdit* next_line_;
  RulePanel* rules_;
  StyledList* moves_;
  QLineEdit* other_move_;
  QAction *undo_, *redo_, *write_, *back_, *forward_, *go_on_, *finish_, *cancel_;
};

}  // namespace tiezip::gui
