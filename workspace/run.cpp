#include "workspace/run.hpp"

#include "exec/data/memory.hpp"
#include "exec/native/native.hpp"
#include "workspace/processors.hpp"
#include "workspace/running/engines.hpp"
#include "workspace/running/recursion.hpp"
#include "workspace/running/values.hpp"

namespace tiezip {
namespace {

class Run {
 public:
  // From a Spec or a Schedule.
  Run(const auto& source, const RunRequest& request)
      : request_(request),
        job_(source, request),
        threads_(request.threads > 0 ? request.threads : usable_processors()) {}

  RunResult perform() {
    require_fitting_engine(request_);
    open_files();
    std::unique_ptr<Runner> runner = choose_runner();
    require_memory(job_.input_bytes() + bytes_for(*runner), "this run");
    inputs_ = job_.read_columns();
    if (!time(*runner)) {
      if (request_.engine == Engine::Native) throw int_overflow();
      runner->report(result_);
      outputs_.clear();
      runner = cube_runner(job_, plan_, threads_, nullptr);
      require_memory(bytes_for(*runner), "this run");
      time(*runner);
    }
    runner->report(result_);
    // Writing the result can use this memory again.
    runner.reset();
    inputs_.clear();
    if (request_.tune_seconds > 0 && (result_.engine != Engine::Native || plan_.main.outputs.empty()))
      request_.note("--tune has no effect on this run, which is not of a plan on the native engine");
    if (result_.engine != Engine::Evaluator && !plan_.failure.empty()) reject_failure();
    describe_values(job_, std::move(outputs_), result_);
    if (output_) write_values(job_, result_, *output_);
    if (output_) output_->commit();
    if (trace_) trace_->commit();
    return std::move(result_);
  }

 private:
  void open_files() {
    open_output(job_, output_);
    if (request_.trace.empty()) return;
    const auto place = [](const std::string& path) {
      return std::filesystem::absolute(path).lexically_normal();
    };
    if (output_ && place(request_.trace) == place(request_.output))
      throw Error("the trace and the output are both " + request_.trace, "give them different files");
    for (const auto& input : job_.inputs()) {
      std::error_code absent;
      if (std::filesystem::is_regular_file(request_.trace, absent) &&
          std::filesystem::equivalent(request_.trace, input->outline().name, absent))
        throw Error("the trace would replace the input " + request_.trace, "give --trace another file");
    }
    trace_.emplace(request_.trace);
  }

  std::unique_ptr<Runner> choose_runner() {
    if (request_.engine == Engine::Evaluator) return evaluator_runner(job_);
    if (auto runner = recursion_runner(job_, threads_)) return runner;
    plan_ = job_.plan({.keeps_names = request_.observer != nullptr});
    if (takes_native()) return native_runner(job_, plan_, threads_);
    return cube_runner(job_, plan_, threads_, trace_ ? &*trace_ : nullptr);
  }

  bool takes_native() {
    if (request_.engine == Engine::Cube || trace_) return false;
    const std::optional<std::string> refusal = native_refusal(plan_);
    if (request_.engine == Engine::Native) {
      if (refusal)
        throw Error("the native engine cannot run this: " + *refusal, "use --engine cube, or another --type");
      return true;
    }
    if (refusal) return false;
    if (has_native_compiler()) return request_.tune_seconds > 0 || is_native_sooner(job_, plan_, threads_);
    request_.note("there is no C++ compiler, so this runs on the cube; install g++ for the native engine");
    return false;
  }

  // Several lists are each copied out of the inputs, and their results gathered.
  double bytes_for(const Runner& runner) const {
    const auto lists = static_cast<double>(job_.lists());
    if (lists == 1 || runner.takes_all_lists()) return runner.bytes();
    double bytes = runner.bytes() + job_.input_bytes() / lists;
    for (const Type part : job_.result().leaves())
      bytes += lists * static_cast<double>(length_of(part) * element_bytes(part.element()));
    return bytes;
  }

  // False if an int overflowed.
  bool time(Runner& runner) {
    std::vector<double> times;
    while (std::ssize(times) < std::max(request_.repeat, 1)) {
      job_.budget().check();
      const std::optional<double> seconds = job_.lists() == 1 || runner.takes_all_lists()
                                                ? runner.run(inputs_, outputs_)
                                                : run_each_list(runner);
      if (!seconds) return false;
      times.push_back(*seconds);
    }
    result_.seconds = median(std::move(times));
    return true;
  }

  std::optional<double> run_each_list(Runner& runner) {
    const std::size_t lists = job_.lists();
    std::vector<Column> inputs;
    std::vector<Column> outputs;
    inputs.reserve(inputs_.size());
    for (const Column& all : inputs_) inputs.emplace_back(all.type(), all.size() / lists);
    double total = 0;
    for (std::size_t list = 0; list < lists; ++list) {
      job_.budget().check();
      request_.progress("running", list, lists);
      for (std::size_t i = 0; i < inputs.size(); ++i)
        copy_atoms(inputs_[i], list * inputs[i].size(), inputs[i], 0, inputs[i].size());
      const std::optional<double> seconds = runner.run(inputs, outputs);
      if (!seconds) return std::nullopt;
      total += *seconds;
      for (std::size_t i = 0; i < outputs.size(); ++i) {
        if (i == outputs_.size()) outputs_.emplace_back(outputs[i].type(), outputs[i].size() * lists);
        copy_atoms(outputs[i], 0, outputs_[i], list * outputs[i].size(), outputs[i].size());
      }
    }
    return total;
  }

  // Takes off the output by which the plan tells of a failure.
  void reject_failure() {
    for (std::size_t list = 0; list < job_.lists(); ++list) {
      if (outputs_.back().get(list).as<bool>()) throw Error(plan_.failure);
    }
    outputs_.pop_back();
  }

  const RunRequest& request_;
  RunJob job_;
  int threads_;
  std::optional<OutputFile> output_;
  std::optional<OutputFile> trace_;
  Plan plan_;
  std::vector<Column> inputs_;
  std::vector<Column> outputs_;
  RunResult result_;
};

}  // namespace

std::string_view name_of(Engine engine) {
  constexpr std::array<std::string_view, 5> kNames{"auto", "cube", "native", "evaluator", "mpi"};
  return kNames[static_cast<std::size_t>(engine)];
}

RunResult run_function(const Spec& spec, const RunRequest& request) { return Run(spec, request).perform(); }

RunResult run_schedule(const ScheduleFile& file, const RunRequest& request) {
  if (request.engine == Engine::Evaluator)
    throw Error("the evaluator runs a spec, not a schedule", "leave out --engine");
  const Schedule schedule = open_schedule(file);
  return Run(schedule, request).perform();
}

}  // namespace tiezip
