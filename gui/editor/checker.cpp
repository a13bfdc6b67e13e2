#include "gui/editor/checker.hpp"

#include <QSettings>
#include <QTimer>
#include <algorithm>
#include <thread>

#include <sys/resource.h>

#include "gui/wording.hpp"
#include "workspace/editing/fp_text.hpp"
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

std::size_t Checker::error_line() const {
  const Location* place = error_ ? error_->location() : nullptr;
  return place && place->file == document_.source_path().string() ? place->line : 0;
}

std::vector<std::size_t> Checker::problem_lines() const {
  std::vector<std::size_t> lines;
  if (error_line() > 0) lines.push_back(error_line());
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
  error_.reset();
  enter(State::Reading);
}

void Checker::set_entries(std::vector<OutlineEntry> entries) {
  Q_EMIT entries_changing();
  entries_ = std::move(entries);
  Q_EMIT entries_changed();
}

void Checker::check() {
  error_ = document_.error();
  if (document_.program()) {
    set_entries(outline_entries(*document_.program()));
    summary_ = "The program has no errors";
  }
  if (!document_.spec()) return enter(error_ ? State::Faulty : State::Done);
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
        error_ = reports[0].error;
        summary_ = summary_of(reports);
        enter(State::Done);
      },
      [this](const Error& error) {
        error_ = error;
        enter(State::Stopped);
      });
  enter(State::Checking);
}

void Checker::enter(State state) {
  state_ = state;
  Q_EMIT updated();
}

}  // namespace tiezip::gui
