#pragma once

#include <QDialog>

#include "gui/document.hpp"
#include "gui/editor/checker.hpp"
#include "rewriter/base/progress.hpp"

class QComboBox;
class QFormLayout;
class QLineEdit;
class QPlainTextEdit;
class QProgressBar;

namespace tiezip::gui {

// A form that starts a long task on the document's spec, shows its progress and its report, and can stop it.
// A subclass adds the fields and gives the task.
class TaskDialog : public QDialog {
 public:
  void reject() override;

 protected:
  // It runs in the background, so it must own all that it uses. It gives the report, or throws Error.
  using Task = std::function<std::string(const std::shared_ptr<const Spec>&, const Job&, const Progress&)>;
  enum class FileUse { Read, Write };

  TaskDialog(Document& document, const QString& title, const QString& verb, QWidget* parent);

  // From the fields as they stand. May throw Error.
  virtual Task task() = 0;
  // The files that the task writes though no field names them.
  virtual std::vector<std::string> unnamed_outputs() const { return {}; }

  QFormLayout& form() const { return *form_; }
  void add_row(const QString& label, QWidget* field);
  QComboBox* add_choice(const QString& label, const QStringList& choices);
  // Both can be typed into. The first starts at `subject`, if that is a function.
  QComboBox* add_function(const Checker& checker, const QString& subject);
  QComboBox* add_element_type();
  // At the end, or at `row`. Before a task starts, the user is asked about each file that it would replace.
  QLineEdit* add_file(const QString& label, FileUse use, int row = -1);
  // From the spec's folder; empty if the field is.
  std::string path_in(const QLineEdit& field) const;

 private:
  bool may_write();
  void start();
  void show_report(const QString& text, bool is_failure);
  void show_state();

  Document& document_;
  QFormLayout* form_;
  QProgressBar* bar_;
  QPlainTextEdit* report_;
  QPushButton* start_;
  QPushButton* stop_;
  std::vector<QLineEdit*> outputs_;
  Background background_;
};

}  // namespace tiezip::gui
