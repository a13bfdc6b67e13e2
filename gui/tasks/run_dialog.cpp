#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include "gui/tasks/dialogs.hpp"
#include "gui/tasks/task_dialog.hpp"
#include "gui/wording.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "workspace/run_summary.hpp"

namespace tiezip::gui {
namespace {

constexpr std::array kEngines{Engine::Auto, Engine::Cube, Engine::Native, Engine::Evaluator};
constexpr std::size_t kValuesShown = 256;

class RunDialog : public TaskDialog {
 public:
  RunDialog(Document& document, const Checker& checker, const QString& subject, QWidget* parent)
      : TaskDialog(document, "Run on data", "Run", parent) {
    function_ = add_function(checker, subject);
    source_ = add_choice("Data", {"Files: text, CSV or .npy", "Values typed here", "Random"});
    more_->setAccessibleName("Add an input");
    more_->setAutoDefault(false);
    more_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    form().addRow("", more_);
    level_->setRange(0, limits::kLevel);
    level_->setValue(10);
    level_->setPrefix("2^");
    add_row("Elements", level_);
    type_ = add_element_type();
    engine_ = add_choice("Engine", {});
    for (const Engine engine : kEngines) engine_->addItem(qt_text(name_of(engine)));
    output_ = add_file("Output", FileUse::Write);
    output_->setPlaceholderText("optional: .npy, .csv or text");
    trace_ = add_file("Trace", FileUse::Write);
    trace_->setPlaceholderText("optional: the cube's messages, as CSV");
    connect(source_, &QComboBox::currentIndexChanged, this, &RunDialog::show_source);
    connect(more_, &QPushButton::clicked, this, &RunDialog::add_input);
    add_input();
  }

 private:
  enum Source { Files, Values, Random };

  void add_input() {
    const int count = static_cast<int>(inputs_.size());
    inputs_.push_back(
        add_file(count == 0 ? "Input" : QString("Input %1").arg(count + 1), FileUse::Read, 2 + count));
    show_source();
  }

  void show_source() {
    const int source = source_->currentIndex();
    for (QLineEdit* input : inputs_) {
      input->setPlaceholderText(source == Values ? "4 1 3 7"
                                                 : "one file for each list that the function takes");
      input->parentWidget()->findChild<QPushButton*>()->setVisible(source == Files);
      form().setRowVisible(input->parentWidget(), source != Random);
    }
    form().setRowVisible(more_, source != Random);
    form().setRowVisible(level_, source == Random);
  }

  GivenData given_data() const {
    GivenData given;
    for (const QLineEdit* input : inputs_) {
      if (input->text().trimmed().isEmpty()) continue;
      if (source_->currentIndex() == Files) {
        given.emplace_back(DataFile{path_in(*input)});
      } else {
        given.emplace_back(DataText{input->text().toStdString()});
      }
    }
    if (given.empty()) throw Error("There is no input yet.");
    return given;
  }

  Task task() override {
    RunRequest request{function_->currentText().toStdString(), RandomData{level_->value()}};
    if (source_->currentIndex() != Random) request.data = given_data();
    if (!type_->currentText().trimmed().isEmpty())
      request.element = parse_scalar_type(type_->currentText().toStdString());
    request.engine = kEngines.at(engine_->currentIndex());
    request.output = path_in(*output_);
    request.trace = path_in(*trace_);
    return
        [request](const std::shared_ptr<const Spec>& spec, const Job& job, const Progress& progress) mutable {
          std::string notes;
          request.progress = progress;
          request.cancelled = job.cancelled();
          request.note = [&](std::string_view note) { notes += "Note: " + std::string(note) + '\n'; };
          const RunResult result = run_function(*spec, request);
          for (const std::string& file : {request.output, request.trace}) {
            if (!file.empty()) notes += "Wrote " + file + '\n';
          }
          return notes + summary_of(result, kValuesShown);
        };
  }

  QComboBox* function_;
  QComboBox* source_;
  std::vector<QLineEdit*> inputs_;
  QPushButton* more_ = new QPushButton("Add an input");
  QSpinBox* level_ = new QSpinBox;
  QComboBox* type_;
  QComboBox* engine_;
  QLineEdit* output_;
  QLineEdit* trace_;
};

}  // namespace

QDialog* run_dialog(Document& document, const Checker& checker, const QString& subject, QWidget* parent) {
  return new RunDialog(document, checker, subject, parent);
}

}  // namespace tiezip::gui
