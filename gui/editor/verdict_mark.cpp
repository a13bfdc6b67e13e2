#include "gui/editor/verdict_mark.hpp"

#include <QPainter>
#include <QPainterPath>

#include "gui/theme.hpp"
#include "gui/wording.hpp"

namespace tiezip::gui {

void VerdictMark::paint(QPainter& painter, const QRectF& box) const {
  const qreal radius = std::min(box.width(), box.height()) * 0.42;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(box.center());
  if (sign.isEmpty()) {
    painter.setPen(QPen(colour, 1.2));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(QPointF(), radius * 0.6, radius * 0.6);
  } else {
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(QPointF(), radius, radius);
    QPainterPath glyph;
    glyph.addText(0, 0, QFont("DejaVu Sans", 40, QFont::Bold), sign);
    const QRectF extent = glyph.boundingRect();
    const qreal scale = radius * 1.15 / std::max({extent.width(), extent.height(), 1.0});
    painter.scale(scale, scale);
    painter.fillPath(glyph.translated(-extent.center()), theme().base);
  }
  painter.restore();
}

VerdictMark mark_of(Verdict verdict) {
  const QString word = qt_text(name_of(verdict));
  switch (verdict) {
    case Verdict::Proved: return {word, "✔", theme().proved};
    case Verdict::Checked: return {word, "≤", theme().checked};
    case Verdict::Refuted: return {word, "✖", theme().refuted};
    case Verdict::Vacuous: return {word, "∅", theme().open};
    case Verdict::Unknown: break;
  }
  return {word, "?", theme().open};
}

std::optional<VerdictMark> mark_at(const Checker& checker, std::size_t line) {
  if (line == checker.error_line()) return VerdictMark{"error", "!", theme().refuted};
  if (const std::optional<Verdict> verdict = weakest_verdict(checker.results_at(line)))
    return mark_of(*verdict);
  const OutlineEntry* entry = checker.entry_at(line);
  if (!entry || entry->line != line || entry->form == OutlineEntry::Form::Definition) return std::nullopt;
  return VerdictMark{checker.state() == Checker::State::Checking ? "checking…" : "not checked", "",
                     theme().faint};
}

}  // namespace tiezip::gui
