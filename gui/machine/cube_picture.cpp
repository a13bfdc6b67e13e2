#include "gui/machine/cube_picture.hpp"

#include <QPainterPath>
#include <array>

#include "gui/pictures/strokes.hpp"
#include "gui/theme.hpp"
#include "workspace/views/narration.hpp"

namespace tiezip::gui {
namespace {

// Where each bit moves a node: a square, a cube, two cubes side by side, and two more below. A node's box
// is at most one unit wide and high.
constexpr std::array<QPointF, CubePicture::kTopLevel> kAxes{{{2, 0}, {0, 2}, {1, 1}, {4.2, 0}, {0, 4.2}}};
constexpr int kStraightBits = 3;
constexpr double kCaption = 26;

QPointF place_of(Label node) {
  QPointF place;
  for (std::size_t bit = 0; bit < kAxes.size(); ++bit) {
    if (node >> bit & 1) place += kAxes[bit];
  }
  return place;
}

QSizeF units_of(const Recording& run) {
  const QPointF last = place_of(run.nodes() - 1);
  return {last.x() + 1.3, last.y() + 1.3};
}

}  // namespace

class CubePicture::Layout {
 public:
  Layout(const Recording& run, QSizeF size) : nodes_(run.nodes()) {
    const QSizeF units = units_of(run);
    unit_ = {size.width() / units.width(), (size.height() - kCaption) / units.height()};
    unit_ = unit_.boundedTo({unit_.height() * 2, unit_.width()});
    // Where there is room, the boxes leave enough of the diagonal links for two arrowheads.
    box_ = (unit_ * 0.86).boundedTo({68, 42}).expandedTo(unit_ * 0.66);
    box_.setHeight(std::min({box_.height(), box_.width() * 0.66, 104.0}));
    box_.setWidth(std::min(box_.width(), box_.height() * 1.9));
    middle_ = {size.width() / 2, (size.height() + kCaption) / 2};
  }

  double box_height() const { return box_.height(); }

  QRectF box(Label node) const {
    QRectF box({}, box_);
    box.moveCenter(middle_ + scaled(place_of(node) - place_of(nodes_ - 1) / 2));
    return box;
  }

  // A link between two cubes bends round the nodes that lie in its way.
  QPainterPath link(Message ends) const {
    const QPointF from = box(ends.from).center();
    const QPointF to = box(ends.to).center();
    const int bit = std::countr_zero(ends.from ^ ends.to);
    const QPointF bend = bit < kStraightBits    ? QPointF()
                         : bit == kStraightBits ? QPointF(0, -1)
                                                : QPointF(-1, 0);
    QPainterPath path(from);
    path.quadTo((from + to) / 2 + scaled(bend * 1.1), to);
    return path;
  }

  // The last stretch of the link before it meets the receiver's box.
  QLineF arrival(Message message) const {
    constexpr double kStep = 0.005;
    const QPainterPath path = link(message);
    const QRectF target = box(message.to).adjusted(-1, -1, 1, 1);
    double share = 1;
    while (share > 0.5 && target.contains(path.pointAtPercent(share))) share -= kStep;
    return {path.pointAtPercent(share - kStep), path.pointAtPercent(share)};
  }

  std::optional<Label> node_at(QPointF point) const {
    for (Label node = 0; node < nodes_; ++node) {
      if (box(node).contains(point)) return node;
    }
    return std::nullopt;
  }

 private:
  QPointF scaled(QPointF units) const { return {units.x() * unit_.width(), units.y() * unit_.height()}; }

  std::size_t nodes_;
  QSizeF unit_;
  QSizeF box_;
  QPointF middle_;
};

QString CubePicture::vacancy() const {
  if (!playhead().run() || run().level <= kTopLevel) return RunPicture::vacancy();
  return QString("The cube is drawn up to n = %1. The diagram of rounds shows this run.").arg(kTopLevel);
}

QSizeF CubePicture::least_size() const {
  const QSizeF units = units_of(run());
  return {units.width() * 64, units.height() * 48 + kCaption};
}

void CubePicture::draw(QPainter& painter, QSizeF size, const QRectF& /*visible*/) const {
  const Layout layout(run(), size);
  painter.setFont(sized(font(), 12));
  draw_label(painter, {10, 2, size.width() - 20, kCaption - 2},
             QString::fromStdString(run().function + " — " + narrate_round(run(), playhead().active_frame())),
             theme().faint, Qt::AlignLeft);
  for (Label node = 0; node < run().nodes(); ++node) {
    for (int bit = 0; bit < run().level; ++bit) {
      if (node >> bit & 1) continue;
      painter.strokePath(layout.link({node, node | Label{1} << bit}),
                         QPen(tint(theme().faint, bit < kStraightBits ? 0.5 : 0.22), 1.2));
    }
  }
  draw_messages(painter, layout);
  for (Label node = 0; node < run().nodes(); ++node) draw_node(painter, layout, node);
  if (playhead().flight()) draw_flight(painter, layout);
}

void CubePicture::draw_messages(QPainter& painter, const Layout& layout) const {
  const RecordedRound& round = run().frames[playhead().active_frame()];
  const QColor colour = colour_of(round.phase);
  const double width = std::clamp(layout.box_height() / 26, 1.8, 3.0);
  for (const Message message : round.messages) painter.strokePath(layout.link(message), QPen(colour, width));
  for (const Message message : round.messages)
    draw_arrowhead(painter, layout.arrival(message), 4.5 * width, colour);
}

void CubePicture::draw_node(QPainter& painter, const Layout& layout, Label node) const {
  const RecordedRound& round = run().frames[playhead().active_frame()];
  const RecordedNode& state = run().frames[playhead().frame()].nodes[node];
  const std::uint32_t function = round.nodes[node].function;
  const bool takes_part = std::ranges::any_of(
      round.messages, [&](const Message& message) { return message.from == node || message.to == node; });
  const QColor colour = takes_part ? colour_of(round.phase) : theme().faint;
  const QRectF box = layout.box(node);
  const double height = box.height();
  painter.setPen(playhead().node() == node ? QPen(theme().text, 2.5) : QPen(colour, 1.2));
  painter.setBrush(takes_part ? tint(colour, 0.12) : theme().panel);
  painter.drawRoundedRect(box, height / 7, height / 7);

  const auto line = [&](double top, double share) {
    return QRectF(box.left() + 2, box.top() + top * height, box.width() - 4, share * height);
  };
  const double small = std::clamp(height * 0.2, 9.0, 15.0);
  painter.setFont(sized(font(), small));
  draw_label(painter, line(0.03, 0.27), QString::fromStdString(binary_label(node, run().level)),
             theme().faint);
  const QString note = function != 0 || round.messages.empty() ? text(function) : "rests";
  draw_label(painter, line(0.68, 0.27), note, colour);

  const QString value = brief(state.value);
  // A monospaced letter is about 0.6 of its size wide.
  const double fitting = (box.width() - 6) / 0.62 / static_cast<double>(std::max<qsizetype>(value.size(), 1));
  painter.setFont(sized(theme().code, std::max(small, std::min(height * 0.34, fitting - 0.5)), true));
  draw_label(painter, line(0.29, 0.42), value, theme().text);
}

void CubePicture::draw_flight(QPainter& painter, const Layout& layout) const {
  const RecordedRound& round = run().frames[playhead().active_frame()];
  const double height = std::clamp(layout.box_height() * 0.34, 16.0, 28.0);
  for (const Message message : round.messages) {
    QRectF token(0, 0, height * 0.7, height * 0.7);
    token.moveCenter(layout.link(message).pointAtPercent(0.15 + 0.7 * *playhead().flight()));
    painter.setPen(QPen(theme().base, 1.5));
    painter.setBrush(colour_of(round.phase));
    painter.drawEllipse(token);
  }
}

void CubePicture::click(QPointF point) {
  if (const auto node = Layout(run(), drawn_size()).node_at(point)) playhead().follow(*node);
}

QString CubePicture::tip_at(QPointF point) const {
  const auto node = Layout(run(), drawn_size()).node_at(point);
  return node ? describe(playhead().frame(), *node) : "";
}

}  // namespace tiezip::gui
