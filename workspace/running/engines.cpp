#include "workspace/running/engines.hpp"

#include <cmath>

#include <fmt/compile.h>

#include "exec/cube/cube.hpp"
#include "exec/data/memory.hpp"
#include "exec/native/tuning.hpp"
#include "exec/plan/cost.hpp"
#include "exec/plan/steps.hpp"
#include "rewriter/evaluate/evaluator.hpp"

namespace tiezip {
namespace {

// No estimate foresees how exact numbers grow, so this stops a run that is about to use up the memory.
class MemoryWatch {
 public:
  void look() {
    constexpr double kInterval = 0.05;
    if (since_.seconds() < kInterval) return;
    const double available = available_memory();
    if (last_ - available > available)
      throw Error("the exact numbers grow past the memory that is available",
                  "use a type of fixed size, such as i64, f64 or a modP");
    last_ = available;
    since_ = {};
  }

 private:
  Stopwatch since_;
  double last_ = 0;
};

bool has_fixed_sizes(const Plan& plan) {
  return std::ranges::all_of(plan.main.columns, [](Slot slot) { return slot.atom.is_in(kFixedSize); });
}

Traffic traffic_of(const Plan& plan, std::uint64_t rounds, std::uint64_t messages) {
  return {rounds, plan.guarantee ? std::optional(plan.guarantee->bound) : std::nullopt, messages};
}

NativeOptions native_options(const RunJob& job, int threads) {
  return {.rows = job.lists(), .threads = threads};
}

class CubeRunner : public Runner {
 public:
  CubeRunner(const RunRequest& request, const Plan& plan, int threads, OutputFile* trace)
      : plan_(plan),
        options_{.threads = threads, .progress = request.progress, .cancelled = request.cancelled} {
    options_.observer = request.observer;
    if (!has_fixed_sizes(plan)) {
      options_.progress = [this, &request](std::string_view task, std::uint64_t done, std::uint64_t total) {
        watch_.look();
        request.progress(task, done, total);
      };
    }
    if (!trace) return;
    trace->write("round,from,to\n");
    options_.trace = [trace](std::uint64_t round, std::span<const Message> messages) {
      fmt::memory_buffer rows;
      for (const Message& message : messages)
        fmt::format_to(fmt::appender(rows), FMT_COMPILE("{},{},{}\n"), round, message.from, message.to);
      trace->write({rows.data(), rows.size()});
    };
  }

  double bytes() const override { return cube_bytes(plan_); }

  std::optional<double> run(std::span<const Column> inputs, std::vector<Column>& outputs) override {
    outputs.clear();
    const Stopwatch stopwatch;
    if (!cube_) cube_.emplace(plan_, options_);
    CubeRun run = cube_->run(inputs);
    outputs = std::move(run.outputs);
    traffic_ = traffic_of(plan_, run.rounds, run.messages);
    return stopwatch.seconds();
  }

  void report(RunResult& result) const override {
    result.engine = Engine::Cube;
    result.traffic = traffic_;
    result.threads = options_.threads;
  }

 private:
  const Plan& plan_;
  CubeOptions options_;
  MemoryWatch watch_;
  std::optional<Cube> cube_;
  Traffic traffic_;
};

class NativeRunner : public Runner {
 public:
  NativeRunner(RunJob& job, const Plan& plan, int threads) : job_(job), plan_(plan), threads_(threads) {}

  // The outputs, and as much again for working memory, of which the kernel checks its own figure.
  double bytes() const override {
    double bytes = 0;
    for (const std::size_t column : plan_.main.outputs) {
      const Slot slot = plan_.main.columns[column];
      bytes += std::ldexp(2 * element_bytes(slot.atom), slot.level);
    }
    return bytes * static_cast<double>(job_.lists());
  }

  bool takes_all_lists() const override { return true; }

  std::optional<double> run(std::span<const Column> inputs, std::vector<Column>& outputs) override {
    if (!kernel_) load();
    while (outputs.size() < plan_.main.outputs.size()) {
      const Slot slot = plan_.main.columns[plan_.main.outputs[outputs.size()]];
      outputs.emplace_back(slot.atom, job_.lists() << slot.level);
    }
    const Stopwatch stopwatch;
    if (kernel_->run(inputs, outputs, threads_) == NativeOutcome::IntOverflow) return std::nullopt;
    return stopwatch.seconds();
  }

  void report(RunResult& result) const override {
    result.engine = Engine::Native;
    result.traffic = scheduled_traffic(plan_);
    result.threads = threads_;
    result.compile_seconds = kernel_->compile_seconds();
  }

 private:
  void load() {
    const std::optional<Plan> own = native_plan(job_, plan_);
    const Plan& plan = own ? *own : plan_;
    const RunRequest& request = job_.request();
    NativeOptions options = native_options(job_, threads_);
    request.progress("compiling", 0, 0);
    if (request.tune_seconds > 0)
      options.choices =
          native::tune(plan, options, {request.tune_seconds, request.progress, request.cancelled});
    kernel_.emplace(plan, options);
  }

  RunJob& job_;
  const Plan& plan_;
  int threads_;
  std::optional<NativeKernel> kernel_;
};

class EvaluatorRunner : public Runner {
 public:
  EvaluatorRunner(RunJob& job, Evaluator::Shortcut shortcut, const Budget& budget)
      : job_(job), budget_(budget), evaluator_(job.store(), budget_) {
    evaluator_.run_partial_functions(std::move(shortcut));
  }

  // Each call on the way down holds a few lists, of half the length of its caller's.
  double bytes() const override {
    constexpr double kCopies = 6;
    double values = 0;
    const auto count = [&](Type element, std::size_t length) {
      values += static_cast<double>(length * (element.is_atom() ? 1 : 2 + element.leaves().size()));
    };
    for (std::size_t i = 0; i < job_.inputs().size(); ++i)
      count(job_.function().parameters[i].type().element(), job_.inputs()[i]->outline().length);
    for (const Type part : job_.result().leaves()) count(part.element(), length_of(part));
    return kCopies * values * sizeof(Value);
  }

  std::optional<double> run(std::span<const Column> inputs, std::vector<Column>& outputs) override {
    job_.request().progress("evaluating", 0, 0);
    Assignment arguments;
    for (const Term parameter : job_.function().parameters) {
      const Type element = parameter.type().element();
      std::vector<Value> items(inputs.front().size());
      for (std::size_t i = 0; i < items.size(); ++i) items[i] = element_at(element, inputs, i);
      arguments[parameter] = Value::of_items(std::move(items));
      inputs = inputs.subspan(element.leaves().size());
    }
    const Stopwatch stopwatch;
    const Value result = evaluator_.evaluate(job_.function().body, arguments);
    const double seconds = stopwatch.seconds();
    outputs.clear();
    add_columns(result, job_.result(), outputs);
    return seconds;
  }

  void report(RunResult& result) const override { result.engine = Engine::Evaluator; }

 private:
  static void add_columns(const Value& value, Type type, std::vector<Column>& columns) {
    if (type.is_tuple()) {
      for (std::size_t i = 0; i < type.parts().size(); ++i)
        add_columns(value.items()[i], type.parts()[i], columns);
      return;
    }
    Series series = Series::of_size(type.element(), length_of(type), 1);
    for (std::size_t i = 0; i < series.length; ++i) series.set(i, type.is_list() ? value.items()[i] : value);
    std::ranges::move(series.columns, std::back_inserter(columns));
  }

  RunJob& job_;
  Budget budget_;
  Evaluator evaluator_;
};

}  // namespace

bool may_be_native(const RunRequest& request) {
  return request.engine == Engine::Native || (request.engine == Engine::Auto && request.trace.empty());
}

void require_fitting_engine(const RunRequest& request) {
  if (request.tune_seconds > 0 && !may_be_native(request))
    throw Error("only the native engine has plans to tune", "leave out --tune, or --engine and --trace");
  if (!request.trace.empty() && request.engine != Engine::Auto && request.engine != Engine::Cube)
    throw Error("only the cube sends messages to trace", "leave out --engine or --trace");
}

std::unique_ptr<Runner> cube_runner(RunJob& job, const Plan& plan, int threads, OutputFile* trace) {
  return std::make_unique<CubeRunner>(job.request(), plan, threads, trace);
}

std::unique_ptr<Runner> native_runner(RunJob& job, const Plan& plan, int threads) {
  return std::make_unique<NativeRunner>(job, plan, threads);
}

std::unique_ptr<Runner> evaluator_runner(RunJob& job, Evaluator::Shortcut shortcut,
                                         std::optional<Budget> budget) {
  return std::make_unique<EvaluatorRunner>(job, std::move(shortcut), budget.value_or(job.budget()));
}

std::optional<Plan> native_plan(RunJob& job, const Plan& scheduled) {
  if (scheduled.guarantee && !forks_a_zip(scheduled)) return std::nullopt;
  return job.plan({.forks_only_ties = true});
}

Error int_overflow() {
  return Error("this engine cannot give the result: an int does not fit 64 bits",
               "leave out --engine for exact integers, or compute in i64 to wrap around");
}

Traffic scheduled_traffic(const Plan& plan) {
  const Cost cost = cost_of(plan);
  return traffic_of(plan, cost.rounds, cost.messages);
}

bool is_native_sooner(RunJob& job, const Plan& plan, int threads) {
  // Typical seconds. Beside these the native run itself takes next to none.
  constexpr double kCubeOperation = 1.2e-9;
  constexpr double kCubeMessage = 3e-9;
  constexpr double kCubeStep = 3e-6;
  constexpr double kExactPenalty = 3;
  constexpr double kLoading = 0.005;
  constexpr double kCompiling = 0.25;
  const Cost cost = cost_of(plan);
  const double operation = kCubeOperation * (has_fixed_sizes(plan) ? 1 : kExactPenalty);
  const double cube = ((cost.operations * operation + cost.messages * kCubeMessage) / threads +
                       (1 + cost.rounds) * kCubeStep) *
                      static_cast<double>(job.lists()) * job.request().repeat;
  return cube > kCompiling || (cube > kLoading && is_native_cached(native_plan(job, plan).value_or(plan),
                                                                   native_options(job, threads)));
}

}  // namespace tiezip
