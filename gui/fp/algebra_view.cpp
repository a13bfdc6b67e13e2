#include "gui/fp/algebra_view.hpp"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QLabel>

#include "gui/derivation/controls.hpp"
#include "gui/derivation/items.hpp"
#include "gui/derivation/rule_panel.hpp"
#include "gui/derivation/term_view.hpp"
#include "gui/theme.hpp"
#include "gui/wording.hpp"
#include "workspace/views/tree_recording.hpp"

namespace tiezip::gui {

using controls::show_text;
using derivation::Allowance;
using derivation::Offer;
using derivation::Row;
using derivation::Side;

void AlgebraView::open(const std::string& subject) {
  if (subject.empty() || (is_current() && session_->subject() == subject)) return;
  picker_->setEditText(qt_text(subject));
  wanted_ = subject;
  catch_up();
}

void AlgebraView::showEvent(QShowEvent* event) {
  QWidget::showEvent(event);
  catch_up();
}

void AlgebraView::catch_up() {
  const std::shared_ptr<const fp::Program> program = document_.program();
  if (!isVisible()) return;
  if (!program) return go_to(row_);
  const QString typed = picker_->currentText();
  picker_->clear();
  for (const std::string& name : definition_names(*program)) picker_->addItem(qt_text(name));
  picker_->setCurrentIndex(picker_->findText(typed));
  picker_->setEditText(typed);
  if (!wanted_.empty()) {
    start([program, subject = std::exchange(wanted_, {})](const Allowance& allowance) {
      return Session::open(program, subject, allowance);
    });
  } else if (session_ && !is_current()) {
    start(
        [program, old = *session_](const Allowance& allowance) { return old.moved_to(program, allowance); });
  }
  go_to(row_);
}

void AlgebraView::start(Work work) {
  why_not_.clear();
  worker_.start([work = std::move(work)](const Job& job) { return work({.cancelled = job.cancelled()}); },
                [this](Session session) { take(std::move(session)); },
                [this](const Error& error) {
                  // Advice on the command line's options is of no use here.
                  why_not_ =
                      error.remedy().find("--") == std::string::npos ? error_text(error) : error.what();
                  show_status();
                });
  show_status();
}

void AlgebraView::make(std::function<Session(const Session&, const Allowance&)> move) {
  if (is_busy() || !is_current()) return;
  start([session = *session_, move = std::move(move)](const Allowance& allowance) {
    return move(session, allowance);
  });
}

void AlgebraView::take(std::optional<Session> session) {
  worker_.cancel();
  session_ = std::move(session);
  why_not_.clear();
  row_ = session_ ? rows().size() - 1 : 0;
  side_ = session_ ? rows().back().side : Side::Left;
  if (session_) picker_->setEditText(qt_text(session_->subject()));
  const bool had_focus = isAncestorOf(QApplication::focusWidget());
  show_calculation();
  rules_->clear_search();
  if (had_focus) is_at_end() ? term_view(side_).setFocus() : calculation_->setFocus();
}

void AlgebraView::show_calculation() {
  {
    const QSignalBlocker quiet(calculation_);
    calculation_->show_items(session_ ? items_for(session_->shown()) : std::vector<StyledItem>());
  }
  go_to(row_);
}

void AlgebraView::go_to(std::size_t row) {
  row_ = session_ ? std::min(row, rows().size() - 1) : 0;
  const derivation::ShownGoal goal = session_ ? rows()[row_].goal : derivation::ShownGoal();
  const bool is_equation = !goal.right.parts.empty();
  left_->show_term(goal.left);
  right_->show_term(goal.right);
  right_->setVisible(is_equation);
  equals_->setVisible(is_equation);
  term_title_->setText(QString(is_equation ? "Equation" : "Function") +
                       (session_ && rows()[row_].form != Row::Form::Open ? " before this step" : ""));
  if (is_at_end()) term_view(side_).select(0);
  show_rules();
  show_status();
}

void AlgebraView::show_rules() {
  if (!is_at_end()) {
    return rules_->show_none(
        is_current()
            ? "Laws apply at the last line. To take another way from this step, choose “Go on from here”."
            : "");
  }
  rules_->look_up([session = *session_, side = side_, part = term_view(side_).selection().value_or(0)](
                      const Job& job) { return session.offers(side, part, {.cancelled = job.cancelled()}); },
                  "No law applies here. Select a larger part.");
}

// The preview stands in the place of the open row.
void AlgebraView::show_preview(const Offer* offer) {
  if (!session_) return;
  const QSignalBlocker quiet(calculation_);
  if (!session_->is_derived()) {
    const bool shows = offer && !offer->has_premises && is_at_end();
    calculation_->show_items(
        shows ? preview_of(*offer, session_->shown()) : std::vector{item_for(rows().back())},
        static_cast<int>(rows().size()) - 1);
  }
  calculation_->setCurrentRow(is_at_end() ? calculation_->count() - 1 : static_cast<int>(row_));
}

void AlgebraView::show_status() {
  if (document_.error()) {
    show_text(*status_, QString("The text has an error: ") + document_.error()->what(), theme().refuted);
  } else if (is_busy() || !is_current()) {
    show_text(*status_,
              is_busy()  ? "Working…"
              : session_ ? "The text has changed"
                         : "Nothing is open",
              theme().faint);
  } else {
    show_text(*status_, qt_text(session_->summary()),
              session_->is_derived()   ? theme().proved
              : session_->is_refuted() ? theme().refuted
                                       : theme().text);
  }
  show_text(*problem_, why_not_, theme().refuted);
  undo_->setEnabled(is_current() && session_->can_undo());
  redo_->setEnabled(is_current() && session_->can_redo());
  copy_->setEnabled(is_current());
  back_->setEnabled(row_ > 0);
  forward_->setEnabled(session_ && row_ + 1 < rows().size());
  go_on_->setEnabled(is_current() && !is_at_end());
  finish_->setEnabled(is_at_end());
}

}  // namespace tiezip::gui
