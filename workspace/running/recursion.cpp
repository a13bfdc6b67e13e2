#include "workspace/running/recursion.hpp"

#include <map>

#include "exec/data/memory.hpp"
#include "exec/recursion/recursion.hpp"
#include "rewriter/templates/local.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

// `auto` gives the evaluator about half of what compiling takes, unless the input is too long for that.
constexpr double kEvaluatorSeconds = 0.2;
constexpr double kEvaluatorBytes = 4 << 20;

bool is_free_of_lists(Term term) {
  std::vector<Term> roots{term};
  for (const Function* function : functions_run_by({&term, 1})) {
    for (const Clause& clause : function->equations()) roots.push_back(clause.body);
  }
  return std::ranges::all_of(subterms(roots), &Type::is_scalar, &Term::type);
}

// The scalar function that the job applies to each element, if that is all it does.
std::optional<Abstraction> element_function(RunJob& job) {
  const Abstraction& function = job.function();
  const auto has_level = [&](const auto& input) { return input->level() == job.result().level().offset; };
  if (!job.result().is_list() || !std::ranges::all_of(job.inputs(), has_level)) return std::nullopt;
  const auto is_elementwise = [](Term term) {
    return term.is(Kind::Variable) || term.is(Kind::Fill) || term.is_lifted() ||
           (term.type().is_scalar() && std::ranges::all_of(term.operands(), &Type::is_scalar, &Term::type));
  };
  if (!std::ranges::all_of(subterms(function.body), is_elementwise)) return std::nullopt;
  const auto element_of = [&](Term list) { return job.store().variable(list.name(), list.type().element()); };
  Abstraction element{.body = element_term(job.store(), function.body, element_of)};
  std::ranges::transform(function.parameters, std::back_inserter(element.parameters), element_of);
  return is_free_of_lists(element.body) ? std::optional(element) : std::nullopt;
}

class RecursionRunner : public Runner {
 public:
  RecursionRunner(RunJob& job, int threads)
      : job_(job), threads_(threads), is_auto_(job.request().engine == Engine::Auto) {
    if (const std::optional<Abstraction> element = element_function(job)) {
      or_evaluator([&] { whole_.emplace(job.store(), *element); });
    } else {
      const auto shortcut = [this](const Function& function, std::span<const Value> arguments) {
        return call(function, arguments);
      };
      evaluator_ = evaluator_runner(job, shortcut);
      if (!is_auto_)
        job.request().note("the evaluator runs the lists, and the native engine the long partial calls");
    }
    has_trial_ =
        is_auto_ && !has_failed_ && job.input_bytes() < kEvaluatorBytes && !(whole_ && whole_->is_cached());
  }

  // The engine's columns, and the results.
  double bytes() const override {
    if (evaluator_) return evaluator_->bytes();
    const auto results =
        static_cast<double>(length_of(job_.result()) * element_bytes(job_.result().element()));
    return job_.input_bytes() / static_cast<double>(job_.lists()) + 2 * results;
  }

  std::optional<double> run(std::span<const Column> inputs, std::vector<Column>& outputs) override {
    if (const std::optional<double> seconds = run_trial(inputs, outputs)) return seconds;
    std::optional<double> seconds;
    if (whole_ && !has_failed_) or_evaluator([&] { seconds = run_whole(inputs, outputs); });
    if (seconds) return seconds;
    if (!evaluator_) {
      evaluator_ = evaluator_runner(job_);
      require_memory(evaluator_->bytes(), "this run");
    }
    const double compiled_before = compile_seconds();
    return *evaluator_->run(inputs, outputs) - (compile_seconds() - compiled_before);
  }

  void report(RunResult& result) const override {
    const bool is_native = !is_auto_ || (!has_trial_ && !has_failed_ && (whole_ || !parts_.empty()));
    result.engine = is_native ? Engine::Native : Engine::Evaluator;
    result.evaluates_lists = is_native && !whole_;
    result.threads = is_native ? threads_ : 1;
    result.compile_seconds = compile_seconds();
  }

 private:
  // For `auto`, whatever stops the native engine leaves the work to the evaluator, which has no limit on
  // numbers and loops where compiled code may nest.
  void or_evaluator(const std::function<void()>& native_work) {
    try {
      native_work();
    } catch (const Error&) {
      if (!is_auto_) throw;
      has_failed_ = true;
    }
  }

  std::optional<double> run_trial(std::span<const Column> inputs, std::vector<Column>& outputs) {
    if (!has_trial_) return std::nullopt;
    if (!trial_)
      trial_ = evaluator_runner(
          job_, {}, Budget(std::chrono::duration<double>(kEvaluatorSeconds), job_.request().cancelled));
    try {
      return trial_->run(inputs, outputs);
    } catch (const Stopped& stopped) {
      if (stopped.reason() != StopReason::Time) throw;
    }
    trial_.reset();
    has_trial_ = false;
    return std::nullopt;
  }

  double run_kernel(RecursionKernel& kernel, std::span<const Column> inputs,
                    std::span<Column> outputs) const {
    kernel.load();
    const Stopwatch stopwatch;
    if (!kernel.run(inputs, outputs, threads_, job_.request().cancelled)) throw int_overflow();
    return stopwatch.seconds();
  }

  double run_whole(std::span<const Column> inputs, std::vector<Column>& outputs) {
    job_.request().progress("running", 0, 0);
    if (outputs.empty())
      outputs = Series::of_size(job_.result().element(), length_of(job_.result()), 1).columns;
    return run_kernel(*whole_, inputs, outputs);
  }

  RecursionKernel& kernel_of(const Function& function) {
    if (const auto known = parts_.find(&function); known != parts_.end()) return known->second;
    const std::vector<Term>& parameters = function.equation.patterns;
    const Abstraction call{parameters, job_.store().call(function, parameters)};
    return parts_.try_emplace(&function, job_.store(), call).first->second;
  }

  std::optional<Value> call(const Function& function, std::span<const Value> arguments) {
    if (has_failed_) return std::nullopt;
    std::vector<Column> inputs;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      Series argument = Series::of_size(function.parameters[i], 1, 1);
      argument.set(0, arguments[i]);
      std::ranges::move(argument.columns, std::back_inserter(inputs));
    }
    Series result = Series::of_size(function.result, 1, 1);
    or_evaluator([&] { run_kernel(kernel_of(function), inputs, result.columns); });
    return has_failed_ ? std::nullopt : std::optional(result.get(0));
  }

  double compile_seconds() const {
    double seconds = whole_ ? whole_->compile_seconds() : 0;
    for (const auto& [function, kernel] : parts_) seconds += kernel.compile_seconds();
    return seconds;
  }

  RunJob& job_;
  int threads_;
  bool is_auto_;
  bool has_trial_ = false;
  bool has_failed_ = false;
  std::optional<RecursionKernel> whole_;
  std::map<const Function*, RecursionKernel> parts_;  // for the partial calls of a list function
  std::unique_ptr<Runner> trial_;
  std::unique_ptr<Runner> evaluator_;
};

}  // namespace

std::unique_ptr<Runner> recursion_runner(RunJob& job, int threads) {
  if (!may_be_native(job.request()) || !first_partial_in({&job.function().body, 1})) return nullptr;
  return std::make_unique<RecursionRunner>(job, threads);
}

}  // namespace tiezip
