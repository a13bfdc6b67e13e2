#include "gui/editor/checker.hpp"

#include <QSettings>
#include <QTimer>
#include <algorithm>
#include <thread>

#include <sys/resource.h>

#include "gui/wording.hpp"
#include "workspace/editing/fp_text.hpp"
#include "workspace/editing/later_errors.hpp"
#include "workspace/verify_report.hpp"

namespace tiezip::gui {

Checker::Checker(Document& document, QObject* parent)
    : QObject(parent), document_(document), gather_(new QTimer(this)) {
  constexpr int kGatherMs = 60;
  gather_->setSingleShot(true);
  gather_->setInterval(kGatherMs);
  connect(gather_, &QTimer::timeout, this, &Checker::updated);
  connect(&document, &Document::changed, this, &Checker::forget);
  connect(&document, &Document::was_reset, this, [this] { set_entries({}); });
  connect(&document, &Document::loaded, this, &Checker::check);
}

const OutlineEntry* Checker::entry_at(std::size_t line) const {
  const auto after = std::ranges::upper_bound(entries_, line, {}, &OutlineEntry::line);
  if (!is_current() || after == entries_.begin() || line > std::prev(after)->last_line) return nullptr;
  return &*std::prev(after);
}

std::span<const ClaimResult> Checker::results_at(std::size_t line) const {
  const auto found = results_.find(line);
  if (found == results_.end()) return {};
  return found->second;
}

std::size_t Checker::line_of(const Error& error) const {
  const Location* place = error.location();
  return place && place->file == document_.source_path().string() ? place->line : 0;
}

const Error* Checker::error_at(std::size_t line) const {
  const auto found = std::ranges::find(errors_, line, [this](const Error& error) { return line_of(error); });
  return found == errors_.end() ? nullptr : &*found;
}

std::vector<std::size_t> Checker::problem_lines() const {
  std::vector<std::size_t> lines;
  for (const Error& error : errors_) {
    if (line_of(error) > 0) lines.push_back(line_of(error));
  }
  for (const auto& [line, results] : results_) {
    if (weakest_verdict(results) != Verdict::Proved) lines.push_back(line);
  }
  std::ranges::sort(lines);
  return lines;
}

QString Checker::summary() const {
  switch (state_) {
    case State::Reading: return "Reading…";
    case State::Faulty: return "The text has an error, so nothing is checked";
    case State::Checking: return "Checking…";
    case State::Stopped: return "The check was stopped; F5 starts it again";
    case State::Done: break;
  }
  return qt_text(summary_);
}

VerifyRequest Checker::request_for(std::shared_ptr<const Spec> spec) {
  const QSettings settings;
  VerifyRequest request{.loaded = std::move(spec)};
  request.max_level = settings.value("max_level", request.max_level).toInt();
  request.timeout = settings.value("timeout", request.timeout).toDouble();
  // With one thread, the examples would wait for the last theorem.
  request.threads = std::max(std::thread::hardware_concurrency(), 2U);
  return request;
}

void Checker::stop() {
  if (state_ != State::Checking) return;
  background_.cancel();
  enter(State::Stopped);
}

void Checker::forget() {
  if (state_ == State::Reading) return;
  background_.cancel();
  results_.clear();
  summary_.clear();
  errors_.clear();
  enter(State::Reading);
}

void Checker::set_entries(std::vector<OutlineEntry> entries) {
  Q_EMIT entries_changing();
  entries_ = std::move(entries);
  Q_EMIT entries_changed();
}

void Checker::check() {
  errors_.clear();
  if (const std::optional<Error>& error = document_.error()) {
    errors_.push_back(*error);
    if (document_.kind().extension == ".pwl") look_past(*error);
  }
  if (document_.program()) {
    set_entries(outline_entries(*document_.program()));
    summary_ = "The program has no errors";
  }
  if (!document_.spec()) return enter(errors_.empty() ? State::Done : State::Faulty);
  set_entries(outline_entries(*document_.spec()));
  background_.start(
      [this, request = request_for(document_.spec())](const Job& job) mutable {
        // On Linux this lowers only the job's own thread and those that it starts, so typing goes first.
        constexpr int kNiceness = 5;
        ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, 0) + kNiceness);
        request.cancelled = job.cancelled();
        request.found = [&](const ClaimResult& result) {
          job.post([this, result] {
            results_[result.line].push_back(result);
            if (!gather_->isActive()) gather_->start();
          });
        };
        return verify(request);
      },
      [this](const std::vector<FileReport>& reports) {
        if (const std::optional<Error>& error = reports[0].error) errors_.push_back(*error);
        summary_ = summary_of(reports);
        enter(State::Done);
      },
      [this](const Error& error) {
        errors_.push_back(error);
        enter(State::Stopped);
      });
  enter(State::Checking);
}

void Checker::look_past(const Error& first) {
  background_.start(
      [first, path = document_.source_path(), text = document_.text()](const Job& job) {
        Budget budget = job.budget();
        return later_errors(path, text, first, budget);
      },
      [this](const std::vector<Error>& later) {
        errors_.insert(errors_.end(), later.begin(), later.end());
        std::ranges::sort(errors_, {}, [this](const Error& error) { return line_of(error); });
        Q_EMIT updated();
      },
      [](const Error& /*error*/) {});
}

void Checker::enter(State state) {
  state_ = state;
  Q_EMIT updated();
}

}  // namespace tiezip::gui
