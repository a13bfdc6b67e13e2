#include "gui/theme.hpp"

#include <QApplication>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolTip>
#include <algorithm>

namespace tiezip::gui {
namespace {

Theme make_theme(bool is_dark, const QFont& code) {
  const auto pick = [&](QRgb light, QRgb dark) { return QColor(is_dark ? dark : light); };
  return {.is_dark = is_dark,
          .window = pick(0xf1f2f5, 0x272a31),
          .base = pick(0xffffff, 0x1c1e24),
          .panel = pick(0xf5f6f9, 0x24272e),
          .border = pick(0xcfd3dc, 0x434854),
          .text = pick(0x1d2230, 0xdfe2ea),
          .faint = pick(0x646b7c, 0x979eaf),
          .accent = pick(0x2160c4, 0x79aeff),
          .selection = pick(0xcfe1fc, 0x2e4670),
          .marked = pick(0xfff0b3, 0x574a1a),
          .proved = pick(0x187a3c, 0x5fcb85),
          .checked = pick(0x0b7285, 0x58c4d8),
          .refuted = pick(0xc62a32, 0xff8585),
          .open = pick(0x9a6200, 0xe8b454),
          .keyword = pick(0x8232b4, 0xcf9bf5),
          .name = pick(0x1c55b0, 0x85b6ff),
          .type = pick(0x0b7285, 0x62cbd9),
          .number = pick(0xa34e00, 0xf0ab6e),
          .symbol = pick(0xb02a6b, 0xf58fbc),
          .comment = pick(0x66735f, 0x8c9a88),
          .down = pick(0x2160c4, 0x79aeff),
          .homogeneous = pick(0x8232b4, 0xcf9bf5),
          .up = pick(0xb85400, 0xf0a35e),
          .code = code};
}

Theme& current() {
  static Theme shown = [] {
    QFont code("DejaVu Sans Mono", kUsualCodeSize);
    code.setStyleHint(QFont::Monospace);
    return make_theme(false, code);
  }();
  return shown;
}

QPalette palette_of(const Theme& colours) {
  QPalette palette(colours.window, colours.window);
  palette.setColor(QPalette::Base, colours.base);
  palette.setColor(QPalette::AlternateBase, colours.panel);
  palette.setColor(QPalette::ToolTipBase, colours.panel);
  palette.setColor(QPalette::Mid, colours.border);
  palette.setColor(QPalette::Highlight, colours.selection);
  palette.setColor(QPalette::Link, colours.accent);
  palette.setColor(QPalette::PlaceholderText, colours.faint);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                          QPalette::HighlightedText}) {
    palette.setColor(role, colours.text);
    palette.setColor(QPalette::Disabled, role, colours.faint);
  }
  return palette;
}

// The platforms' own styles ignore parts of a palette. Fusion does not, but its check boxes vanish on a dark
// one.
class Style : public QProxyStyle {
 public:
  Style() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if (element != PE_IndicatorCheckBox || !theme().is_dark) return;
    painter->save();
    painter->setPen(theme().faint);
    painter->setBrush(Qt::NoBrush);
    painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
    painter->restore();
  }
};

}  // namespace

const Theme& theme() { return current(); }

ThemeSwitch& ThemeSwitch::instance() {
  static ThemeSwitch* const only = new ThemeSwitch;
  return *only;
}

void ThemeSwitch::set_dark(bool is_dark) {
  current() = make_theme(is_dark, theme().code);
  if (!dynamic_cast<Style*>(QApplication::style())) QApplication::setStyle(new Style);
  QApplication::setPalette(palette_of(theme()));
  QToolTip::setPalette(palette_of(theme()));
  Q_EMIT changed();
}

void ThemeSwitch::set_code_size(int size) {
  current().code.setPointSize(std::clamp(size, 6, 48));
  Q_EMIT changed();
}

}  // namespace tiezip::gui
