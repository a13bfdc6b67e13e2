#pragma once

#include "rewriter/base/files.hpp"
#include "rewriter/base/stopwatch.hpp"
#include "rewriter/evaluate/evaluator.hpp"
#include "workspace/running/job.hpp"

namespace tiezip {

bool may_be_native(const RunRequest& request);

// Throws Error if the request asks for tuning or a trace, and rules out the engine that gives it.
void require_fitting_engine(const RunRequest& request);

// One engine, at work on one job.
class Runner {
 public:
  virtual ~Runner() = default;

  // The memory that one run takes beside its inputs, as far as it can be told beforehand.
  virtual double bytes() const = 0;
  // Runs on one list for each parameter, and gives the seconds that took, or nothing if an int overflowed.
  // `outputs` is empty or as the last run left it.
  virtual std::optional<double> run(std::span<const Column> inputs, std::vector<Column>& outputs) = 0;
  // Whether run() takes all the lists of a matrix instead, one after another in each column.
  virtual bool takes_all_lists() const { return false; }
  // Fills in the engine, the traffic and what else it knows.
  virtual void report(RunResult& result) const = 0;
};

// The first run's messages go to `trace`, unless it is null.
std::unique_ptr<Runner> cube_runner(RunJob& job, const Plan& plan, int threads, OutputFile* trace);
std::unique_ptr<Runner> native_runner(RunJob& job, const Plan& plan, int threads);
// Its budget is the job's, unless one is given.
std::unique_ptr<Runner> evaluator_runner(RunJob& job, Evaluator::Shortcut shortcut = {},
                                         std::optional<Budget> budget = {});

// A general function is lowered again for the native engine, with the same inputs and outputs.
std::optional<Plan> native_plan(RunJob& job, const Plan& scheduled);

// For a run that was asked of generated code.
Error int_overflow();

// What the cube would count.
Traffic scheduled_traffic(const Plan& plan);

// Whether the native engine would finish before the cube, compilation included.
bool is_native_sooner(RunJob& job, const Plan& plan, int threads);

}  // namespace tiezip
