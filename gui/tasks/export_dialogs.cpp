#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include "exec/export/c_library.hpp"
#include "gui/tasks/dialogs.hpp"
#include "gui/tasks/task_dialog.hpp"
#include "gui/wording.hpp"
#include "rewriter/base/files.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "workspace/export_proof.hpp"
#include "workspace/export_schedule.hpp"
#include "workspace/verify_report.hpp"

namespace tiezip::gui {
namespace {

struct Format {
  const char* title;
  const char* extension;
};

// A task that writes one file in one of several formats.
class ExportDialog : public TaskDialog {
 protected:
  ExportDialog(Document& document, const QString& title, QWidget* parent)
      : TaskDialog(document, title, "Export", parent) {}

  // Gives the choice of format.
  QComboBox* add_destination(std::span<const Format> formats) {
    format_ = add_choice("Format", {});
    for (const Format& format : formats) format_->addItem(format.title, format.extension);
    output_ = add_file("Output", FileUse::Write);
    connect(format_, &QComboBox::currentIndexChanged, this, [this] { suggest(stem_); });
    return format_;
  }

  // Names the file, unless the user has.
  void suggest(const QString& stem) {
    stem_ = stem;
    if (output_->text() != suggestion_) return;
    suggestion_ = stem + format_->currentData().toString();
    output_->setText(suggestion_);
  }

  int format() const { return format_->currentIndex(); }

  std::string destination() const {
    if (output_->text().trimmed().isEmpty()) throw Error("Name the file to write.");
    return path_in(*output_);
  }

 private:
  QComboBox* format_ = nullptr;
  QLineEdit* output_ = nullptr;
  QString stem_;
  QString suggestion_;
};

std::string report_of(const ProofExport& result, const std::filesystem::path& output) {
  std::string text;
  for (const auto& [name, finding] : result.unproved) text += unproved_text(name, finding) + '\n';
  if (!text.empty()) throw Error(text);
  for (const std::string& premise : result.premises) text += premise_text(premise) + '\n';
  return text + "Wrote " + output.string();
}

class ProofDialog : public ExportDialog {
 public:
  ProofDialog(Document& document, const Checker& checker, const QString& subject, QWidget* parent)
      : ExportDialog(document, "Export a proof", parent), claim_(add_choice("Claim", {})) {
    // In the order of ProofFormat.
    static constexpr std::array<Format, 5> kFormats{{{"Certificate, which `tiezip check` replays", ".json"},
                                                     {"SMT-LIB", ".smt2"},
                                                     {"Coq", ".v"},
                                                     {"LaTeX", ".tex"},
                                                     {"Markdown", ".md"}}};
    claim_->setEditable(true);
    for (const OutlineEntry& entry : checker.entries()) {
      const bool may_have_claims =
          checker.state() != Checker::State::Done || !checker.results_at(entry.line).empty();
      if (entry.form != OutlineEntry::Form::Example && may_have_claims) claim_->addItem(qt_text(entry.name));
    }
    if (claim_->findText(subject) >= 0) claim_->setCurrentText(subject);
    add_destination(kFormats);
    suggest(claim_->currentText());
    connect(claim_, &QComboBox::currentTextChanged, this, [this](const QString& name) { suggest(name); });
  }

 private:
  Task task() override {
    ProofExportRequest request{.claim = claim_->currentText().trimmed().toStdString(),
                               .format = static_cast<ProofFormat>(format()),
                               .output = destination(),
                               .timeout = Checker::request_for(nullptr).timeout};
    return [request](const std::shared_ptr<const Spec>& spec, const Job& job, const Progress&) mutable {
      request.cancelled = job.cancelled();
      return report_of(export_proof(*spec, request), request.output);
    };
  }

  QComboBox* claim_;
};

class ScheduleDialog : public ExportDialog {
 public:
  ScheduleDialog(Document& document, const Checker& checker, const QString& subject, QWidget* parent)
      : ExportDialog(document, "Export a schedule", parent), function_(add_function(checker, subject)) {
    // In the order of ScheduleFormat.
    static constexpr std::array<Format, 6> kFormats{{{"JSON, which `tiezip run --schedule` replays", ".json"},
                                                     {"C++ with a C header", ".cpp"},
                                                     {"MPI program", "_mpi.cpp"},
                                                     {"GOAL, for LogGOPSim", ".goal"},
                                                     {"SVG diagram", ".svg"},
                                                     {"Perfetto trace", "_trace.json"}}};
    level_->setRange(0, limits::kLevel);
    level_->setValue(4);
    level_->setPrefix("2^");
    add_row("Elements", level_);
    type_ = add_element_type();
    const QComboBox* choice = add_destination(kFormats);
    name_->setPlaceholderText("from the function's");
    add_row("C name", name_);
    ranks_->setRange(1, kMostExportedRanks);
    ranks_->setValue(ScheduleExportRequest().ranks);
    add_row("Working ranks", ranks_);
    const auto follow = [this] {
      suggest(qt_text(c_name_for(function_->currentText().toStdString())));
      form().setRowVisible(name_, chosen() == ScheduleFormat::Cpp);
      form().setRowVisible(ranks_, chosen() == ScheduleFormat::Mpi);
    };
    connect(choice, &QComboBox::currentIndexChanged, this, follow);
    connect(function_, &QComboBox::currentTextChanged, this, follow);
    follow();
  }

 private:
  ScheduleFormat chosen() const { return static_cast<ScheduleFormat>(format()); }

  std::vector<std::string> unnamed_outputs() const override {
    if (chosen() != ScheduleFormat::Cpp) return {};
    return {header_beside(destination()).string()};
  }

  Task task() override {
    ScheduleExportRequest request{.function = function_->currentText().toStdString(),
                                  .level = level_->value(),
                                  .format = chosen(),
                                  .output = destination(),
                                  .name = name_->text().trimmed().toStdString(),
                                  .ranks = ranks_->value()};
    if (!type_->currentText().trimmed().isEmpty())
      request.element = parse_scalar_type(type_->currentText().toStdString());
    return
        [request](const std::shared_ptr<const Spec>& spec, const Job& job, const Progress& progress) mutable {
          request.progress = progress;
          request.cancelled = job.cancelled();
          const ScheduleExport result = export_schedule(*spec, request);
          const std::string wrote = "Wrote " + request.output.string();
          return result.header.empty() ? wrote : wrote + "\nWrote " + result.header.string();
        };
  }

  QComboBox* function_;
  QSpinBox* level_ = new QSpinBox;
  QComboBox* type_ = nullptr;
  QLineEdit* name_ = new QLineEdit;
  QSpinBox* ranks_ = new QSpinBox;
};

class VerdictsDialog : public ExportDialog {
 public:
  VerdictsDialog(Document& document, QWidget* parent)
      : ExportDialog(document, "Export the verdicts", parent) {
    static constexpr std::array<Format, 2> kFormats{{{"JSON", ".json"}, {"JUnit XML", ".xml"}}};
    add_destination(kFormats);
    suggest("verdicts");
  }

 private:
  Task task() override {
    return [request = Checker::request_for(nullptr), is_json = format() == 0, output = destination()](
               const std::shared_ptr<const Spec>& spec, const Job& job, const Progress& progress) mutable {
      request.loaded = spec;
      request.progress = progress;
      request.cancelled = job.cancelled();
      const std::vector<FileReport> reports = verify(request);
      job.budget().check();
      write_file(output, is_json ? to_json_text(reports) : to_junit(reports, request));
      return summary_of(reports) + "\nWrote " + output;
    };
  }
};

}  // namespace

QDialog* proof_dialog(Document& document, const Checker& checker, const QString& subject, QWidget* parent) {
  return new ProofDialog(document, checker, subject, parent);
}

QDialog* schedule_dialog(Document& document, const Checker& checker, const QString& subject,
                         QWidget* parent) {
  return new ScheduleDialog(document, checker, subject, parent);
}

QDialog* verdicts_dialog(Document& document, QWidget* parent) { return new VerdictsDialog(document, parent); }

}  // namespace tiezip::gui
