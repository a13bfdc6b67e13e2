#pragma once

#include <QWidget>

#include "gui/document.hpp"

class QBoxLayout;
class QComboBox;
class QLabel;
class QPushButton;
class QTabWidget;

namespace tiezip::gui {

class Picture;

// A view of one function of the document, which the user picks. It works only while it is shown, and shows
// nothing that was made from older text.
class FunctionView : public QWidget {
 public:
  void show_function(const std::string& expression);

 protected:
  struct Wording {
    const char* example;     // in the empty box of the function
    const char* invitation;  // while there is no function
  };
  FunctionView(Document& document, QWidget* parent,
               Wording wording = {"such as scan (+)",
                                  "Pick a function on lists, or type an expression that denotes one."});
  const Document& document() const { return document_; }

  // Gives the functions to offer. It is empty unless the text has been read, in the view's language.
  using Lister = std::function<std::vector<std::string>(const Job&)>;
  virtual Lister lister() const;

  // Cancels all work, and drops all results.
  virtual void clear() = 0;
  // Follows clear().
  virtual void compute(const std::shared_ptr<const Spec>& spec, const std::string& function) = 0;
  // Another function has been picked.
  virtual void forget_choices() {}

  void refresh();
  // Adds a labelled control to the row of the function.
  void add_control(const QString& label, QWidget* control);
  // Above the notice.
  QBoxLayout& settings() const { return *settings_; }
  QBoxLayout& body() const { return *body_; }

  // While a task is named, the user may cancel it.
  void set_task(const QString& task);
  void report(const Error& error);
  Background::Failed reporter();

  // The corner of `tabs` gets the buttons of the picture while it is in front.
  static void add_picture(QTabWidget& tabs, Picture* picture, const QString& title);

  void showEvent(QShowEvent* event) override;

 private:
  void outdate();
  void list_functions();
  void pick(const std::string& function);
  void notify(const QString& text, bool is_error = false);

  Document& document_;
  Wording wording_;
  QBoxLayout* body_;
  QBoxLayout* settings_;
  QBoxLayout* controls_;
  QComboBox* picker_;
  QLabel* task_;
  QPushButton* cancel_;
  QLabel* notice_;
  std::string function_;
  bool is_stale_ = true;
  bool is_notice_error_ = false;
  Background lister_;
};

}  // namespace tiezip::gui
