#include "gui/derivation/derivation_view.hpp"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QTimer>
#include <QTreeWidget>

#include "gui/derivation/controls.hpp"
#include "gui/derivation/items.hpp"
#include "gui/derivation/rule_panel.hpp"
#include "gui/derivation/term_view.hpp"
#include "gui/theme.hpp"

namespace tiezip::gui {

using controls::show_text;
using namespace derivation;

void DerivationView::open(const std::string& target) {
  const Session* const session = driver_->session();
  if (target.empty() || (session && session->subject().name() == target))
    return driver_->set_awake(isVisible());
  if (driver_->has_unsaved_work()) {
    const auto answer = QMessageBox::question(
        this, tr("Unsaved derivation"), tr("The open derivation is not in the spec. Write it there first?"),
        QMessageBox::Yes | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Yes);
    if (answer != QMessageBox::Discard && (answer != QMessageBox::Yes || !driver_->write())) {
      if (driver_->session())
        picker_->setEditText(QString::fromStdString(driver_->session()->subject().name()));
      return;
    }
  }
  picker_->setEditText(QString::fromStdString(target));
  driver_->open(target);
}

void DerivationView::showEvent(QShowEvent* event) {
  QWidget::showEvent(event);
  driver_->set_awake(true);
  list_claims();
}

void DerivationView::hideEvent(QHideEvent* event) {
  QWidget::hideEvent(event);
  driver_->set_awake(false);
}

const ShownCase* DerivationView::current_case() const {
  return driver_->session() ? &driver_->session()->state().cases[spot_.case_index] : nullptr;
}

bool DerivationView::is_at_open_goal() const {
  return driver_->is_current() && current_case()->is_open() && spot_.row + 1 == current_case()->rows.size();
}

TermView& DerivationView::term_view(Side side) const { return side == Side::Left ? *left_ : *right_; }

void DerivationView::list_claims() {
  if (!isVisible() || !document_.spec() || listed_ == document_.spec()) return;
  listed_ = document_.spec();
  const auto fill = [this](const std::vector<Subject>& subjects) {
    const QString text = picker_->currentText();
    picker_->clear();
    for (const Subject& subject : subjects) picker_->addItem(QString::fromStdString(subject.name()));
    picker_->setCurrentIndex(picker_->findText(text));
    picker_->setEditText(text);
  };
  lister_.start(
      [spec = listed_](const Job& job) {
        Budget budget = job.budget();
        return claims_to_derive(*spec, budget);
      },
      fill, [fill](const Error&) { fill({}); });
}

void DerivationView::take_session(bool goes_on) {
  const Session* const session = driver_->session();
  const bool keeps_typing = typed_ == next_line_;
  if (QLineEdit* const typed = std::exchange(typed_, nullptr)) typed->clear();
  picker_->setEditText(session ? QString::fromStdString(session->subject().name()) : QString());
  if (!session) {
    spot_ = {};
  } else if (goes_on && spot_.case_index < session->state().cases.size()) {
    spot_ = session->state().next_to_do(spot_.case_index);
  } else {
    // A finished proof is read from its start.
    spot_ = session->state().is_proved ? Spot() : session->state().next_to_do(0);
  }
  if (session && current_case()->is_open()) side_ = current_case()->rows.back().side;
  const bool had_focus = isAncestorOf(QApplication::focusWidget());
  show_case();
  rules_->clear_search();
  if (had_focus && !(keeps_typing && is_at_open_goal()))
    is_at_open_goal() ? term_view(side_).setFocus() : calculation_->setFocus();
}

void DerivationView::go_to(Spot spot) {
  const Spot before = std::exchange(spot_, spot);
  if (spot.case_index != before.case_index) return show_case();
  if (spot.row == before.row) return;
  show_goal();
  show_status();
}

void DerivationView::show_case() {
  const Session* const session = driver_->session();
  shows_stale_ = session && !driver_->is_current();
  for (QWidget* widget : std::initializer_list<QWidget*>{statement_, next_line_})
    widget->setFont(theme().code);
  show_text(*statement_, session ? QString::fromStdString(session->state().statement) : QString(),
            theme().text);
  if (session) {
    show_cases(*cases_, session->state(), spot_.case_index, shows_stale_);
  } else {
    const QSignalBlocker quiet(cases_);
    cases_->clear();
  }
  calculation_->show_items(session ? items_for(*current_case()) : std::vector<StyledItem>());
  calculation_->set_hint(
      session ? tr("The two sides are the same.")
              : tr("Pick a theorem or a generated claim above, or type an expression such as rev (p | q)."));
  show_goal();
  show_status();
}

void DerivationView::show_goal() {
  const ShownCase* const shown = current_case();
  const Row* const row = shown && !shown->rows.empty() ? &shown->rows[spot_.row] : nullptr;
  const bool is_expression = row && row->goal.right.parts.empty();
  givens_->show_items(row ? items_for(*row->goal.givens) : std::vector<StyledItem>());
  left_->show_term(row ? row->goal.left : PrintedTerm());
  right_->show_term(row ? row->goal.right : PrintedTerm());
  right_->setVisible(!is_expression);
  equals_->setVisible(!is_expression);
  goal_title_->setText(row && row->form != Row::Form::Open
                           ? (is_expression ? tr("Term before this step") : tr("Goal before this step"))
                       : is_expression ? tr("Term")
                                       : tr("Goal"));
  if (is_expression) side_ = Side::Left;
  std::vector<StyledItem> moves;
  if (is_at_open_goal()) {
    term_view(side_).select(0);
    for (const Suggestion& suggestion : shown->suggestions) moves.push_back(item_for(suggestion));
  }
  moves_->show_items(std::move(moves));
  for (int i = 0; i < moves_->count(); ++i)
    moves_->item(i)->setToolTip(QString::fromStdString(shown->suggestions[i].effect));
  show_rules();
}

void DerivationView::show_rules() {
  next_line_->setPlaceholderText(side_ == Side::Left ? tr("= next line")
                                                     : tr("= next line of the right side"));
  if (is_at_open_goal())
    return rules_->look_up(*driver_->session(), spot_.case_index, side_,
                           term_view(side_).selection().value_or(0));
  const bool has_step = driver_->is_current() && !current_case()->rows.empty();
  rules_->show_none(
      has_step
          ? tr("Rules apply at an open goal. To take another way from this step, choose “Go on from here”.")
          : QString());
}

// The preview stands in the place of the open row.
void DerivationView::show_preview(const Offer* offer) {
  const ShownCase* const shown = current_case();
  if (!shown || shown->rows.empty()) return;
  if (shown->is_open()) {
    calculation_->show_items(
        offer && is_at_open_goal() ? preview_of(*offer, *shown) : std::vector{item_for(shown->rows.back())},
        static_cast<int>(shown->rows.size()) - 1);
  }
  const QSignalBlocker quiet(calculation_);
  calculation_->setCurrentRow(is_at_open_goal() ? calculation_->count() - 1 : static_cast<int>(spot_.row));
}

void DerivationView::show_status() {
  const Session* const session = driver_->session();
  if (shows_stale_ != (session && !driver_->is_current())) return show_case();
  if (!driver_->is_busy()) {
    patience_->stop();
    cancel_->setVisible(false);
  } else if (!cancel_->isVisible() && !patience_->isActive()) {
    patience_->start();
  }
  if (!driver_->is_busy() && !driver_->problem().isEmpty()) typed_ = nullptr;
  if (document_.error()) {
    show_text(*status_,
              tr("Not checked: the spec has an error: %1").arg(QString::fromUtf8(document_.error()->what())),
              theme().refuted);
  } else if (cancel_->isVisible()) {
    show_text(*status_, tr("Working…"), theme().faint);
  } else if (!session || shows_stale_) {
    show_text(*status_, session ? tr("Not checked: the text has changed") : tr("Nothing is open"),
              theme().faint);
  } else {
    const State& state = session->state();
    const bool is_broken = state.cases[0].progress == ShownCase::Progress::Broken;
    show_text(*status_,
              QString::fromStdString(state.summary) +
                  (session->is_modified() ? tr("  ·  not in the spec yet") : QString()),
              state.is_proved ? theme().proved
              : is_broken     ? theme().refuted
                              : theme().open);
  }
  const bool warns = driver_->problem().isEmpty() && session && session->hides_an_edit();
  show_text(
      *problem_,
      warns ? tr("The proof in the text has been edited too. Undo shows that one, and saving replaces it.")
            : driver_->problem(),
      warns ? theme().open : theme().refuted);
  enable_controls();
}

void DerivationView::enable_controls() {
  const Session* const session = driver_->session();
  const bool is_current = driver_->is_current();
  undo_->setEnabled(is_current && session->can_undo());
  redo_->setEnabled(is_current && session->can_redo());
  write_->setEnabled(session && !session->is_saved());
  back_->setEnabled(session && session->state().step_from(spot_, false) != spot_);
  forward_->setEnabled(session && session->state().step_from(spot_, true) != spot_);
  go_on_->setEnabled(is_current && !is_at_open_goal() && !current_case()->rows.empty());
  finish_->setEnabled(is_at_open_goal());
  next_line_->setEnabled(is_at_open_goal());
  other_move_->setEnabled(is_at_open_goal() && session->subject().form != Subject::Form::Expression);
}

void DerivationView::make(DerivationDriver::Move move, QLineEdit* typed) {
  if (driver_->is_busy() || !driver_->is_current()) return;
  typed_ = typed;
  driver_->make(std::move(move));
}

void DerivationView::make_at_goal(GoalMove move, QLineEdit* typed) {
  if (!is_at_open_goal()) return;
  make([open = spot_.case_index, move = std::move(move)](
           const Session& session, const Allowance& allowance) { return move(session, open, allowance); },
       typed);
}

void DerivationView::make_move(const std::string& move, QLineEdit* typed) {
  make_at_goal([move](const Session& session, std::size_t open,
                      const Allowance& allowance) { return session.make_move(open, move, allowance); },
               typed);
}

}  // namespace tiezip::gui
