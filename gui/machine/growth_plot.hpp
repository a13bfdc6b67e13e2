#pragma once

#include "gui/pictures/picture.hpp"
#include "workspace/views/recording.hpp"

namespace tiezip::gui {

// The rounds that were measured at each level, beside the bound.
class GrowthPlot : public Picture {
 public:
  GrowthPlot() : Picture("Rounds over n") {}

  // Starts afresh.
  void begin(const QString& function);
  void add(const MeasuredRounds& point);
  const std::vector<MeasuredRounds>& points() const { return points_; }

 private:
  struct Axes;

  QString vacancy() const override;
  QSizeF least_size() const override { return {380, 240}; }
  void draw(QPainter& painter, QSizeF size, const QRectF& visible) const override;
  void draw_axes(QPainter& painter, const Axes& axes) const;

  QString function_;
  std::vector<MeasuredRounds> points_;
};

}  // namespace tiezip::gui
