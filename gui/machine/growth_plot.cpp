#include "gui/machine/growth_plot.hpp"

#include "gui/pictures/strokes.hpp"
#include "gui/theme.hpp"
#include "workspace/views/narration.hpp"

namespace tiezip::gui {
namespace {

// The least of 1, 2, 5, 10, 20, ... that reaches `most` in six steps.
int tick_for(int most) {
  for (int power = 1;; power *= 10) {
    for (const int factor : {1, 2, 5}) {
      if (6 * factor * power >= most) return factor * power;
    }
  }
}

}  // namespace

struct GrowthPlot::Axes {
  QRectF frame;
  int tick = 1;
  int top = 1;

  QPointF at(int level, int rounds) const {
    return {frame.left() + frame.width() * level / Recording::kTopLevel,
            frame.bottom() - frame.height() * rounds / top};
  }
};

void GrowthPlot::begin(const QString& function) {
  function_ = function;
  points_.clear();
  setAccessibleDescription({});
  lay_out();
}

void GrowthPlot::add(const MeasuredRounds& point) {
  points_.push_back(point);
  setAccessibleDescription(QString::fromStdString(narrate_growth(points_)));
  lay_out();
}

QString GrowthPlot::vacancy() const { return points_.empty() ? "No rounds have been measured." : ""; }

void GrowthPlot::draw_axes(QPainter& painter, const Axes& axes) const {
  const QRectF& frame = axes.frame;
  for (int rounds = 0; rounds <= axes.top; rounds += axes.tick) {
    const double y = axes.at(0, rounds).y();
    painter.setPen(QPen(tint(theme().faint, rounds == 0 ? 1 : 0.2), 1));
    painter.drawLine(QLineF(frame.left(), y, frame.right(), y));
    draw_label(painter, {0, y - 8, frame.left() - 12, 16}, QString::number(rounds), theme().faint,
               Qt::AlignRight);
  }
  const QRectF row(0, frame.bottom() + 8, frame.left() - 16, 16);
  draw_label(painter, row, "n", theme().text, Qt::AlignRight);
  draw_label(painter, row.translated(0, 18), "nodes", theme().faint, Qt::AlignRight);
  for (int level = 0; level <= Recording::kTopLevel; ++level) {
    const QRectF cell(axes.at(level, 0).x() - 25, row.top(), 50, 16);
    draw_label(painter, cell, QString::number(level), theme().text);
    draw_label(painter, cell.translated(0, 18), QString::number(1 << level), theme().faint);
  }
}

void GrowthPlot::draw(QPainter& painter, QSizeF size, const QRectF& /*visible*/) const {
  int most = 1;
  for (const MeasuredRounds& point : points_) most = std::max({most, point.rounds, point.bound.value_or(0)});
  const int tick = tick_for(most);
  const Axes axes{QRectF({}, size).adjusted(66, 80, -30, -52), tick, (most + tick - 1) / tick * tick};
  painter.setFont(sized(font(), 14, true));
  draw_label(painter, {14, 8, size.width() - 28, 20}, "Rounds of " + function_, theme().text, Qt::AlignLeft);
  painter.setFont(sized(font(), 12));
  draw_label(painter, {14, 28, size.width() - 28, 18}, accessibleDescription(), theme().faint, Qt::AlignLeft);
  draw_axes(painter, axes);

  QPolygonF measured;
  QPolygonF bound;
  for (const MeasuredRounds& point : points_) {
    measured << axes.at(point.level, point.rounds);
    if (point.bound) bound << axes.at(point.level, *point.bound);
  }
  // The bound is wide and pale, so that it still shows where the rounds meet it.
  const QPen bound_pen(tint(theme().open, 0.45), 7, Qt::SolidLine, Qt::RoundCap);
  const QPen measured_pen(theme().accent, 2);
  const auto draw_series = [&](const QPolygonF& line, const QPen& pen, const QString& name, double left) {
    painter.setPen(pen);
    painter.drawPolyline(line);
    if (!line.empty()) painter.drawLine(QLineF(left, 57, left + 20, 57));
    draw_label(painter, {left + 28, 49, 160, 16}, name, theme().text, Qt::AlignLeft);
  };
  draw_series(bound, bound_pen, bound.empty() ? "no bound is known" : "bound", 200);
  draw_series(measured, measured_pen, "measured on the cube", 16);
  painter.setBrush(theme().accent);
  for (qsizetype i = 0; i < measured.size(); ++i) {
    painter.setPen(Qt::NoPen);
    painter.drawEllipse(measured[i], 4, 4);
    // On the side away from the bound.
    const bool is_below = points_[i].rounds > 0 && points_[i].rounds < points_[i].bound;
    draw_label(painter, {measured[i] + (is_below ? QPointF(-22, 6) : QPointF(-32, -24)), QSizeF(56, 16)},
               QString::number(points_[i].rounds), theme().accent);
  }
}

}  // namespace tiezip::gui
