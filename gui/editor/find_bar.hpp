#pragma once

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;

namespace tiezip::gui {

class CodeEditor;

// Finds and replaces text, going round the end.
class FindBar : public QWidget {
 public:
  explicit FindBar(CodeEditor& editor, QWidget* parent = nullptr);

  // Starts from the selection, if there is one.
  void open();
  void find_next() { find(false); }
  void find_previous() { find(true); }

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  Qt::CaseSensitivity sensitivity() const;
  void find(bool is_backward);
  void search_anew();
  void replace();
  void replace_all();
  void finish();

  CodeEditor& editor_;
  QLineEdit* sought_;
  QLineEdit* replacement_;
  QCheckBox* match_case_;
  QLabel* count_;
};

}  // namespace tiezip::gui
