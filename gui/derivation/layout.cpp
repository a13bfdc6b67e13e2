#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QSplitter>
#include <QTimer>
#include <QToolButton>
#include <QTreeWidget>

#include "gui/derivation/controls.hpp"
#include "gui/derivation/derivation_view.hpp"
#include "gui/derivation/rule_panel.hpp"
#include "gui/derivation/styled_list.hpp"
#include "gui/derivation/term_view.hpp"
#include "gui/theme.hpp"

namespace tiezip::gui {

using namespace controls;
using derivation::Allowance;
using derivation::Session;
using derivation::Side;

DerivationView::DerivationView(Document& document, QWidget* parent)
    : QWidget(parent),
      document_(document),
      driver_(new DerivationDriver(document, this)),
      patience_(new QTimer(this)) {
  constexpr int kPatienceMs = 200;
  setAccessibleName(tr("Derivation"));
  patience_->setSingleShot(true);
  patience_->setInterval(kPatienceMs);
  add_actions();
  auto* const layout = new QVBoxLayout(this);
  layout->addLayout(make_header());
  QSplitter* const columns = side_by_side();
  columns->addWidget(make_context_column());
  columns->addWidget(make_calculation_column());
  columns->addWidget(make_rule_column());
  columns->setSizes({2300, 5200, 2500});
  layout->addWidget(columns, 1);
  setFocusProxy(picker_);
  connect_widgets();
  take_session(false);
}

void DerivationView::add_actions() {
  const auto add = [this](const QString& text, const QKeySequence& keys, const QString& tip, auto effect) {
    return add_action(*this, text, keys, tip, effect);
  };
  const auto step = [this](bool is_forward) {
    go_to(driver_->session()->state().step_from(spot_, is_forward));
  };
  undo_ = add(tr("Undo"), {"Ctrl+Z"}, tr("Take back the last move"), [this] { make(&Session::undo); });
  redo_ = add(tr("Redo"), {"Ctrl+Shift+Z"}, tr("Make it again"), [this] { make(&Session::redo); });
  undo_->setObjectName("undo");
  redo_->setObjectName("redo");
  write_ = add(tr("Write into the spec"), {"Ctrl+Shift+Return"},
               tr("Put the proof block into the text, finished or not"), [this] { driver_->write(); });
  back_ = add(tr("Previous step"), {"Alt+Up"}, tr("Previous step"), [step] { step(false); });
  forward_ = add(tr("Next step"), {"Alt+Down"}, tr("Next step"), [step] { step(true); });
  back_->setIconText("▲");
  forward_->setIconText("▼");
  go_on_ = add(tr("Go on from here"), {"Ctrl+Backspace"}, tr("Take back this step and the rest of its case"),
               [this] {
                 make([spot = spot_](const Session& session, const Allowance& allowance) {
                   return session.go_on_from(spot, allowance);
                 });
               });
  finish_ = add(tr("Let the prover finish"), {"Ctrl+Return"}, tr("Close this goal, and write out the steps"),
                [this] { make_at_goal(&Session::finish); });
  cancel_ = add(tr("Cancel"), {"Esc"}, tr("Stop the prover"), [this] { driver_->cancel(); });
  add(tr("Type the next line"), {"Ctrl+L"}, {}, [this] { next_line_->setFocus(); });
  add(tr("Make a move"), {"Ctrl+M"}, {}, [this] { moves_->setFocus(Qt::ShortcutFocusReason); });
  add(tr("Select a subterm"), {"Ctrl+T"}, {}, [this] { term_view(side_).setFocus(); });
}

QLayout* DerivationView::make_header() {
  picker_ = subject_picker(tr("Pick a theorem, or type an expression and press Enter"));
  auto* const top = new QHBoxLayout;
  top->addWidget(title(tr("Derive")));
  top->addWidget(picker_, 1);
  for (QAction* action : {undo_, redo_, write_}) top->addWidget(button(action));
  auto* const verdict = new QHBoxLayout;
  verdict->addWidget(status_ = plain_label(tr("Status")), 1);
  QToolButton* const cancel = button(cancel_);
  cancel->hide();
  connect(cancel_, &QAction::visibleChanged, cancel,
          [this, cancel] { cancel->setVisible(cancel_->isVisible()); });
  verdict->addWidget(cancel);
  auto* const header = new QVBoxLayout;
  header->addLayout(top);
  header->addWidget(statement_ = plain_label(tr("Statement")));
  header->addLayout(verdict);
  return header;
}

QWidget* DerivationView::make_context_column() {
  cases_ = new QTreeWidget;
  cases_->setAccessibleName(tr("Cases"));
  cases_->setHeaderHidden(true);
  cases_->setRootIsDecorated(false);
  cases_->setIndentation(14);
  givens_ = new StyledList(tr("Given"));
  givens_->setSelectionMode(QAbstractItemView::NoSelection);
  QVBoxLayout* const layout = column();
  layout->addWidget(title(tr("Cases")));
  layout->addWidget(cases_, 2);
  layout->addWidget(title(tr("Given")));
  layout->addWidget(givens_, 3);
  return layout->parentWidget();
}

QWidget* DerivationView::make_calculation_column() {
  auto* const top = new QHBoxLayout;
  top->addWidget(title(tr("Calculation")), 1);
  for (QAction* action : {back_, forward_, go_on_}) top->addWidget(button(action));
  auto* const goal = new QGridLayout;
  goal->addWidget(left_ = new TermView(tr("Left side")), 0, 1);
  goal->addWidget(equals_ = title("="), 1, 0);
  goal->addWidget(right_ = new TermView(tr("Right side")), 1, 1);
  auto* const bottom = new QHBoxLayout;
  bottom->addWidget(next_line_ = line_edit(tr("Next line"), {}), 1);
  bottom->addWidget(button(finish_));
  QVBoxLayout* const layout = column();
  layout->addLayout(top);
  layout->addWidget(calculation_ = new StyledList(tr("Calculation")), 1);
  layout->addWidget(goal_title_ = title({}));
  layout->addLayout(goal);
  layout->addWidget(problem_ = plain_label(tr("Problem")));
  layout->addLayout(bottom);
  return layout->parentWidget();
}

QWidget* DerivationView::make_rule_column() {
  QVBoxLayout* const layout = column();
  layout->addWidget(title(tr("Rules at the selection")));
  layout->addWidget(rules_ = new RulePanel, 5);
  layout->addWidget(title(tr("Moves")));
  layout->addWidget(moves_ = new StyledList(tr("Moves")), 2);
  layout->addWidget(other_move_ = line_edit(tr("Other move"), tr("Other move: use, have, …")));
  return layout->parentWidget();
}

void DerivationView::connect_widgets() {
  connect(driver_, &DerivationDriver::replaced, this, &DerivationView::take_session);
  connect(driver_, &DerivationDriver::status_changed, this, &DerivationView::show_status);
  connect(patience_, &QTimer::timeout, this, [this] {
    cancel_->setVisible(driver_->is_busy());
    show_status();
  });
  connect(&document_, &Document::loaded, this, &DerivationView::list_claims);
  connect(&ThemeSwitch::instance(), &ThemeSwitch::changed, this, [this] {
    const std::optional<std::size_t> part = term_view(side_).selection();
    show_case();
    term_view(side_).select(part);
    show_rules();
  });

  on_subject_picked(*picker_, [this] { open(picker_->currentText().toStdString()); });
  connect(cases_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
    const auto index = item->data(0, Qt::UserRole).value<std::size_t>();
    // Showing a case makes the tree's items anew, which must wait until the tree is done with this one.
    QTimer::singleShot(0, this, [this, index] {
      if (driver_->session()) go_to(driver_->session()->state().end_of(index));
    });
  });
  connect(calculation_, &StyledList::currentRowChanged, this, [this](int row) {
    if (row >= 0 && current_case())
      go_to({spot_.case_index, std::min<std::size_t>(row, current_case()->rows.size() - 1)});
  });

  rules_->serve(*left_, *right_, [this](Side side) {
    side_ = side;
    show_rules();
  });
  connect(rules_, &RulePanel::previewed, this, &DerivationView::show_preview);
  connect(rules_, &RulePanel::chosen, this, [this](const derivation::Offer& offer) {
    make_at_goal([offer](const Session& session, std::size_t open, const Allowance& allowance) {
      return session.apply(open, offer, allowance);
    });
  });
  connect(moves_, &StyledList::chosen, this,
          [this](int row) { make_move(current_case()->suggestions.at(row).move); });
  connect(other_move_, &QLineEdit::returnPressed, this,
          [this] { make_move(other_move_->text().toStdString(), other_move_); });
  connect(next_line_, &QLineEdit::returnPressed, this, [this] {
    if (next_line_->text().trimmed().isEmpty()) return rules_->apply_current();
    make_at_goal([side = side_, line = next_line_->text().toStdString()](
                     const Session& session, std::size_t open,
                     const Allowance& allowance) { return session.write_line(open, side, line, allowance); },
                 next_line_);
  });
}

}  // namespace tiezip::gui
