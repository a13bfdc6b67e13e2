#include "gui/pictures/strokes.hpp"

#include <cmath>

#include "gui/theme.hpp"

namespace tiezip::gui {

QColor colour_of(Caption::Phase phase) {
  switch (phase) {
    case Caption::Phase::Down: return theme().down;
    case Caption::Phase::Moving: return theme().homogeneous;
    case Caption::Phase::Up: return theme().up;
    default: return theme().checked;
  }
}

QColor tint(const QColor& colour, double strength) {
  const QColor& base = theme().base;
  const auto mix = [&](int from, int to) { return qRound(std::lerp(from, to, strength)); };
  return {mix(base.red(), colour.red()), mix(base.green(), colour.green()), mix(base.blue(), colour.blue())};
}

QFont sized(QFont font, double pixels, bool is_bold) {
  font.setPixelSize(std::max(qRound(pixels), 1));
  font.setBold(is_bold);
  return font;
}

void draw_label(QPainter& painter, const QRectF& box, const QString& text, const QColor& colour,
                Qt::Alignment alignment) {
  // An exact number can have millions of digits, which take long to measure.
  constexpr int kMostLetters = 300;
  painter.setPen(colour);
  painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextDontClip,
                   QFontMetricsF(painter.font())
                       .elidedText(text.left(kMostLetters).simplified(), Qt::ElideRight, box.width()));
}

void draw_arrowhead(QPainter& painter, const QLineF& shaft, double size, const QColor& colour) {
  if (shaft.isNull()) return;
  const QPointF along = (shaft.p2() - shaft.p1()) * (size / shaft.length());
  const QPointF across = QPointF(-along.y(), along.x()) * 0.4;
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawPolygon(QPolygonF({shaft.p2(), shaft.p2() - along + across, shaft.p2() - along - across}));
}

}  // namespace tiezip::gui
