#include "gui/machine/round_picture.hpp"

#include "gui/pictures/strokes.hpp"
#include "gui/theme.hpp"
#include "workspace/views/narration.hpp"

namespace tiezip::gui {
namespace {

constexpr double kHeading = 42;
constexpr double kFoot = 8;
constexpr double kLabelHeight = 14;
constexpr double kLeastRoundPitch = 6;

double margin_of(const Recording& run) { return 22 + 7 * std::max(run.level, 3); }

bool shows_values(const RoundDiagram& grid) {
  return grid.row_pitch >= kLabelHeight && grid.round_pitch >= 44;
}
bool shows_dots(const RoundDiagram& grid) { return grid.row_pitch >= 7 && grid.round_pitch >= 16; }

// Half the width of what stands at a station.
double clearance_of(const RoundDiagram& grid) {
  return shows_values(grid) ? std::clamp(grid.round_pitch * 0.22, 13.0, 44.0) : shows_dots(grid) ? 2 : 0;
}

// The rounds, counted from 0, that reach into the rectangle.
RoundDiagram::Range rounds_within(const RoundDiagram& grid, const QRectF& visible) {
  const auto [begin, end] = grid.stations_within(visible.left(), visible.right());
  return {begin == 0 ? 0 : begin - 1, std::min(end, grid.rounds)};
}

}  // namespace

RoundPicture::RoundPicture(Playhead& playhead) : RunPicture("Diagram of rounds", playhead) {
  connect(&playhead, &Playhead::moved, this, [this, &playhead] {
    if (playhead.run()) reveal_x(diagram().x_of(playhead.frame()));
  });
}

RoundDiagram RoundPicture::diagram() const {
  constexpr double kTallestRow = 72;
  const double margin = margin_of(run());
  RoundDiagram grid =
      RoundDiagram::fitted(run().level, run().rounds(), {margin, kHeading}, drawn_size().width() - margin,
                           drawn_size().height() - kHeading - kFoot);
  grid.row_pitch = std::min(grid.row_pitch, kTallestRow);
  return grid;
}

QSizeF RoundPicture::least_size() const {
  return {margin_of(run()) + kLeastRoundPitch * static_cast<double>(run().frames.size()), 0};
}

QSizeF RoundPicture::greatest_size() const {
  const RoundDiagram roomy{run().level, run().rounds()};
  return {margin_of(run()) + roomy.width(), kHeading + kFoot + roomy.height()};
}

void RoundPicture::draw(QPainter& painter, QSizeF /*size*/, const QRectF& visible) const {
  const RoundDiagram grid = diagram();
  draw_ground(painter, grid, visible);
  const auto [begin, end] = rounds_within(grid, visible);
  for (std::size_t round = begin; round < end; ++round) draw_round(painter, grid, round, visible);
  if (shows_dots(grid)) draw_stations(painter, grid, visible);
  draw_node_labels(painter, grid, visible);
  draw_heading(painter, grid, visible);
}

void RoundPicture::draw_ground(QPainter& painter, const RoundDiagram& grid, const QRectF& visible) const {
  if (const std::size_t frame = playhead().active_frame(); frame > 0) {
    const QRectF column(grid.x_of(frame - 1), kHeading, grid.round_pitch, grid.height());
    painter.fillRect(column & visible, tint(colour_of(run().frames[frame].phase), 0.12));
  }
  if (const std::optional<Label> node = playhead().node()) {
    const double height = std::clamp(grid.row_pitch, 3.0, RoundDiagram::kRoomyRow);
    painter.fillRect(QRectF(visible.left(), grid.y_of(*node) - height / 2, visible.width(), height),
                     theme().marked);
  }
  if (!shows_dots(grid)) return;
  painter.setPen(QPen(theme().border, 1));
  const auto [begin, end] = grid.nodes_within(visible.top(), visible.bottom());
  for (Label node = begin; node < end; ++node) {
    painter.drawLine(QLineF(std::max(grid.x_of(0), visible.left()), grid.y_of(node),
                            std::min(grid.x_of(grid.rounds), visible.right()), grid.y_of(node)));
  }
}

void RoundPicture::draw_round(QPainter& painter, const RoundDiagram& grid, std::size_t round,
                              const QRectF& visible) const {
  const RecordedRound& sent = run().frames[round + 1];
  const bool is_active = round + 1 == playhead().active_frame();
  const QColor colour = tint(colour_of(sent.phase), is_active ? 1 : 0.62);
  const auto is_in_sight = [&](double y) { return y >= visible.top() && y <= visible.bottom(); };
  // The narrower a round, the fewer lines can be told apart in it.
  const double band = std::clamp(120 / grid.round_pitch, 4.0, 24.0);
  QList<QLineF> lines;
  for (const Message message : grid.thinned(sent.messages, shows_dots(grid) ? 0 : band)) {
    const auto [from, to] = grid.segment_of(round, message, clearance_of(grid));
    // Hundreds of lines that only pass through would hide those of the nodes in sight.
    if (is_in_sight(from.y) || is_in_sight(to.y)) lines.append({from.x, from.y, to.x, to.y});
  }
  // Hairlines are drawn many times as fast.
  constexpr qsizetype kMostWideLines = 32;
  const bool is_wide = shows_values(grid) && grid.nodes() <= kMostWideLines;
  painter.setPen(QPen(colour, is_wide ? (is_active ? 2 : 1.3) : 0));
  painter.drawLines(lines);
  for (const QLineF& line : lines) {
    if (shows_values(grid) && is_in_sight(line.y2())) draw_arrowhead(painter, line, is_wide ? 9 : 7, colour);
    if (!is_active || !playhead().flight() || !shows_dots(grid)) continue;
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(line.pointAt(*playhead().flight()), 4, 4);
  }
}

void RoundPicture::draw_stations(QPainter& painter, const RoundDiagram& grid, const QRectF& visible) const {
  const double height = std::min(grid.row_pitch - 2, 26.0);
  const double half = clearance_of(grid);
  const auto stations = grid.stations_within(visible.left(), visible.right());
  const auto nodes = grid.nodes_within(visible.top(), visible.bottom());
  for (std::size_t station = stations.begin; station < stations.end; ++station) {
    const bool is_now = station == playhead().frame();
    const QColor ink = station <= playhead().frame() ? theme().text : theme().faint;
    painter.setFont(sized(theme().code, std::clamp(std::min(height * 0.6, half * 0.6), 10.0, 14.0), is_now));
    for (Label node = nodes.begin; node < nodes.end; ++node) {
      const QPointF centre(grid.x_of(station), grid.y_of(node));
      if (!shows_values(grid)) {
        painter.fillRect(QRectF(centre - QPointF(1.5, 1.5), QSizeF(3, 3)), ink);
        continue;
      }
      const QRectF box(centre.x() - half, centre.y() - height / 2, 2 * half, height);
      painter.fillRect(box, is_now ? theme().selection : theme().window);
      draw_label(painter, box, brief(run().frames[station].nodes[node].value), ink);
    }
  }
}

void RoundPicture::draw_node_labels(QPainter& painter, const RoundDiagram& grid,
                                    const QRectF& visible) const {
  const double width = grid.origin.x - 6;
  painter.fillRect(QRectF(visible.left(), visible.top(), width, visible.height()), theme().base);
  painter.setFont(sized(theme().code, 11));
  const std::size_t stride = label_stride(grid.row_pitch, grid.row_pitch < kLabelHeight ? 24 : 0);
  const auto [begin, end] = grid.nodes_within(visible.top(), visible.bottom());
  for (Label node = begin / stride * stride; node < end; node += stride) {
    const double top = std::max(grid.y_of(node) - kLabelHeight / 2, kHeading);
    draw_label(painter, {visible.left(), top, width - 4, kLabelHeight},
               QString::fromStdString(binary_label(node, grid.level)), theme().faint, Qt::AlignRight);
  }
}

void RoundPicture::draw_heading(QPainter& painter, const RoundDiagram& grid, const QRectF& visible) const {
  const double top = visible.top();
  painter.fillRect(QRectF(visible.left(), top, visible.width(), kHeading), theme().base);
  const auto [begin, end] = rounds_within(grid, visible);
  const std::size_t stride = label_stride(grid.round_pitch, grid.rounds < 100 ? 20 : 40);
  const double left = visible.left() + grid.origin.x;
  for (std::size_t first = begin, round = begin; round < end; ++round) {
    const Caption::Phase phase = run().frames[round + 1].phase;
    const bool is_active = round + 1 == playhead().active_frame();
    const double middle = grid.x_of(round) + grid.round_pitch / 2;
    painter.setFont(sized(font(), 12, is_active));
    if ((round + 1) % stride == 0 && middle > left) {
      draw_label(painter, {middle - 30, top + 24, 60, 16}, QString::number(round + 1),
                 is_active ? theme().text : theme().faint);
    }
    if (round + 1 < end && run().frames[round + 2].phase == phase) continue;
    QRectF span(QPointF(std::max(grid.x_of(first) + 1, left), top + 3),
                QPointF(std::min(grid.x_of(round + 1) - 1, visible.right()), top + 20));
    first = round + 1;
    if (span.width() <= 0) continue;
    painter.setFont(sized(font(), 12));
    draw_label(painter, span, QString::fromStdString(phase_title(phase)), colour_of(phase));
    span.setTop(span.bottom());
    painter.fillRect(span.adjusted(0, 0, 0, 2.5), colour_of(phase));
  }
  painter.setFont(sized(font(), 11));
  draw_label(painter, {visible.left(), top + 24, grid.origin.x - 6, 16}, "round", theme().faint,
             Qt::AlignRight);
}

void RoundPicture::click(QPointF point) {
  const RoundDiagram grid = diagram();
  playhead().follow(grid.node_at(point.y()));
  playhead().seek(static_cast<std::ptrdiff_t>(grid.station_at(point.x())));
}

QString RoundPicture::tip_at(QPointF point) const {
  const RoundDiagram grid = diagram();
  return describe(grid.station_at(point.x()), grid.node_at(point.y()));
}

}  // namespace tiezip::gui
