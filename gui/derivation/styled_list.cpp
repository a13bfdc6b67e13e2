#include "gui/derivation/styled_list.hpp"

#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>
#include <cmath>

#include "gui/theme.hpp"

namespace tiezip::gui {
namespace {

constexpr int kPaddingX = 8;
constexpr int kPaddingY = 4;

// An item laid out in a width. The note stands beside the last line if there is room, and else under it.
class Arrangement {
 public:
  Arrangement(const StyledItem& item, int width, const QFont& note_font)
      : item_(item), layout_(item.text, theme().code) {
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout_.setTextOption(option);
    layout_.setFormats(item.formats);
    const QFontMetrics code(theme().code);
    left_ = kPaddingX + (item.sign.isEmpty() ? 0 : code.horizontalAdvance("= "));
    const int room = std::max(width - left_ - kPaddingX, 4 * code.averageCharWidth());
    int last_width = 0;
    layout_.beginLayout();
    for (QTextLine line = layout_.createLine(); line.isValid(); line = layout_.createLine()) {
      line.setLineWidth(room);
      line.setPosition(QPointF(left_, bottom_));
      bottom_ += static_cast<int>(std::ceil(line.height()));
      last_width = static_cast<int>(line.naturalTextWidth());
    }
    layout_.endLayout();
    if (item.note.isEmpty()) return;
    const QRect needed = QFontMetrics(note_font).boundingRect(QRect(0, 0, room, 0), kNoteFlags, item.note);
    const bool is_beside = last_width + 2 * kPaddingX + needed.width() <= room;
    note_ = QRect(left_, is_beside ? bottom_ - code.height() : bottom_, room, needed.height());
    bottom_ = std::max(bottom_, note_.bottom());
  }

  int height() const { return bottom_ + kPaddingY; }

  void paint(QPainter& painter, const QFont& note_font) const {
    painter.setPen(theme().faint);
    painter.setFont(note_font);
    painter.drawText(note_, kNoteFlags, item_.note);
    painter.setFont(theme().code);
    painter.drawText(QRect(kPaddingX, kPaddingY, left_, height()), item_.sign);
    painter.setPen(theme().text);
    layout_.draw(&painter, {});
  }

 private:
  static constexpr int kNoteFlags = int{Qt::AlignRight} | int{Qt::TextWordWrap};

  const StyledItem& item_;
  QTextLayout layout_;
  int left_ = 0;
  int bottom_ = kPaddingY;
  QRect note_;
};

}  // namespace

int index_of_byte(const std::string& text, std::size_t offset) {
  return static_cast<int>(QString::fromUtf8(text.data(), static_cast<qsizetype>(offset)).size());
}

StyledItem& StyledItem::add(const std::string& more, const QColor& colour, bool is_bold) {
  const QString piece = QString::fromStdString(more).replace('\n', QChar::LineSeparator);
  QTextCharFormat format;
  format.setForeground(colour);
  if (is_bold) format.setFontWeight(QFont::Bold);
  formats.push_back({static_cast<int>(text.size()), static_cast<int>(piece.size()), format});
  text += piece;
  return *this;
}

StyledItem& StyledItem::add(const derivation::MarkedText& more, const QColor& colour) {
  const auto start = static_cast<int>(text.size());
  add(more.text, colour);
  QTextCharFormat format;
  format.setBackground(theme().marked);
  for (const auto& [begin, end] : more.changed) {
    const int first = index_of_byte(more.text, begin);
    formats.push_back({start + first, index_of_byte(more.text, end) - first, format});
  }
  return *this;
}

StyledItem& StyledItem::break_line() {
  text += QChar::LineSeparator;
  return *this;
}

class StyledList::Delegate : public QStyledItemDelegate {
 public:
  explicit Delegate(StyledList& list) : QStyledItemDelegate(&list), list_(list) {}

  QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
    QSize& size = list_.sizes_[index.row()];
    if (size.width() != list_.viewport()->width())
      size = {list_.viewport()->width(), arranged(index).height()};
    return size;
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected)) {
      QColor tint = theme().selection;
      tint.setAlphaF(list_.hasFocus() ? 0.9F : 0.45F);
      painter->fillRect(option.rect, tint);
      painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())), theme().accent);
    }
    painter->translate(option.rect.topLeft());
    arranged(index).paint(*painter, list_.font());
    painter->restore();
  }

 private:
  Arrangement arranged(const QModelIndex& index) const {
    return {list_.items_[index.row()], list_.viewport()->width(), list_.font()};
  }

  StyledList& list_;
};

StyledList::StyledList(const QString& name, QWidget* parent) : QListWidget(parent) {
  setAccessibleName(name);
  setItemDelegate(new Delegate(*this));
  setResizeMode(Adjust);
  setWordWrap(true);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMinimumHeight(3 * fontMetrics().height());
  connect(this, &QListWidget::clicked, this,
          [this](const QModelIndex& index) { Q_EMIT chosen(index.row()); });
}

void StyledList::show_items(std::vector<StyledItem> items, int kept) {
  const QSignalBlocker quiet(this);
  if (kept == 0) clear();
  while (count() > kept) delete takeItem(count() - 1);
  items_.resize(count());
  sizes_.resize(count());
  sizes_.resize(count() + items.size());
  for (StyledItem& item : items) {
    // What a screen reader says.
    const QString spoken =
        QStringList{item.sign, item.text, item.note}.join(' ').replace(QChar::LineSeparator, ": ");
    items_.push_back(std::move(item));
    addItem(spoken.trimmed());
  }
  viewport()->update();
}

void StyledList::set_hint(const QString& hint) {
  hint_ = hint;
  viewport()->update();
}

void StyledList::keyPressEvent(QKeyEvent* event) {
  if ((event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) || currentRow() < 0)
    return QListWidget::keyPressEvent(event);
  Q_EMIT chosen(currentRow());
}

void StyledList::paintEvent(QPaintEvent* event) {
  if (count() > 0) return QListWidget::paintEvent(event);
  QPainter painter(viewport());
  painter.setPen(theme().faint);
  painter.drawText(viewport()->rect().adjusted(kPaddingX, kPaddingX, -kPaddingX, 0), Qt::TextWordWrap, hint_);
}

}  // namespace tiezip::gui
