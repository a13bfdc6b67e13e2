#pragma once

#include <QSyntaxHighlighter>

#include "gui/document.hpp"

namespace tiezip::gui {

// Colours a document by its kind and the current theme. The document owns it, since its end counts as an
// edit.
class Highlighter : public QSyntaxHighlighter {
 public:
  explicit Highlighter(Document& document);

 protected:
  void highlightBlock(const QString& text) override;

 private:
  Document& source_;
};

}  // namespace tiezip::gui
