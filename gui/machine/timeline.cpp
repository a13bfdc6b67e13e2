#include "gui/machine/timeline.hpp"

#include <QMouseEvent>

#include "gui/pictures/strokes.hpp"
#include "gui/theme.hpp"

namespace tiezip::gui {

Timeline::Timeline(Player& playhead) : playhead_(playhead) {
  setAccessibleName(playhead.unit().left(1).toUpper() + playhead.unit().mid(1));
  setOrientation(Qt::Horizontal);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(160, 28);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  connect(this, &QAbstractSlider::valueChanged, &playhead, &Player::seek);
  connect(&playhead, &Player::changed, this, [this] {
    const QSignalBlocker blocker(this);
    setMaximum(static_cast<int>(playhead_.rounds()));
    setValue(static_cast<int>(playhead_.frame()));
    update();
  });
}

QRectF Timeline::track() const {
  constexpr double kLabelRoom = 84;
  return {9, height() / 2.0 - 6, width() - 9 - kLabelRoom, 12};
}

int Timeline::span() const {
  return std::max({1, maximum(), playhead_.has_run() ? playhead_.bound().value_or(0) : 0});
}

double Timeline::x_of(double frame) const { return track().left() + track().width() * frame / span(); }

void Timeline::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRectF bar = track();
  painter.fillRect(bar, theme().base);
  painter.setPen(theme().border);
  painter.drawRect(bar.adjusted(-1, -1, 0, 0));
  if (!playhead_.has_run()) return;
  const double gap = bar.width() / span() > 6 ? 1 : 0;
  const int stride = 1 + span() / width();  // about a pixel
  for (int round = 0; round < maximum(); round += stride) {
    const double right = x_of(std::min(round + stride, maximum())) - gap;
    painter.fillRect(QRectF(QPointF(x_of(round), bar.top()), QPointF(right, bar.bottom())),
                     tint(playhead_.colour_at(round + 1), round < value() ? 1 : 0.35));
  }
  painter.setRenderHint(QPainter::Antialiasing);
  if (playhead_.bound())
    painter.fillRect(QRectF(bar.right() - 1, bar.top() - 5, 2, bar.height() + 10), theme().open);
  painter.setFont(sized(font(), 12));
  draw_label(painter, {bar.right() + 12, 0, width() - bar.right() - 12, static_cast<double>(height())},
             playhead_.extent(), playhead_.bound() ? theme().open : theme().faint, Qt::AlignLeft);
  painter.setPen(hasFocus() ? QPen(theme().accent, 2.5) : QPen(theme().text, 1.5));
  painter.setBrush(theme().base);
  painter.drawRoundedRect(
      QRectF(x_of(value() + playhead_.flight().value_or(0)) - 5, bar.top() - 5, 10, bar.height() + 10), 3, 3);
}

void Timeline::mousePressEvent(QMouseEvent* event) { mouseMoveEvent(event); }

void Timeline::mouseMoveEvent(QMouseEvent* event) {
  playhead_.seek(qRound((event->position().x() - track().left()) / track().width() * span()));
}

}  // namespace tiezip::gui
