#include "gui/derivation/items.hpp"

#include <QTreeWidget>

#include "gui/theme.hpp"

namespace tiezip::gui {

using namespace derivation;

std::vector<StyledItem> items_for(const Givens& givens) {
  std::vector<StyledItem> items;
  for (const auto& [name, type] : givens.variables)
    items.emplace_back().add(name, theme().name, true).add(" : ", theme().faint).add(type, theme().type);
  for (const auto& [name, fact] : givens.facts)
    items.emplace_back().add(name, theme().keyword, true).add(" : ", theme().faint).add(fact, theme().text);
  return items;
}

std::vector<StyledItem> items_for(const ShownCase& shown) {
  std::vector<StyledItem> items;
  for (const Row& row : shown.rows) items.push_back(item_for(row));
  return items;
}

StyledItem item_for(const Row& row) {
  StyledItem item;
  switch (row.form) {
    case Row::Form::Move: item.add(row.shown, theme().keyword); break;
    case Row::Form::Open: item.add("…", theme().open, true).note = QObject::tr("open"); break;
    case Row::Form::Start:
      item.add(row.shown, theme().text).sign = " ";
      if (row.goal.right.parts.empty()) break;
      item.note = row.side == Side::Left ? QObject::tr("left side") : QObject::tr("right side");
      break;
    case Row::Form::Line:
      item.add(row.shown, theme().text).sign = "=";
      item.note = QString::fromStdString("by " + row.reasons);
      break;
  }
  if (!row.fault.empty()) item.break_line().add("✗ " + row.fault, theme().refuted);
  return item;
}

StyledItem item_for(const Offer& offer) {
  // The preview shows a long term whole.
  const auto brief = [](const std::string& text) {
    constexpr int kLongest = 70;
    const QString whole = QString::fromStdString(text);
    return (whole.size() > kLongest ? whole.left(kLongest) + "…" : whole).toStdString();
  };
  StyledItem item;
  item.add(offer.title, offer.only_wraps ? theme().faint : theme().accent, true);
  if (!offer.inner.empty()) item.add(" at " + brief(offer.inner), theme().faint);
  return item.break_line().add(brief(offer.result), offer.only_wraps ? theme().faint : theme().text);
}

StyledItem item_for(const Suggestion& suggestion) {
  return StyledItem().add(suggestion.move, theme().keyword);
}

std::vector<StyledItem> preview_of(const Offer& offer, const ShownCase& open) {
  std::vector<StyledItem> items;
  if (!open.continues_on(offer.side))
    items.emplace_back().add(open.rows.back().goal.side(offer.side).text, theme().faint).sign = " ";
  StyledItem& line = items.emplace_back().add(offer.line, theme().faint);
  line.sign = "=";
  line.note = QObject::tr("preview: %1").arg(QString::fromStdString(offer.title));
  return items;
}

void show_cases(QTreeWidget& tree, const State& state, std::size_t current, bool is_stale) {
  struct Look {
    QString sign;
    QString word;
    QColor colour;
  };
  const std::array<Look, 3> looks{{{"✓", QObject::tr("closed"), theme().proved},
                                   {"○", QObject::tr("open"), theme().open},
                                   {"✗", QObject::tr("does not hold"), theme().refuted}}};
  const Look unknown{"·", QObject::tr("not checked"), theme().faint};
  const QSignalBlocker quiet(tree);
  tree.clear();
  std::vector<QTreeWidgetItem*> items;
  for (const ShownCase& shown : state.cases) {
    // The whole is closed only when the kernel says so.
    const bool is_refused =
        items.empty() && shown.progress == ShownCase::Progress::Closed && !state.is_proved;
    const Look& look = is_stale || is_refused ? unknown : looks[static_cast<std::size_t>(shown.progress)];
    auto* const item = new QTreeWidgetItem(shown.parent ? items[*shown.parent] : tree.invisibleRootItem());
    const QString title = QString::fromStdString(shown.title);
    item->setText(0, look.sign + " " + title);
    item->setForeground(0, look.colour);
    item->setToolTip(0, "<p>" + title.toHtmlEscaped() + "</p>");
    item->setData(0, Qt::AccessibleTextRole, title + ", " + look.word);
    item->setData(0, Qt::UserRole, QVariant::fromValue(items.size()));
    items.push_back(item);
  }
  tree.expandAll();
  tree.setCurrentItem(items[current]);
}

}  // namespace tiezip::gui
