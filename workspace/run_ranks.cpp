#include "workspace/run_ranks.hpp"

#include <sstream>

#include <fmt/core.h>

#include "workspace/ranks/reader.hpp"
#include "workspace/ranks/writer.hpp"
#include "workspace/running/engines.hpp"
#include "workspace/running/values.hpp"
#include "workspace/specs.hpp"

namespace tiezip {
namespace {

// What the other ranks know of data that only the first can read.
class RemoteInput : public Input {
 public:
  static std::string description_of(const Input& input, Type element) {
    if (input.has_parts()) return "\n";
    return fmt::format("{} {} {}\n", input.outline().length, input.outline().lists, element.to_string());
  }

  explicit RemoteInput(const std::string& description) {
    std::istringstream words(description);
    std::string type;
    std::getline(words >> outline_.length >> outline_.lists >> std::ws, type);
    outline_.hint.type = parse_scalar_type(type);
  }

  Series read(Type /*element*/, const Progress& /*progress*/) override {
    throw std::logic_error("only the first rank reads this");
  }
};

class RankRun {
 public:
  RankRun(RankTeam& team, const RunRequest& request) : team_(team), ranks_(team.ranks()), request_(request) {
    if (team.is_first()) return;
    request_.progress = no_progress;
    request_.note = [](std::string_view /*text*/) {};
  }

  RunResult perform(const RunSource& source) {
    open_job(source);
    team_.together([&] { prepare(); });
    RunResult result{
        .engine = Engine::Mpi, .threads = std::max(request_.threads, 1), .ranks = ranks_.count()};
    result.compile_seconds = ranks_.largest(engine_->compile_seconds());
    describe_values(*job_, {}, result);
    RankReader reader(team_, *job_, *engine_);
    std::optional<RankWriter> writer;
    for (std::size_t list = 0; list < job_->lists(); ++list) {
      reader.read_list(list);
      result.seconds += time(result.threads);
      if (!writer) writer.emplace(team_, *job_, *engine_, result.values, output_);
      writer->write_list(list);
    }
    team_.together([&] {
      if (!team_.is_first()) return;
      result.traffic = scheduled_traffic(plan_);
      describe_values(*job_, writer->take_gathered(), result);
      if (output_ && writer->gathers()) write_values(*job_, result, *output_);
      if (output_) output_->commit();
    });
    return result;
  }

 private:
  void open_job(const RunSource& source) {
    std::string descriptions;
    team_.together([&] {
      mpi::bits_of_ranks(ranks_.count());
      require_fitting_engine(request_);
      if (const auto* file = std::get_if<ScheduleFile>(&source)) {
        schedule_ = open_schedule(*file);
      } else {
        spec_ = open_spec(std::get<std::string>(source));
      }
      if (!team_.is_first()) return;
      start_job({});
      open_output(*job_, output_);
      for (std::size_t i = 0; i < job_->inputs().size(); ++i)
        descriptions += RemoteInput::description_of(*job_->inputs()[i], job_->element_of(i));
    });
    ranks_.broadcast(descriptions);
    team_.together([&] {
      std::vector<std::unique_ptr<Input>> remote;
      std::istringstream lines(descriptions);
      for (std::string line; std::getline(lines, line);)
        remote.push_back(line.empty() ? nullptr : std::make_unique<RemoteInput>(line));
      if (!job_) start_job(std::move(remote));
    });
  }

  void start_job(std::vector<std::unique_ptr<Input>> remote) {
    spec_ ? job_.emplace(*spec_, request_, std::move(remote))
          : job_.emplace(schedule_, request_, std::move(remote));
  }

  void prepare() {
    plan_ = mpi::runnable(job_->plan());
    program_ = mpi::distribute(native_plan(*job_, plan_).value_or(plan_), ranks_.count());
    request_.progress("compiling", 0, 0);
    engine_.emplace(ranks_, program_);
  }

  // Of the slowest rank.
  double time(int threads) {
    std::vector<double> times;
    while (std::ssize(times) < std::max(request_.repeat, 1)) {
      const Stopwatch stopwatch;
      const NativeOutcome outcome = engine_->run(threads);
      times.push_back(ranks_.largest(stopwatch.seconds()));
      team_.together([&] {
        if (outcome == NativeOutcome::IntOverflow) throw int_overflow();
        const mpi::Port& last = program_.outputs.back();
        if (!plan_.failure.empty() && engine_->has(last, 0) && engine_->load(last, 0).get(0).as<bool>())
          throw Error(plan_.failure);
      });
    }
    return median(std::move(times));
  }

  RankTeam& team_;
  mpi::Ranks& ranks_;
  RunRequest request_;
  std::shared_ptr<const Spec> spec_;
  Schedule schedule_;  // if there is no spec
  std::optional<RunJob> job_;
  Plan plan_;
  mpi::RankProgram program_;
  std::optional<mpi::Engine> engine_;
  std::optional<OutputFile> output_;  // on the first rank
};

}  // namespace

std::optional<RunResult> run_on_ranks(const RunSource& source, const RunRequest& request) {
  RankTeam team;
  try {
    RunResult result = RankRun(team, request).perform(source);
    if (team.is_first()) return result;
  } catch (const RankTeam::FailedElsewhere&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace tiezip
