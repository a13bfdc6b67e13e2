#pragma once

#include "gui/pictures/picture.hpp"
#include "workspace/views/flow_layout.hpp"

namespace tiezip::gui {

// The flow graph of a function, with those of its callees below it.
class FlowPicture : public Picture {
 public:
  FlowPicture() : Picture("Flow graph") {}

  // With no graphs it shows `vacancy`.
  void show_graphs(std::vector<FlowLayout> graphs, const QString& vacancy = {});
  const std::vector<FlowLayout>& graphs() const { return graphs_; }

 private:
  QString vacancy() const override { return graphs_.empty() ? vacancy_ : QString(); }
  QSizeF least_size() const override;
  void draw(QPainter& painter, QSizeF size, const QRectF& visible) const override;

  std::vector<FlowLayout> graphs_;
  QSizeF natural_;
  QString vacancy_;
};

}  // namespace tiezip::gui
