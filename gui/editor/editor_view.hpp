#pragma once

#include <QSplitter>

#include "gui/editor/code_editor.hpp"
#include "gui/editor/find_bar.hpp"
#include "gui/editor/info_panel.hpp"

namespace tiezip::gui {

// The text beside what is known of it.
class EditorView : public QSplitter {
 public:
  EditorView(Document& document, Checker& checker, QWidget* parent = nullptr);

  CodeEditor& text() const { return *text_; }
  FindBar& find_bar() const { return *find_bar_; }
  InfoPanel& info() const { return *info_; }

 private:
  CodeEditor* text_;
  FindBar* find_bar_;
  InfoPanel* info_;
};

}  // namespace tiezip::gui
