#include "gui/editor/editor_view.hpp"

#include <QVBoxLayout>

namespace tiezip::gui {

EditorView::EditorView(Document& document, Checker& checker, QWidget* parent)
    : QSplitter(parent),
      text_(new CodeEditor(document, checker)),
      find_bar_(new FindBar(*text_)),
      info_(new InfoPanel(document, checker)) {
  auto* left = new QWidget;
  auto* column = new QVBoxLayout(left);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addWidget(text_);
  column->addWidget(find_bar_);
  addWidget(left);
  addWidget(info_);
  setChildrenCollapsible(false);
  setSizes({6500, 3500});
  setFocusProxy(text_);
  connect(text_, &CodeEditor::cursorPositionChanged, this, [this] { info_->show_line(text_->line()); });
}

}  // namespace tiezip::gui
