#include "workspace/views/tree_recording.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include <fmt/core.h>

#include "rewriter/fp/evaluator.hpp"
#include "rewriter/fp/parser.hpp"
#include "rewriter/fp/print.hpp"
#include "workspace/counted.hpp"
#include "workspace/fp.hpp"

namespace tiezip {
namespace {

using Activity = TreeMoment::Activity;
using MessageKind = tree::Message::Kind;

constexpr std::size_t kMostEvents = 20000;
constexpr std::uint64_t kEvenFrames = 24;
constexpr std::uint64_t kWorkOfSample = 200000;
constexpr std::size_t kLongestResult = 100000;

fp::Object digits(std::size_t size, std::size_t seed) {
  std::minstd_rand random(seed + 1);
  return fp::Object::tabulate(
      size, [&](std::size_t) { return fp::Object::integer(static_cast<int>(random() % 9 + 1)); });
}

fp::Object matrix(std::size_t size, std::size_t seed) {
  return fp::Object::tabulate(size, [&](std::size_t row) { return digits(size, seed + row * size); });
}

std::string sample_for(fp::Program program, const std::string& function, const Budget& budget) {
  const fp::Expr f = fp::parse_function(program, {"<function>", function});
  const std::array samples{digits(32, 0),
                           fp::Object::pair(digits(32, 0), digits(32, 4)),
                           fp::Object::pair(matrix(8, 0), matrix(8, 4)),
                           matrix(8, 0),
                           fp::Object::integer(6),
                           digits(2, 1)};
  for (const fp::Object& sample : samples) {
    try {
      if (!evaluate(program, f, sample, budget.limited_to(kWorkOfSample)).is_bottom())
        return to_source(sample);
    } catch (const Stopped& stopped) {
      if (stopped.reason() != StopReason::Work) throw;
    }
  }
  return to_source(samples[0]);
}

std::vector<std::uint64_t> times_of(const tree::Run& run) {
  std::vector<std::uint64_t> times{run.steps};
  for (std::uint64_t i = 0; i < kEvenFrames; ++i) times.push_back(run.steps * i / kEvenFrames);
  for (const tree::Busy& span : run.timeline.spans) times.insert(times.end(), {span.begin, span.end});
  for (const tree::Message& message : run.timeline.messages) times.push_back(message.time);
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  times.insert(times.begin(), 0);
  return times;
}

std::string result_of(const tree::Run& run) {
  if (!run.value.is_bottom()) return abridged(run.value, kLongestResult);
  if (!run.bottom) return "⊥";
  const Location* const place = run.bottom->location();
  if (!place) return fmt::format("⊥: {}", run.bottom->what());
  const std::string line = place->file == "<function>" ? "the function" : fmt::format("line {}", place->line);
  return fmt::format("⊥ at {}, column {}: {}", line, place->column, run.bottom->what());
}

}  // namespace

std::size_t TreeRecording::frame_at(std::uint64_t time) const {
  return std::ranges::upper_bound(times, time) - times.begin() - 1;
}

TreeMoment TreeRecording::moment(std::size_t frame) const {
  TreeMoment now{times[frame], 0, std::vector<TreeMoment::Processor>(run.loads.size())};
  if (frame == 0) return now;
  for (const tree::Busy& span : run.timeline.spans) {
    if (span.begin > now.time) break;
    TreeMoment::Processor& processor = now.processors[span.processor];
    processor.load += std::min(span.end, now.time) - span.begin;
    if (now.time < span.end) processor.activity = span.is_wasted ? Activity::Wasting : Activity::Working;
  }
  for (const tree::Message& message : run.timeline.messages) {
    if (message.time > now.time) break;
    TreeMoment::Processor& child = now.processors[std::max(message.from, message.to)];
    ++child.messages;
    ++now.messages;
    if (message.time < now.time) continue;
    child.gets_work |= message.kind == MessageKind::Work;
    child.gets_cancelled |= message.kind == MessageKind::Cancel;
    child.returns_result |= message.kind == MessageKind::Result;
  }
  if (frame == last_frame() && !run.timeline.is_whole) {
    now.messages = run.messages;
    for (std::size_t i = 0; i < run.loads.size(); ++i) now.processors[i].load = run.loads[i];
  }
  return now;
}

std::string TreeRecording::narration(std::size_t frame) const {
  if (frame == 0) return "Before the run: the root holds the object";
  const TreeMoment now = moment(frame);
  const auto idle = std::ranges::count(now.processors, Activity::Idle, &TreeMoment::Processor::activity);
  return fmt::format("After {} of {}: {} of {} at work, {} so far", now.time, counted(run.steps, "step"),
                     now.processors.size() - idle, counted(now.processors.size(), "processor"),
                     counted(now.messages, "message"));
}

std::string TreeRecording::totals() const {
  const std::uint64_t work = std::accumulate(run.loads.begin(), run.loads.end(), std::uint64_t{0});
  const std::uint64_t room = std::max<std::uint64_t>(run.steps * run.loads.size(), 1);
  return fmt::format(
      "{} and {}. The processors are at work for {}% of the run.{}", counted(run.steps, "step"),
      counted(run.messages, "message"), work * 100 / room,
      run.timeline.is_whole ? "" : " The run is long, so the pictures show only a part of its work.");
}

TreeRecording record_tree_run(const fp::Program& program, TreeRequest request, const Budget& budget) {
  if (request.object.empty()) request.object = sample_for(program, request.function, budget);
  const tree::Options options{
      .processors = request.processors, .policy = request.policy, .most_events = kMostEvents};
  tree::Run run =
      run_fp(program, request.function, fp::parse_object({"<object>", request.object}), options, budget);
  TreeRecording recording{std::move(request), std::move(run)};
  recording.result = result_of(recording.run);
  recording.times = times_of(recording.run);
  return recording;
}

std::vector<std::string> definition_names(const fp::Program& program) {
  std::vector<std::string> names;
  names.reserve(program.definitions.size());
  for (const fp::Definition& definition : program.definitions) names.push_back(definition.name);
  return names;
}

}  // namespace tiezip
