#pragma once

#include <QAbstractSlider>

#include "gui/machine/player.hpp"

namespace tiezip::gui {

// A slider over the rounds, which are coloured by phase, on a track as long as the bound.
class Timeline : public QAbstractSlider {
 public:
  explicit Timeline(Player& playhead);

  double x_of(double frame) const;

 private:
  QRectF track() const;
  int span() const;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

  Player& playhead_;
};

}  // namespace tiezip::gui
