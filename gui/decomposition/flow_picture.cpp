#include "gui/decomposition/flow_picture.hpp"

#include <QPainterPath>

#include "gui/pictures/strokes.hpp"
#include "gui/theme.hpp"

namespace tiezip::gui {
namespace {

constexpr double kLegend = 30;
constexpr double kTitle = 46;
constexpr double kMargin = 20;
constexpr double kLeastWidth = 560;

QPointF point_of(FlowLayout::Point point) { return {point.x, point.y}; }

QColor colour_of_group(int group) {
  const std::array colours{theme().down, theme().up, theme().homogeneous, theme().proved};
  return colours[(group - 1) % colours.size()];
}

QPainterPath outline_of(flow::Role role, const QRectF& box) {
  QPainterPath path;
  if (role == flow::Role::Branch) {
    const QPointF tip(7, 0);
    path.addPolygon(QPolygonF({box.topLeft() + tip,
                               box.topRight() - tip,
                               {box.right(), box.center().y()},
                               box.bottomRight() - tip,
                               box.bottomLeft() + tip,
                               {box.left(), box.center().y()}}));
    path.closeSubpath();
  } else {
    const double radius = role == flow::Role::Call ? 0 : role == flow::Role::Operation ? 8 : box.height() / 2;
    path.addRoundedRect(box, radius, radius);
  }
  return path;
}

void draw_node(QPainter& painter, const FlowNode& node, const FlowLayout::Box& place) {
  QRectF box(0, 0, place.width, FlowLayout::kBoxHeight);
  box.moveCenter(point_of(place.centre));
  const QColor colour = node.group       ? colour_of_group(*node.group)
                        : node.is_strict ? theme().text
                                         : theme().faint;
  painter.setPen(QPen(colour, node.is_strict ? 2 : 1, node.is_strict ? Qt::SolidLine : Qt::DashLine));
  painter.setBrush(node.group                           ? tint(colour, 0.16)
                   : node.role == flow::Role::Parameter ? theme().selection
                                                        : theme().panel);
  painter.drawPath(outline_of(node.role, box));
  painter.setFont(sized(theme().code, 13));
  draw_label(painter, box.adjusted(4, 0, -4, 0), QString::fromStdString(node.label), theme().text);
  if (!node.group) return;
  const QRectF badge(box.bottomRight() - QPointF(9, 9), QSizeF(16, 16));
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawEllipse(badge);
  painter.setFont(sized(theme().code, 11, true));
  draw_label(painter, badge, QString::number(*node.group), theme().base);
}

void draw_edge(QPainter& painter, const std::vector<FlowLayout::Point>& route) {
  constexpr double kHead = 7;
  const QPointF tip = point_of(route.back());
  const QPointF neck = tip - QPointF(0, kHead);
  QPainterPath path(point_of(route.front()));
  for (std::size_t i = 1; i < route.size(); ++i) {
    const QPointF from = path.currentPosition();
    const QPointF to = i + 1 < route.size() ? point_of(route[i]) : neck;
    const double middle = (from.y() + to.y()) / 2;
    path.cubicTo({from.x(), middle}, {to.x(), middle}, to);
  }
  painter.strokePath(path, QPen(theme().faint, 1.1));
  draw_arrowhead(painter, {neck, tip}, kHead, theme().faint);
}

void draw_graph(QPainter& painter, const FlowLayout& layout) {
  for (const auto& route : layout.routes) draw_edge(painter, route);
  std::vector<FlowNode> nodes = layout.graph.nodes;
  // Where all three edges are named, their names stand in the box, each below its edge.
  for (const FlowEdge& edge : layout.graph.edges) {
    if (edge.label == "else") nodes[edge.to].label.clear();
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) draw_node(painter, nodes[i], layout.boxes[i]);
  painter.setFont(sized(theme().code, 11));
  for (std::size_t i = 0; i < layout.graph.edges.size(); ++i) {
    const FlowEdge& edge = layout.graph.edges[i];
    if (!nodes[edge.to].label.empty()) continue;
    draw_label(painter,
               {point_of(layout.routes[i].back()) - QPointF(20, 0), QSizeF(40, FlowLayout::kBoxHeight)},
               QString::fromStdString(edge.label), theme().text);
  }
  draw_node(painter, {flow::Role::Parameter, "result", true}, layout.boxes.back());
}

QString title_of(const FlowGraph& graph) {
  QString title = QString::fromStdString(graph.name);
  if (graph.call_groups > 0)
    title += QString(", %1 call group%2").arg(graph.call_groups).arg(graph.call_groups == 1 ? "" : "s");
  return title + QString(", grain %1").arg(graph.grain, 0, 'f', 2);
}

}  // namespace

void FlowPicture::show_graphs(std::vector<FlowLayout> graphs, const QString& vacancy) {
  graphs_ = std::move(graphs);
  vacancy_ = vacancy.isEmpty() ? "There is no graph to show." : vacancy;
  natural_ = {kLeastWidth, kLegend};
  QStringList titles;
  for (const FlowLayout& layout : graphs_) {
    natural_ = {std::max(natural_.width(), layout.width + 2 * kMargin),
                natural_.height() + kTitle + layout.height + kMargin};
    titles << title_of(layout.graph);
  }
  setAccessibleDescription(titles.join("; "));
  set_zoom(1);
}

QSizeF FlowPicture::least_size() const {
  constexpr double kLeastScale = 0.85;
  return natural_ * kLeastScale;
}

void FlowPicture::draw(QPainter& painter, QSizeF size, const QRectF& visible) const {
  const double scale =
      std::min({size.width() / natural_.width(), size.height() / natural_.height(), 1.3 * zoom()});
  const double width = size.width() / scale;
  painter.scale(scale, scale);
  painter.setFont(sized(font(), 12));
  draw_label(painter, {12, 6, width - 24, 18},
             "Solid: surely needed. Dashed: perhaps. Calls with one number can run at once.", theme().faint,
             Qt::AlignLeft);
  double top = kLegend;
  for (const FlowLayout& layout : graphs_) {
    const double bottom = top + kTitle + layout.height + kMargin;
    if (bottom * scale >= visible.top() && top * scale <= visible.bottom()) {
      painter.setPen(QPen(theme().border, 1));
      painter.drawLine(QLineF(12, top, width - 12, top));
      painter.setFont(sized(font(), 14, true));
      draw_label(painter, {12, top + 8, width - 24, 20}, title_of(layout.graph), theme().text, Qt::AlignLeft);
      painter.save();
      painter.translate((width - layout.width) / 2, top + kTitle);
      draw_graph(painter, layout);
      painter.restore();
    }
    top = bottom;
  }
}

}  // namespace tiezip::gui
