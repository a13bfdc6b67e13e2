#pragma once

#include <QSyntaxHighlighter>

#include "gui/document.hpp"

namespace tiezip::gui {

// Colours a document by its kind and the current theme.
class Highlighter : public QSyntaxHighlighter {
 public:
  Highlighter(Document& document, QObject* parent);

 protected:
  void highlightBlock(const QString& text) override;

 private:
  Document& source_;
};

}  // namespace tiezip::gui
