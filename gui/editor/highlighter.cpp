#include "gui/editor/highlighter.hpp"

#include <QTextDocument>

#include "gui/theme.hpp"
#include "gui/wording.hpp"

namespace tiezip::gui {
namespace {

QTextCharFormat format_of(TextRole role) {
  QTextCharFormat format;
  switch (role) {
    case TextRole::Keyword: format.setForeground(theme().keyword); break;
    case TextRole::Declared: format.setFontWeight(QFont::Bold); [[fallthrough]];
    case TextRole::Builtin: format.setForeground(theme().name); break;
    case TextRole::Type: format.setForeground(theme().type); break;
    case TextRole::Literal: format.setForeground(theme().number); break;
    case TextRole::Constructor: format.setForeground(theme().symbol); break;
    case TextRole::Comment: format.setForeground(theme().comment); break;
  }
  return format;
}

}  // namespace

Highlighter::Highlighter(Document& document) : QSyntaxHighlighter(&document), source_(document) {
  setDocument(&document.contents());
  connect(&ThemeSwitch::instance(), &ThemeSwitch::changed, this, &Highlighter::rehighlight);
  // Saving under another extension changes the language.
  connect(&document, &Document::loaded, this, [this, kind = &document.kind()]() mutable {
    if (std::exchange(kind, &source_.kind()) != &source_.kind()) rehighlight();
  });
  // Until its first pass, which Qt would put off, it ignores edits.
  rehighlight();
}

void Highlighter::highlightBlock(const QString& text) {
  const std::string line = text.toStdString();
  std::size_t byte = 0;
  int unit = 0;
  const auto advance_to = [&](std::size_t end) {
    unit += static_cast<int>(qt_text(std::string_view(line).substr(byte, end - byte)).size());
    byte = end;
    return unit;
  };
  for (const ColouredRange& range : source_.kind().colour_line(line)) {
    const int start = advance_to(range.begin);
    setFormat(start, advance_to(range.end) - start, format_of(range.role));
  }
}

}  // namespace tiezip::gui
