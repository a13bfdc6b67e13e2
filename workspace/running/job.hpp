#pragma once

#include "exec/data/input.hpp"
#include "exec/export/schedule.hpp"
#include "exec/passes/pipeline.hpp"
#include "rewriter/base/budget.hpp"
#include "rewriter/base/error.hpp"
#include "workspace/run.hpp"

namespace tiezip {

// A request's function at the types and levels of its data, which has been looked at but not yet read.
class RunJob {
 public:
  // An entry of `opened` that is not null stands in for that input of the request.
  RunJob(const Spec& spec, const RunRequest& request, std::vector<std::unique_ptr<Input>> opened = {});
  // The schedule must outlive it. Its function() has a variable for a body.
  RunJob(const Schedule& schedule, const RunRequest& request,
         std::vector<std::unique_ptr<Input>> opened = {});

  const RunRequest& request() const { return request_; }
  TermStore& store() { return store_; }
  const Abstraction& function() const { return function_; }
  const std::vector<std::unique_ptr<Input>>& inputs() const { return inputs_; }
  Type element_of(std::size_t input) const { return function_.parameters[input].type().element(); }
  int level() const { return inputs_.front()->level(); }
  std::size_t lists() const { return inputs_.front()->outline().lists; }
  // With constant levels.
  Type result() const { return result_; }

  // Throws Error for a function that calls a partial one.
  Plan plan(const PipelineOptions& options = {});

  // The atoms of each parameter in turn.
  std::vector<Column> read_columns();
  double input_bytes() const;

  // One with no limit but cancellation.
  Budget budget() const;

 private:
  Abstraction specialise(std::span<const InputHint> hints);
  void open_inputs(std::span<const std::size_t> widths, std::vector<std::unique_ptr<Input>> opened);
  std::vector<InputHint> survey_inputs() const;
  void match_levels();

  const RunRequest& request_;
  TermStore store_;
  std::string name_;  // of the function
  std::optional<Specialiser> specialiser_;
  const Schedule* schedule_ = nullptr;  // in place of that
  std::vector<std::unique_ptr<Input>> inputs_;
  Abstraction function_;
  Type result_;
};

// Throws Error unless it is valid.
Schedule open_schedule(const ScheduleFile& file);

// Of a list with a constant level; 1 for a scalar.
inline std::size_t length_of(Type type) { return type.is_list() ? std::size_t{1} << type.level().offset : 1; }

}  // namespace tiezip
