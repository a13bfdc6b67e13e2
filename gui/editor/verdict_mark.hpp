#pragma once

#include <QColor>
#include <QRectF>

#include "gui/editor/checker.hpp"

class QPainter;

namespace tiezip::gui {

// What stands beside a line. Marks differ in shape as well as in colour.
struct VerdictMark {
  QString word;
  QString sign;  // empty for a claim that has no verdict yet
  QColor colour;
  bool is_slight = false;  // the sign alone, without its disc

  void paint(QPainter& painter, const QRectF& box) const;
};

VerdictMark mark_of(Verdict verdict);
// Nothing for a line that starts no claim and has no error.
std::optional<VerdictMark> mark_at(const Checker& checker, std::size_t line);

}  // namespace tiezip::gui
