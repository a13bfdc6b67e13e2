#pragma once

#include <QPainter>

#include "exec/plan/plan.hpp"

// What the pictures draw alike.
namespace tiezip::gui {

QColor colour_of(Caption::Phase phase);
// `colour` thinned with the background. It is opaque, so it hides what is behind it.
QColor tint(const QColor& colour, double strength);

QFont sized(QFont font, double pixels, bool is_bold = false);

// One line of text, cut short if it does not fit.
void draw_label(QPainter& painter, const QRectF& box, const QString& text, const QColor& colour,
                Qt::Alignment alignment = Qt::AlignHCenter);
// At the end of `shaft`.
void draw_arrowhead(QPainter& painter, const QLineF& shaft, double size, const QColor& colour);

}  // namespace tiezip::gui
