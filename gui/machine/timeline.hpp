#pragma once

#include <QAbstractSlider>

#include "gui/machine/playhead.hpp"

namespace tiezip::gui {

// A slider over the rounds, which are coloured by phase, on a track as long as the bound.
class Timeline : public QAbstractSlider {
 public:
  explicit Timeline(Playhead& playhead);

  double x_of(double frame) const;

 private:
  QRectF track() const;
  int span() const;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

  Playhead& playhead_;
};

}  // namespace tiezip::gui
