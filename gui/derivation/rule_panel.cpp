#include "gui/derivation/rule_panel.hpp"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QLineEdit>

#include "gui/derivation/items.hpp"
#include "gui/derivation/term_view.hpp"

namespace tiezip::gui {

using derivation::Offer;

RulePanel::RulePanel(QWidget* parent)
    : QWidget(parent), query_(new QLineEdit), list_(new StyledList(tr("Rules"))) {
  query_->setAccessibleName(tr("Search the rules"));
  query_->setPlaceholderText(tr("Search"));
  query_->setClearButtonEnabled(true);
  query_->installEventFilter(this);
  list_->setMouseTracking(true);
  auto* const layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(query_);
  layout->addWidget(list_);
  connect(query_, &QLineEdit::textChanged, this, &RulePanel::list_matches);
  connect(query_, &QLineEdit::returnPressed, this, &RulePanel::apply_current);
  connect(list_, &StyledList::chosen, this, &RulePanel::apply_current);
  connect(list_, &StyledList::itemEntered, list_, qOverload<QListWidgetItem*>(&StyledList::setCurrentItem));
  connect(list_, &StyledList::currentRowChanged, this, [this] { Q_EMIT previewed(current()); });
}

void RulePanel::serve(TermView& left, TermView& right,
                      const std::function<void(derivation::Side)>& selected) {
  const auto serve_side = [&](TermView& view, TermView& other, derivation::Side side) {
    connect(&view, &TermView::selected, this, [&other, side, selected] {
      other.select(std::nullopt);
      selected(side);
    });
    connect(&view, &TermView::typed, this, &RulePanel::search);
    connect(&view, &TermView::entered, this, &RulePanel::apply_current);
  };
  serve_side(left, right, derivation::Side::Left);
  serve_side(right, left, derivation::Side::Right);
}

void RulePanel::look_up(const derivation::Session& session, std::size_t open, derivation::Side side,
                        std::size_t part) {
  look_up([=](const Job& job) { return session.offers(open, side, part, {.cancelled = job.cancelled()}); },
          tr("No rule applies here. Select a larger or a smaller term, or make a move."));
}

void RulePanel::look_up(std::function<std::vector<Offer>(const Job&)> find, const QString& why_none) {
  show_none({});
  finder_.start(
      std::move(find),
      [this, why_none](std::vector<Offer> offers) {
        offers_ = std::move(offers);
        why_none_ = why_none;
        list_matches();
      },
      [this](const Error& error) { show_none(QString::fromUtf8(error.what())); });
}

void RulePanel::show_none(const QString& why) {
  finder_.cancel();
  offers_.clear();
  why_none_ = why;
  list_matches();
}

void RulePanel::search(const QString& start) {
  query_->setFocus();
  query_->setText(start);
}

void RulePanel::clear_search() { query_->clear(); }

void RulePanel::apply_current() {
  if (const Offer* const offer = current()) Q_EMIT chosen(Offer(*offer));
}

const Offer* RulePanel::current() const {
  return list_->currentRow() < 0 ? nullptr : &offers_[matches_[list_->currentRow()]];
}

void RulePanel::list_matches() {
  const std::string query = query_->text().toStdString();
  std::vector<StyledItem> items;
  matches_.clear();
  for (std::size_t i = 0; i < offers_.size(); ++i) {
    if (!offers_[i].matches(query)) continue;
    matches_.push_back(i);
    items.push_back(item_for(offers_[i]));
  }
  list_->show_items(std::move(items));
  list_->set_hint(offers_.empty() ? why_none_ : tr("No rule here matches the search."));
  for (int row = 0; row < list_->count(); ++row) {
    const QString rule = QString::fromStdString(offers_[matches_[row]].rule);
    if (!rule.isEmpty()) list_->item(row)->setToolTip("<p>" + rule.toHtmlEscaped() + "</p>");
  }
  if (matches_.empty() || (query.empty() && offers_[0].only_wraps)) {
    Q_EMIT previewed(nullptr);
  } else {
    list_->setCurrentRow(0);
  }
}

// The arrow keys walk the list while the search box has the focus.
bool RulePanel::eventFilter(QObject* watched, QEvent* event) {
  const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
  if (key != Qt::Key_Up && key != Qt::Key_Down) return QWidget::eventFilter(watched, event);
  QCoreApplication::sendEvent(list_, event);
  return true;
}

}  // namespace tiezip::gui
