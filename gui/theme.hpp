#pragma once

#include <QColor>
#include <QFont>
#include <QObject>

namespace tiezip::gui {

// The colours and fonts in use. Read them when painting, and paint again at ThemeSwitch::changed.
struct Theme {
  bool is_dark = false;
  QColor window, base, panel, border;  // behind everything; behind text and pictures; a card on that; lines
  QColor text, faint, accent;
  QColor selection, marked;               // behind text: what is selected; what has changed or is found
  QColor proved, checked, refuted, open;  // verdicts; `refuted` also marks errors
  QColor keyword, name, type, number, symbol, comment;
  QColor down, homogeneous, up;  // the phases of a run
  QFont code;                    // monospaced
};

inline constexpr int kUsualCodeSize = 10;

const Theme& theme();

class ThemeSwitch : public QObject {
  Q_OBJECT

 public:
  static ThemeSwitch& instance();

  // Also sets the application's palette.
  void set_dark(bool is_dark);
  // In points.
  void set_code_size(int size);

 Q_SIGNALS:
  void changed();
};

}  // namespace tiezip::gui
