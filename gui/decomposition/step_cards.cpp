#include "gui/decomposition/step_cards.hpp"

#include <QBoxLayout>
#include <QLabel>

#include "gui/editor/verdict_mark.hpp"
#include "gui/pictures/strokes.hpp"
#include "gui/theme.hpp"
#include "workspace/views/decomposition.hpp"
#include "workspace/views/narration.hpp"

namespace tiezip::gui {
namespace {

QLabel* label(const std::string& text, const QColor& colour, const QString& name = {}) {
  auto* made = new QLabel(QString::fromStdString(text));
  made->setTextFormat(Qt::PlainText);
  made->setTextInteractionFlags(Qt::TextSelectableByMouse);
  made->setStyleSheet("color: " + colour.name());
  made->setAccessibleName(name);
  if (!name.isEmpty()) made->setAccessibleDescription(made->text());
  return made;
}

QLabel* prose(const std::string& text, const QColor& colour, const QString& name = {}) {
  QLabel* made = label(text, colour, name);
  made->setWordWrap(true);
  return made;
}

QLabel* as_code(QLabel* made, int larger = 0) {
  QFont font = theme().code;
  font.setPointSize(font.pointSize() + larger);
  made->setFont(font);
  return made;
}

QLabel* chip(const std::string& text, const QColor& colour, const QString& name = {}) {
  QLabel* made = label(text, colour, name);
  made->setAlignment(Qt::AlignCenter);
  made->setStyleSheet(
      QString(
          "QLabel { color: %1; background: %2; border: 1px solid %1; border-radius: 5px; padding: 2px 6px }")
          .arg(colour.name(), tint(colour, 0.1).name()));
  return made;
}

// Gives the card's column, whose first row holds the title.
QBoxLayout& add_card(QBoxLayout& cards, const std::string& title, QWidget* badge = nullptr) {
  auto* card = new QFrame;
  card->setObjectName("card");
  card->setStyleSheet(QString("#card { background: %1; border: 1px solid %2; border-radius: 6px }")
                          .arg(theme().base.name(), theme().border.name()));
  auto* column = new QVBoxLayout(card);
  column->setContentsMargins(14, 9, 14, 10);
  QLabel* heading = prose(title, theme().text);
  heading->setStyleSheet(heading->styleSheet() + "; font-weight: bold");
  auto* row = new QHBoxLayout;
  row->addWidget(heading, 1);
  if (badge) row->addWidget(badge);
  column->addLayout(row);
  cards.addWidget(card);
  return *column;
}

QLayout* equation_of(const DecompositionStep& step) {
  constexpr int kLarger = 2;
  auto* grid = new QGridLayout;
  grid->setVerticalSpacing(2);
  int column = 0;
  grid->addWidget(as_code(label(step.function, theme().text), kLarger), 0, column++);
  for (const DecompositionStep::Factor& factor : step.factors) {
    grid->addWidget(as_code(label(column == 1 ? "=" : ".", theme().text), kLarger), 0, column);
    grid->addWidget(as_code(chip(factor.name, colour_of(factor.phase)), kLarger), 0, ++column);
    const std::string rounds = factor.rounds.empty() ? "" : "\nrounds: " + factor.rounds;
    QLabel* note = label(phase_title(factor.phase) + rounds, theme().faint);
    note->setAlignment(Qt::AlignHCenter | Qt::AlignTop);
    grid->addWidget(note, 1, column++);
  }
  grid->setColumnStretch(column, 1);
  return grid;
}

void add_step(QBoxLayout& cards, const DecompositionStep& step) {
  const QString theorem = QString::fromStdString(step.theorem);
  const Verdict verdict = step.finding.verdict;
  QBoxLayout& card =
      add_card(cards, step.theorem + ":  " + step.claim,
               chip(std::string(name_of(verdict)), mark_of(verdict).colour, "Verdict of " + theorem));
  if (!step.factors.empty()) card.addLayout(equation_of(step));
  card.addWidget(prose(step.meaning, theme().text, "Meaning of " + theorem));
  card.addWidget(prose(grounds_of(step.finding), theme().faint, "Grounds of " + theorem));
}

}  // namespace

QWidget* make_step_cards(const std::string& function, const Decomposition& decomposition) {
  const Explanation& explanation = decomposition.explanation;
  auto* page = new QWidget;
  auto* cards = new QVBoxLayout(page);
  QBoxLayout& head =
      add_card(*cards, function + " : " + explanation.type,
               chip(std::string(name_of(explanation.function_class)), theme().accent, "Class"));
  if (!decomposition.definition.empty())
    head.addWidget(as_code(prose(decomposition.definition, theme().text, "Definition")));
  head.addWidget(prose(decomposition.kind, theme().faint));
  if (explanation.obstacle) {
    QBoxLayout& card = add_card(*cards, "Why the templates do not fit");
    card.addWidget(as_code(prose(explanation.obstacle->subterm, theme().open, "Subterm")));
    card.addWidget(prose(explanation.obstacle->reason, theme().text, "Reason"));
  }
  for (const DecompositionStep& step : decomposition.steps) add_step(*cards, step);
  if (const std::optional<ExplainedCost>& cost = explanation.cost) {
    add_card(*cards, "On the cube")
        .addWidget(as_code(prose("rounds  " + cost->rounds + "\nbound   " + cost->bound.value_or("none") +
                                     "\nwork    " + cost->work,
                                 theme().text, "Cost")));
  }
  cards->addStretch();
  return page;
}

}  // namespace tiezip::gui
