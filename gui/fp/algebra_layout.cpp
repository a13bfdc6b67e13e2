#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QSplitter>
#include <QToolButton>

#include "gui/derivation/controls.hpp"
#include "gui/derivation/rule_panel.hpp"
#include "gui/derivation/styled_list.hpp"
#include "gui/derivation/term_view.hpp"
#include "gui/fp/algebra_view.hpp"
#include "gui/theme.hpp"

namespace tiezip::gui {

using namespace controls;
using derivation::Allowance;
using derivation::Side;

AlgebraView::AlgebraView(Document& document, QWidget* parent) : QWidget(parent), document_(document) {
  setAccessibleName("Algebra");
  add_actions();
  auto* const layout = new QVBoxLayout(this);
  layout->addLayout(make_header());
  QSplitter* const columns = side_by_side();
  columns->addWidget(make_calculation_column());
  QVBoxLayout* const rules = column();
  rules->addWidget(title("Laws at the selection"));
  rules->addWidget(rules_ = new RulePanel);
  columns->addWidget(rules->parentWidget());
  columns->setSizes({6600, 3400});
  layout->addWidget(columns, 1);
  setFocusProxy(picker_);
  connect_widgets();
  take(std::nullopt);
}

void AlgebraView::add_actions() {
  undo_ =
      add_action(*this, "Undo", {"Ctrl+Z"}, "Take back the last move", [this] { take(session_->undo()); });
  redo_ = add_action(*this, "Redo", {"Ctrl+Shift+Z"}, "Make it again", [this] { take(session_->redo()); });
  undo_->setObjectName("undo");
  redo_->setObjectName("redo");
  copy_ = add_action(*this, "Copy", {"Ctrl+Shift+C"}, "Copy the calculation as text", [this] {
    QGuiApplication::clipboard()->setText(QString::fromStdString(session_->text()));
  });
  back_ = add_action(*this, "Previous step", {"Alt+Up"}, "Previous step", [this] { go_to(row_ - 1); });
  forward_ = add_action(*this, "Next step", {"Alt+Down"}, "Next step", [this] { go_to(row_ + 1); });
  back_->setIconText("▲");
  forward_->setIconText("▼");
  go_on_ = add_action(*this, "Go on from here", {"Ctrl+Backspace"}, "Take back this step and those after it",
                      [this] {
                        make([row = row_](const Session& session, const Allowance& allowance) {
                          return session.go_on_from(row, allowance);
                        });
                      });
  finish_ = add_action(*this, "Finish", {"Ctrl+Return"},
                       "Apply the laws as far as they go, and write out the steps",
                       [this] { make(&Session::finish); });
  add_action(*this, "Select a subterm", {"Ctrl+T"}, {}, [this] { term_view(side_).setFocus(); });
}

QLayout* AlgebraView::make_header() {
  picker_ = subject_picker("Pick a definition, or type a function or an equation f = g and press Enter");
  auto* const top = new QHBoxLayout;
  top->addWidget(title("Derive"));
  top->addWidget(picker_, 1);
  for (QAction* action : {undo_, redo_, copy_}) top->addWidget(button(action));
  auto* const header = new QVBoxLayout;
  header->addLayout(top);
  header->addWidget(status_ = plain_label("Status"));
  return header;
}

QWidget* AlgebraView::make_calculation_column() {
  auto* const top = new QHBoxLayout;
  top->addWidget(title("Calculation"), 1);
  for (QAction* action : {back_, forward_, go_on_, finish_}) top->addWidget(button(action));
  auto* const sides = new QGridLayout;
  sides->addWidget(left_ = new TermView("Left side"), 0, 1);
  sides->addWidget(equals_ = title("="), 1, 0);
  sides->addWidget(right_ = new TermView("Right side"), 1, 1);
  QVBoxLayout* const layout = column();
  layout->addLayout(top);
  layout->addWidget(calculation_ = new StyledList("Calculation"), 1);
  layout->addWidget(term_title_ = title({}));
  layout->addLayout(sides);
  layout->addWidget(problem_ = plain_label("Problem"));
  calculation_->set_hint(
      "Pick a definition above, or type a function such as (aa f):(aa g), or an equation. "
      "A name that the file does not define stands for any function.");
  return layout->parentWidget();
}

void AlgebraView::connect_widgets() {
  connect(&document_, &Document::loaded, this, &AlgebraView::catch_up);
  connect(&document_, &Document::changed, this, [this] {
    worker_.cancel();
    if (isVisible()) go_to(row_);
  });
  connect(&document_, &Document::was_reset, this, [this] {
    wanted_.clear();
    picker_->clear();
    take(std::nullopt);
  });
  connect(&ThemeSwitch::instance(), &ThemeSwitch::changed, this, [this] {
    const std::optional<std::size_t> part = term_view(side_).selection();
    show_calculation();
    term_view(side_).select(part);
    show_rules();
  });
  on_subject_picked(*picker_, [this] { open(picker_->currentText().trimmed().toStdString()); });
  connect(calculation_, &StyledList::currentRowChanged, this, [this](int row) {
    if (row >= 0 && session_ && std::min<std::size_t>(row, rows().size() - 1) != row_) go_to(row);
  });
  rules_->serve(*left_, *right_, [this](Side side) {
    side_ = side;
    show_rules();
  });
  connect(rules_, &RulePanel::previewed, this, &AlgebraView::show_preview);
  connect(rules_, &RulePanel::chosen, this, [this](const derivation::Offer& offer) {
    make([offer, part = term_view(side_).selection().value_or(0)](const Session& session,
                                                                  const Allowance& allowance) {
      return session.apply(part, offer, allowance);
    });
  });
}

}  // namespace tiezip::gui
