#pragma once

#include "gui/machine/run_picture.hpp"

namespace tiezip::gui {

// The nodes and links of the cube, with one round's messages.
class CubePicture : public RunPicture {
 public:
  static constexpr int kTopLevel = 5;

  explicit CubePicture(Playhead& playhead) : RunPicture("Cube", playhead) {}

 private:
  class Layout;

  QString vacancy() const override;
  QSizeF least_size() const override;
  void draw(QPainter& painter, QSizeF size, const QRectF& visible) const override;
  void click(QPointF point) override;
  QString tip_at(QPointF point) const override;

  void draw_messages(QPainter& painter, const Layout& layout) const;
  void draw_node(QPainter& painter, const Layout& layout, Label node) const;
  void draw_flight(QPainter& painter, const Layout& layout) const;
};

}  // namespace tiezip::gui
