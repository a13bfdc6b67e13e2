#pragma once

#include <QWidget>

#include "gui/document.hpp"
#include "workspace/fp_derivation/session.hpp"

class QComboBox;
class QLabel;

namespace tiezip::gui {

class RulePanel;
class StyledList;
class TermView;

// Where an FP function, or an equation of two, is derived step by step.
class AlgebraView : public QWidget {
 public:
  explicit AlgebraView(Document& document, QWidget* parent = nullptr);

  void open(const std::string& subject);
  bool is_busy() const { return worker_.is_running(); }

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  using Session = fp::Session;
  using Work = std::function<Session(const derivation::Allowance&)>;

  // In algebra_layout.cpp.
  void add_actions();
  QLayout* make_header();
  QWidget* make_calculation_column();
  void connect_widgets();

  bool is_current() const { return session_ && session_->program() == document_.program(); }
  const std::vector<derivation::Row>& rows() const { return session_->shown().rows; }
  bool is_at_end() const { return is_current() && !session_->is_derived() && row_ + 1 == rows().size(); }
  TermView& term_view(derivation::Side side) const {
    return side == derivation::Side::Left ? *left_ : *right_;
  }

  // Brings the picker and the session up to the document's text.
  void catch_up();
  void start(Work work);
  // Does nothing unless the session is current and no other move is being made.
  void make(std::function<Session(const Session&, const derivation::Allowance&)> move);
  void take(std::optional<Session> session);
  void go_to(std::size_t row);
  void show_calculation();
  void show_rules();
  void show_preview(const derivation::Offer* offer);
  void show_status();

  Document& document_;
  std::optional<Session> session_;
  std::string wanted_;  // a subject that waits for the text to be read
  std::size_t row_ = 0;
  derivation::Side side_ = derivation::Side::Left;
  QString why_not_;
  Background worker_;

  QComboBox* picker_;
  QLabel* status_;
  QLabel* problem_;
  StyledList* calculation_;
  QLabel* term_title_;
  TermView* left_;
  QLabel* equals_;
  TermView* right_;
  RulePanel* rules_;
  QAction *undo_, *redo_, *copy_, *back_, *forward_, *go_on_, *finish_;
};

}  // namespace tiezip::gui
