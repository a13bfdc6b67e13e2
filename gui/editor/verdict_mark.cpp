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
    if (!is_slight) painter.drawEllipse(QPointF(), radius, radius);
    QPainterPath glyph;
    glyph.addText(0, 0, QFont("DejaVu Sans", 40, QFont::Bold), sign);
    const QRectF extent = glyph.boundingRect();
    const qreal scale = radius * 1.15 / std::max({extent.width(), extent.height(), 1.0});
    painter.scale(scale, scale);
    painter.fillPath(glyph.translated(-extent.center()), is_slight ? colour : theme().base);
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
  if (checker.error_at(line)) return VerdictMark{"error", "!", theme().refuted};
  const OutlineEntry* entry = checker.entry_at(line);
  if (!entry || entry->line != line) return std::nullopt;
  const bool is_definition = entry->form == OutlineEntry::Form::Definition;
  if (const std::optional<Verdict> verdict = weakest_verdict(checker.results_at(line))) {
    VerdictMark mark = mark_of(*verdict);
    // Proved factors do not say that a definition is the one intended, so they must not look like a theorem.
    mark.is_slight = is_definition && verdict == Verdict::Proved;
    if (is_definition) mark.word.prepend("factors ");
    return mark;
  }
  if (is_definition) return std::nullopt;
  return VerdictMark{checker.state() == Checker::State::Checking ? "checking…" : "not checked", "",
                     theme().faint};
}

}  // namespace tiezip::gui
