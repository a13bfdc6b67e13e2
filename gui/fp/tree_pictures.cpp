#include "gui/fp/tree_pictures.hpp"

#include <bit>

#include "gui/pictures/strokes.hpp"
#include "gui/theme.hpp"

namespace tiezip::gui {
namespace {

using Activity = TreeMoment::Activity;
using Kind = tree::Message::Kind;

constexpr double kAxis = 22;

// Of a tree with that many processors, or of the path to the last of them.
int levels_of(std::size_t processors) { return static_cast<int>(std::bit_width(processors)); }

double share(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
}

}  // namespace

void TreeRunPicture::draw_margins(QPainter& painter, QSizeF size) const {
  painter.setFont(sized(font(), 12));
  draw_label(painter, {10, 2, size.width() - 20, kCaption - 4},
             QString::fromStdString(player_.recording().request.function) + " — " + player_.narration(),
             theme().faint, Qt::AlignLeft);
  QPointF place(10, size.height() - kKey);
  for (const auto& [word, colour] : {std::pair{"at work", colour_of(Activity::Working)},
                                     {"work sent down", colour_of(Kind::Work)},
                                     {"result sent up", colour_of(Kind::Result)},
                                     {"a losing branch, and its cancel", colour_of(Kind::Cancel)}}) {
    const double width = QFontMetricsF(painter.font()).horizontalAdvance(word) + 4;
    painter.fillRect(QRectF(place + QPointF(0, kKey / 2 - 5), QSizeF(10, 10)), colour);
    draw_label(painter, {place + QPointF(15, 0), QSizeF(width, kKey)}, word, theme().faint, Qt::AlignLeft);
    place.rx() += width + 28;
  }
}

QString TreeRunPicture::describe(std::size_t processor) const {
  const TreeMoment::Processor state = moment().processors[processor];
  return QString("Processor %1: at work for %2 steps so far, of %3 in all")
             .arg(processor)
             .arg(state.load)
             .arg(run().loads[processor]) +
         (processor == 0 ? ""
                         : QString("\n%1 messages so far on the link to its parent").arg(state.messages));
}

QSizeF TreePicture::least_size() const {
  const std::size_t leaves = (run().loads.size() + 1) / 2;
  return {std::max(600.0, 48.0 * static_cast<double>(leaves)),
          kCaption + kKey + 74.0 * levels_of(run().loads.size())};
}

QRectF TreePicture::box(std::size_t processor, QSizeF size) const {
  const int levels = levels_of(run().loads.size());
  const int level = levels_of(processor + 1) - 1;
  const double in_level = 1 << level;
  const double row = (size.height() - kCaption - kKey) / levels;
  const double column = (size.width() - 8) / in_level;
  QRectF box(0, 0, std::min(column - 6, 96.0), std::clamp(row * 0.5, 42.0, 56.0));
  box.moveCenter(
      {4 + (static_cast<double>(processor) + 1.5 - in_level) * column, kCaption + (level + 0.5) * row});
  return box;
}

void TreePicture::draw(QPainter& painter, QSizeF size, const QRectF& /*visible*/) const {
  const TreeMoment now = moment();
  draw_margins(painter, size);
  draw_label(painter, {10, kCaption, size.width() / 2 - 70, 16}, "In a box: its load so far, in steps",
             theme().faint, Qt::AlignLeft);
  draw_label(painter, {10, kCaption + 16, size.width() / 2 - 70, 16}, "On a link: its messages so far",
             theme().faint, Qt::AlignLeft);
  for (std::size_t i = 1; i < now.processors.size(); ++i) draw_link(painter, size, i, now.processors[i]);
  for (std::size_t i = 0; i < now.processors.size(); ++i)
    draw_processor(painter, box(i, size), i, now.processors[i]);
}

void TreePicture::draw_link(QPainter& painter, QSizeF size, std::size_t child,
                            const TreeMoment::Processor& state) const {
  const QRectF above = box((child - 1) / 2, size);
  const QRectF below = box(child, size);
  const double side = child % 2 == 1 ? -1 : 1;
  const QLineF down(above.center().x() + side * above.width() / 4, above.bottom(), below.center().x(),
                    below.top());
  const auto draw_message = [&](const QLineF& way, Kind kind) {
    painter.setPen(QPen(colour_of(kind), 2.2));
    painter.drawLine(way);
    draw_arrowhead(painter, way, 10, colour_of(kind));
    if (const auto flight = player().flight()) painter.drawEllipse(way.pointAt(*flight), 5, 5);
  };
  painter.setPen(QPen(tint(theme().faint, 0.5), 1.2));
  painter.drawLine(down);
  if (state.returns_result) draw_message({down.p2(), down.p1()}, Kind::Result);
  if (state.gets_work || state.gets_cancelled)
    draw_message(down, state.gets_work ? Kind::Work : Kind::Cancel);
  if (state.messages == 0) return;
  const QString count = QString::number(state.messages);
  painter.setFont(sized(font(), 10));
  QRectF label(0, 0, QFontMetricsF(painter.font()).horizontalAdvance(count) + 8, 14);
  label.moveCenter(down.center());
  painter.setPen(QPen(theme().border, 1));
  painter.setBrush(theme().base);
  painter.drawRoundedRect(label, 6, 6);
  draw_label(painter, label, count, theme().text);
}

void TreePicture::draw_processor(QPainter& painter, const QRectF& box, std::size_t number,
                                 const TreeMoment::Processor& state) const {
  const QColor colour = colour_of(state.activity);
  const bool is_idle = state.activity == Activity::Idle;
  painter.setPen(QPen(colour, is_idle ? 1 : 2));
  painter.setBrush(is_idle ? theme().panel : tint(colour, 0.14));
  painter.drawRoundedRect(box, 6, 6);
  painter.setFont(sized(font(), 10));
  draw_label(painter, {box.left(), box.top() + 2, box.width(), 13}, QString("P%1").arg(number),
             theme().faint);
  painter.setFont(sized(theme().code, box.width() > 70 ? 15 : 11, true));
  draw_label(painter, box.adjusted(1, 14, -1, -11), QString::number(state.load), theme().text);
  QRectF bar(box.left() + 5, box.bottom() - 10, box.width() - 10, 5);
  painter.fillRect(bar, tint(theme().faint, 0.3));
  bar.setWidth(bar.width() * std::min(1.0, share(state.load, run().steps)));
  painter.fillRect(bar, colour_of(Activity::Working));
}

QString TreePicture::tip_at(QPointF point) const {
  for (std::size_t i = 0; i < run().loads.size(); ++i) {
    if (box(i, drawn_size()).contains(point)) return describe(i);
  }
  return {};
}

QSizeF LoadPicture::least_size() const {
  return {600, kCaption + kAxis + kKey + 14.0 * static_cast<double>(run().loads.size())};
}

QRectF LoadPicture::plot(QSizeF size) const {
  constexpr double kTallestRow = 44;
  const double most = kTallestRow * static_cast<double>(run().loads.size());
  return {44, kCaption, size.width() - 44 - 76, std::min(most, size.height() - kCaption - kAxis - kKey)};
}

void LoadPicture::draw(QPainter& painter, QSizeF size, const QRectF& /*visible*/) const {
  const TreeMoment now = moment();
  const QRectF area = plot(size);
  const double row = area.height() / static_cast<double>(now.processors.size());
  const auto x_of = [&](std::uint64_t time) { return area.left() + area.width() * share(time, run().steps); };
  const auto y_of = [&](std::size_t processor) {
    return area.top() + row * (static_cast<double>(processor) + 0.5);
  };
  const auto draw_bar = [&](std::size_t processor, std::uint64_t begin, std::uint64_t end,
                            const QColor& colour) {
    if (begin < end)
      painter.fillRect(QRectF(x_of(begin), y_of(processor) - row * 0.36,
                              std::max(x_of(end) - x_of(begin), 1.0), row * 0.72),
                       colour);
  };
  draw_margins(painter, size);
  painter.setFont(sized(font(), 11));
  for (std::size_t i = 0; i < now.processors.size(); ++i) {
    draw_bar(i, 0, run().steps, theme().panel);
    draw_label(painter, {0, y_of(i) - row / 2, area.left() - 8, row}, QString("P%1").arg(i), theme().faint,
               Qt::AlignRight);
    draw_label(painter, {area.right() + 6, y_of(i) - row / 2, 60, row},
               QString::number(now.processors[i].load), theme().text, Qt::AlignRight);
  }
  const QRectF axis(area.bottomLeft(), QSizeF(area.width(), kAxis));
  draw_label(painter, axis, "0", theme().faint, Qt::AlignLeft);
  draw_label(painter, axis, player().extent(), theme().faint, Qt::AlignRight);
  draw_label(painter, {area.right() + 6, axis.top(), 60, kAxis}, "load", theme().faint, Qt::AlignRight);
  for (const tree::Busy& span : run().timeline.spans) {
    const QColor colour = colour_of(span.is_wasted ? Activity::Wasting : Activity::Working);
    draw_bar(span.processor, span.begin, span.end, tint(colour, 0.3));
    draw_bar(span.processor, span.begin, std::min(span.end, now.time), colour);
  }
  for (const tree::Message& message : run().timeline.messages) {
    if (player().active_frame() == 0 || message.time > now.time) break;
    const double x = x_of(message.time);
    painter.setPen(QPen(tint(colour_of(message.kind), message.time == now.time ? 1 : 0.55), 1.2));
    painter.drawLine(QLineF(x, y_of(message.from), x, y_of(message.to)));
  }
  painter.setPen(QPen(theme().text, 1, Qt::DashLine));
  painter.drawLine(QLineF(x_of(now.time), area.top() - 3, x_of(now.time), area.bottom() + 3));
}

void LoadPicture::click(QPointF point) {
  const QRectF area = plot(drawn_size());
  const double along = std::clamp((point.x() - area.left()) / area.width(), 0.0, 1.0);
  const std::uint64_t time = qRound64(along * static_cast<double>(run().steps));
  player().seek(static_cast<std::ptrdiff_t>(player().recording().frame_at(time)));
}

QString LoadPicture::tip_at(QPointF point) const {
  const QRectF area = plot(drawn_size());
  const double row = (point.y() - area.top()) / area.height() * static_cast<double>(run().loads.size());
  return row >= 0 && row < static_cast<double>(run().loads.size()) ? describe(static_cast<std::size_t>(row))
                                                                   : "";
}

}  // namespace tiezip::gui
