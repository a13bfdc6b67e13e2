#include "gui/pictures/function_view.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabWidget>

#include "gui/pictures/picture.hpp"
#include "gui/theme.hpp"
#include "workspace/views/list_functions.hpp"

namespace tiezip::gui {

FunctionView::FunctionView(Document& document, QWidget* parent, Wording wording)
    : QWidget(parent),
      document_(document),
      wording_(wording),
      body_(new QVBoxLayout(this)),
      settings_(new QVBoxLayout),
      controls_(new QHBoxLayout),
      picker_(new QComboBox),
      task_(new QLabel),
      cancel_(new QPushButton("Cancel")),
      notice_(new QLabel) {
  picker_->setEditable(true);
  picker_->setInsertPolicy(QComboBox::NoInsert);
  // Completion would turn `sum` into `sums`, or `FFT` into `fft`.
  picker_->setCompleter(nullptr);
  picker_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  picker_->setMinimumContentsLength(18);
  picker_->lineEdit()->setPlaceholderText(wording.example);
  add_control("F&unction", picker_);
  task_->setAccessibleName("Task");
  cancel_->setAccessibleName("Cancel");
  notice_->setAccessibleName("Notice");
  notice_->setTextFormat(Qt::PlainText);
  notice_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  notice_->setWordWrap(true);
  auto* top = new QHBoxLayout;
  top->addLayout(controls_);
  top->addStretch();
  top->addWidget(task_);
  top->addWidget(cancel_);
  settings_->addLayout(top);
  body_->addLayout(settings_);
  body_->addWidget(notice_);
  set_task({});
  notify({});

  const auto take_text = [this] { pick(picker_->currentText().trimmed().toStdString()); };
  connect(picker_, &QComboBox::activated, this, take_text);
  connect(picker_->lineEdit(), &QLineEdit::returnPressed, this, take_text);
  connect(cancel_, &QPushButton::clicked, this, [this] {
    clear();
    set_task({});
    notify("Cancelled. Press Enter in the function's box to start again.");
  });
  connect(&document, &Document::changed, this, &FunctionView::outdate);
  connect(&document, &Document::loaded, this, &FunctionView::list_functions);
  connect(&document, &Document::was_reset, this, [this] {
    picker_->clear();
    pick({});
  });
  connect(&ThemeSwitch::instance(), &ThemeSwitch::changed, this,
          [this] { notify(notice_->text(), is_notice_error_); });
}

void FunctionView::add_control(const QString& label, QWidget* control) {
  auto* caption = new QLabel(label);
  caption->setBuddy(control);
  control->setAccessibleName(QString(label).remove('&'));
  controls_->addWidget(caption);
  controls_->addWidget(control);
  controls_->addSpacing(6);
}

void FunctionView::add_picture(QTabWidget& tabs, Picture* picture, const QString& title) {
  if (!tabs.cornerWidget()) tabs.setCornerWidget(new QStackedWidget);
  auto* corner = static_cast<QStackedWidget*>(tabs.cornerWidget());
  QWidget* buttons = picture->make_buttons();
  corner->addWidget(buttons);
  connect(&tabs, &QTabWidget::currentChanged, buttons, [&tabs, corner, picture, buttons] {
    if (tabs.currentWidget() == picture) corner->setCurrentWidget(buttons);
    buttons->setVisible(tabs.currentWidget() == picture);
  });
  tabs.addTab(picture, title);
  buttons->setVisible(tabs.currentWidget() == picture);
}

void FunctionView::show_function(const std::string& expression) {
  picker_->setEditText(QString::fromStdString(expression));
  pick(expression);
}

void FunctionView::pick(const std::string& function) {
  if (function != function_) forget_choices();
  function_ = function;
  refresh();
}

void FunctionView::outdate() {
  if (is_stale_) return;
  is_stale_ = true;
  lister_.cancel();
  refresh();
}

void FunctionView::showEvent(QShowEvent* /*event*/) {
  if (is_stale_) list_functions();
}

FunctionView::Lister FunctionView::lister() const {
  if (!document_.spec()) return {};
  return [spec = document_.spec()](const Job& job) {
    Budget budget = job.budget();
    return functions_to_offer(*spec, budget);
  };
}

void FunctionView::list_functions() {
  if (!isVisible()) return;
  is_stale_ = false;
  refresh();
  if (!lister()) return;
  lister_.start(
      lister(),
      [this](const std::vector<std::string>& names) {
        const QString typed = picker_->currentText();
        picker_->clear();
        for (const std::string& name : names) picker_->addItem(QString::fromStdString(name));
        picker_->setCurrentIndex(picker_->findText(typed));
        picker_->setEditText(typed);
        if (function_.empty() && typed.isEmpty() && !names.empty()) show_function(names.front());
      },
      reporter());
}

void FunctionView::refresh() {
  clear();
  set_task({});
  notify({});
  if (!isVisible()) {
    is_stale_ = true;
  } else if (document_.error()) {
    notify(QString("The spec has an error: ") + document_.error()->what(), true);
  } else if (!lister()) {
    notify("Reading the spec…");
  } else if (function_.empty()) {
    notify(wording_.invitation);
  } else {
    compute(document_.spec(), function_);
  }
}

void FunctionView::set_task(const QString& task) {
  task_->setText(task);
  cancel_->setVisible(!task.isEmpty());
}

void FunctionView::notify(const QString& text, bool is_error) {
  is_notice_error_ = is_error;
  notice_->setStyleSheet("color: " + (is_error ? theme().refuted : theme().faint).name());
  notice_->setText(text);
  notice_->setVisible(!text.isEmpty());
}

void FunctionView::report(const Error& error) {
  set_task({});
  // Advice on the command line's options is of no use here.
  const bool has_remedy = !error.remedy().empty() && error.remedy().find("--") == std::string::npos;
  notify(QString::fromStdString(error.what() + (has_remedy ? "; " + error.remedy() : "")), true);
}

Background::Failed FunctionView::reporter() {
  return [this](const Error& error) { report(error); };
}

}  // namespace tiezip::gui
