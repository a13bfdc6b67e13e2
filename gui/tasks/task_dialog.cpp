#include "gui/tasks/task_dialog.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>

#include "gui/files/question.hpp"
#include "gui/theme.hpp"
#include "gui/wording.hpp"

namespace tiezip::gui {
namespace {

constexpr int kBarSteps = 1000;

// Passes on a few reports a second.
Progress progress_to(QProgressBar* bar, const Job& job) {
  auto next = std::make_shared<std::chrono::steady_clock::time_point>();
  return [bar, job, next](std::string_view task, std::uint64_t done, std::uint64_t total) {
    const auto now = std::chrono::steady_clock::now();
    if (now < *next && total > 0) return;
    *next = now + std::chrono::milliseconds(50);
    job.post([bar, text = qt_text(task), done, total] {
      bar->setMaximum(total == 0 ? 0 : kBarSteps);
      bar->setValue(total == 0 ? 0 : static_cast<int>(done * kBarSteps / total));
      bar->setFormat(text + ": %p%");
    });
  };
}

}  // namespace

TaskDialog::TaskDialog(Document& document, const QString& title, const QString& verb, QWidget* parent)
    : QDialog(parent),
      document_(document),
      form_(new QFormLayout),
      bar_(new QProgressBar),
      report_(new QPlainTextEdit) {
  setWindowTitle(title);
  setAccessibleName(title);
  setMinimumWidth(580);
  bar_->setAccessibleName("Progress");
  report_->setAccessibleName("Report");
  report_->setReadOnly(true);
  report_->setFont(theme().code);
  report_->setMinimumHeight(130);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  start_ = buttons->addButton(verb, QDialogButtonBox::ActionRole);
  stop_ = buttons->addButton("Stop", QDialogButtonBox::ActionRole);
  start_->setAccessibleName(verb);
  stop_->setAccessibleName("Stop");
  auto* column = new QVBoxLayout(this);
  column->addLayout(form_);
  column->addWidget(report_, 1);
  column->addWidget(bar_);
  column->addWidget(buttons);
  start_->setDefault(true);
  connect(buttons, &QDialogButtonBox::rejected, this, &TaskDialog::reject);
  connect(start_, &QPushButton::clicked, this, &TaskDialog::start);
  connect(stop_, &QPushButton::clicked, this, [this] {
    background_.cancel();
    show_report("Stopped.", false);
  });
  connect(&document, &Document::changed, this, &TaskDialog::show_state);
  connect(&document, &Document::loaded, this, &TaskDialog::show_state);
  connect(&document, &Document::was_reset, this, &TaskDialog::reject);
  show_state();
}

void TaskDialog::reject() {
  background_.cancel();
  QDialog::reject();
}

void TaskDialog::add_row(const QString& label, QWidget* field) {
  field->setAccessibleName(label);
  form_->addRow(label, field);
}

QComboBox* TaskDialog::add_choice(const QString& label, const QStringList& choices) {
  auto* box = new QComboBox;
  box->addItems(choices);
  add_row(label, box);
  return box;
}

QComboBox* TaskDialog::add_function(const Checker& checker, const QString& subject) {
  QComboBox* box = add_choice("Function", {});
  box->setEditable(true);
  for (const OutlineEntry& entry : checker.entries()) {
    if (entry.form == OutlineEntry::Form::Definition) box->addItem(qt_text(entry.name));
  }
  if (box->findText(subject) >= 0) box->setCurrentText(subject);
  return box;
}

QComboBox* TaskDialog::add_element_type() {
  QComboBox* box =
      add_choice("Element type", {"", "int", "rat", "i32", "i64", "u32", "u64", "f32", "f64", "c64", "c128"});
  box->setEditable(true);
  box->lineEdit()->setPlaceholderText("as the function and the data need");
  return box;
}

QLineEdit* TaskDialog::add_file(const QString& label, FileUse use, int row) {
  auto* field = new QLineEdit;
  auto* browse = new QPushButton("Browse…");
  field->setAccessibleName(label);
  browse->setAccessibleName("Browse for " + label);
  browse->setAutoDefault(false);
  auto* both = new QWidget;
  auto* line = new QHBoxLayout(both);
  line->setContentsMargins(0, 0, 0, 0);
  line->addWidget(field);
  line->addWidget(browse);
  form_->insertRow(row, label, both);
  if (use == FileUse::Write) outputs_.push_back(field);
  connect(browse, &QPushButton::clicked, this, [this, field, label, use] {
    const QString from =
        qt_text(field->text().isEmpty() ? document_.path().parent_path().string() : path_in(*field));
    const QString path =
        use == FileUse::Read
            ? QFileDialog::getOpenFileName(this, label, from)
            : QFileDialog::getSaveFileName(this, label, from, {}, nullptr, QFileDialog::DontConfirmOverwrite);
    if (!path.isEmpty()) field->setText(path);
  });
  return field;
}

std::string TaskDialog::path_in(const QLineEdit& field) const {
  QString path = field.text().trimmed();
  if (path.isEmpty()) return "";
  if (path.startsWith("~/")) path.replace(0, 1, QDir::homePath());
  return QDir(qt_text(document_.path().parent_path().string())).absoluteFilePath(path).toStdString();
}

bool TaskDialog::may_write() {
  std::vector<std::string> files = unnamed_outputs();
  for (const QLineEdit* field : outputs_) files.push_back(path_in(*field));
  return std::ranges::all_of(files, [&](const std::string& file) {
    const QString path = qt_text(file);
    return !QFileInfo::exists(path) ||
           ask(*this, path + " exists. Replace it?", QMessageBox::Yes | QMessageBox::No, QMessageBox::No) ==
               QMessageBox::Yes;
  });
}

void TaskDialog::start() {
  const auto failed = [this](const Error& error) { show_report(error_text(error), true); };
  const std::shared_ptr<const Spec> spec = document_.spec();
  try {
    const Task work = task();
    if (!spec || !may_write()) return;
    background_.start(
        [work, spec, bar = bar_](const Job& job) { return work(spec, job, progress_to(bar, job)); },
        [this](const std::string& report) { show_report(qt_text(report), false); }, failed);
    bar_->setMaximum(0);
    show_report("", false);
  } catch (const Error& error) {
    failed(error);
  }
}

void TaskDialog::show_report(const QString& text, bool is_failure) {
  QPalette colours;
  if (is_failure) colours.setColor(QPalette::Text, theme().refuted);
  report_->setPalette(colours);
  report_->setPlainText(text);
  show_state();
}

void TaskDialog::show_state() {
  start_->setEnabled(document_.spec() && !background_.is_running());
  stop_->setEnabled(background_.is_running());
  bar_->setVisible(background_.is_running());
  report_->setPlaceholderText(background_.is_running() ? "Working…"
                              : document_.error()      ? "The spec has an error. Mend that first."
                                                       : "The report will stand here.");
}

}  // namespace tiezip::gui
