#include "gui/editor/outline_view.hpp"

#include <QPainter>
#include <QStyledItemDelegate>

#include "gui/editor/verdict_mark.hpp"
#include "gui/theme.hpp"
#include "gui/wording.hpp"

namespace tiezip::gui {
namespace {

QString form_of(const OutlineEntry& entry) {
  if (entry.form == OutlineEntry::Form::Definition) return "def";
  return entry.form == OutlineEntry::Form::Theorem ? "theorem" : "example";
}

class OutlineModel : public QAbstractListModel {
 public:
  OutlineModel(Checker& checker, QObject* parent) : QAbstractListModel(parent), checker_(checker) {
    connect(&checker, &Checker::entries_changing, this, [this] { beginResetModel(); });
    connect(&checker, &Checker::entries_changed, this, [this] { endResetModel(); });
  }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(checker_.entries().size());
  }

  QVariant data(const QModelIndex& index, int role) const override {
    constexpr std::size_t kLongestTitle = 200;
    const OutlineEntry& entry = checker_.entries()[index.row()];
    const QString title = qt_text(std::string_view(entry.title).substr(0, kLongestTitle)).simplified();
    if (role == Qt::DisplayRole) return title;
    if (role != Qt::AccessibleTextRole && role != Qt::ToolTipRole) return {};
    const auto mark = checker_.is_current() ? mark_at(checker_, entry.line) : std::nullopt;
    const QString text = form_of(entry) + ' ' + title + (mark ? ": " + mark->word : "");
    return role == Qt::ToolTipRole ? "<p>" + text.toHtmlEscaped() : text;
  }

 private:
  Checker& checker_;
};

class OutlineDelegate : public QStyledItemDelegate {
 public:
  OutlineDelegate(Checker& checker, QObject* parent) : QStyledItemDelegate(parent), checker_(checker) {}

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {1, option.fontMetrics.height() + 8};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const OutlineEntry& entry = checker_.entries()[index.row()];
    if (option.state & QStyle::State_Selected) painter->fillRect(option.rect, theme().selection);
    const QRect box(option.rect.topLeft() + QPoint(8, 4), QSize(1, 1) * option.fontMetrics.height());
    if (const auto mark = mark_at(checker_, entry.line); mark && checker_.is_current())
      mark->paint(*painter, box);
    QRect text = option.rect.adjusted(box.width() + 14, 0, -8, 0);
    painter->setPen(theme().faint);
    painter->drawText(text, Qt::AlignVCenter | Qt::AlignRight, form_of(entry));
    text.setRight(text.right() - option.fontMetrics.horizontalAdvance(form_of(entry)) - 8);
    painter->setPen(checker_.state() == Checker::State::Faulty ? theme().faint : theme().text);
    painter->drawText(text, Qt::AlignVCenter,
                      option.fontMetrics.elidedText(index.data().toString(), Qt::ElideRight, text.width()));
  }

 private:
  Checker& checker_;
};

}  // namespace

OutlineView::OutlineView(Checker& checker, QWidget* parent) : QListView(parent), checker_(checker) {
  setAccessibleName("Outline");
  setFrameShape(QFrame::NoFrame);
  setUniformItemSizes(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setModel(new OutlineModel(checker, this));
  setItemDelegate(new OutlineDelegate(checker, this));
  connect(&checker, &Checker::updated, this, [this] { viewport()->update(); });
  for (const auto signal : {&QListView::clicked, &QListView::activated}) {
    connect(this, signal, this,
            [this](const QModelIndex& index) { Q_EMIT chosen(checker_.entries()[index.row()]); });
  }
}

void OutlineView::show_line(std::size_t line) {
  const OutlineEntry* entry = checker_.entry_at(line);
  if (entry) {
    setCurrentIndex(model()->index(static_cast<int>(entry - checker_.entries().data()), 0));
  } else if (checker_.is_current()) {
    clearSelection();
  }
}

}  // namespace tiezip::gui
