#pragma once

#include "exec/export/round_diagram.hpp"
#include "gui/machine/run_picture.hpp"

namespace tiezip::gui {

// The round-by-round diagram. It shows more, from the pattern alone to each value, as it gets more room.
class RoundPicture : public RunPicture {
 public:
  explicit RoundPicture(Playhead& playhead);

  RoundDiagram diagram() const;

 private:
  QSizeF least_size() const override;
  QSizeF greatest_size() const override;
  void draw(QPainter& painter, QSizeF size, const QRectF& visible) const override;
  void click(QPointF point) override;
  QString tip_at(QPointF point) const override;

  void draw_ground(QPainter& painter, const RoundDiagram& grid, const QRectF& visible) const;
  void draw_round(QPainter& painter, const RoundDiagram& grid, std::size_t round,
                  const QRectF& visible) const;
  void draw_stations(QPainter& painter, const RoundDiagram& grid, const QRectF& visible) const;
  void draw_node_labels(QPainter& painter, const RoundDiagram& grid, const QRectF& visible) const;
  void draw_heading(QPainter& painter, const RoundDiagram& grid, const QRectF& visible) const;
};

}  // namespace tiezip::gui
