#include "exec/cube/cube.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include <fmt/core.h>

#include "exec/cube/crew.hpp"
#include "exec/cube/worker.hpp"
#include "exec/data/table.hpp"
#include "exec/plan/formula.hpp"
#include "rewriter/base/budget.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

// The groups of partners in one thread's job, and the jobs between two looks at the trace and at
// cancellation.
constexpr std::size_t kJobGroups = 8 * kBlock;
constexpr std::size_t kWaveJobs = 128;

struct Share {
  const CubeTask* task;
  std::size_t begin;
  std::size_t end;
};

struct Job {
  std::vector<Share> shares;
  std::size_t groups = 0;
  Post post;
};

std::vector<Type> types_of(const Plan& plan, std::span<const std::size_t> columns) {
  std::vector<Type> types;
  for (const std::size_t column : columns) types.push_back(plan.main.columns[column].atom);
  return types;
}

class Cube {
 public:
  Cube(const Plan& plan, const CubeOptions& options)
      : plan_(plan),
        options_(options),
        nodes_(std::size_t{1} << plan.level),
        block_(std::min(kBlock, nodes_)),
        elements_(nodes_),
        relayed_(nodes_),
        crew_(options.threads) {
    for (int i = 0; i < options.threads; ++i) workers_.emplace_back(block_);
  }

  CubeRun run(std::span<const Column> inputs) {
    std::vector<const Column*> columns(plan_.main.columns.size());
    std::map<std::size_t, Column> written;
    for (std::size_t i = 0; i < inputs.size(); ++i) columns[plan_.main.inputs[i]] = &inputs[i];
    for (const Operation& operation : plan_.main.operations) {
      const Stage& stage = std::get<Stage>(operation);
      const std::vector<Column*> before = elements_.columns(types_of(plan_, stage.reads));
      for (std::size_t i = 0; i < before.size(); ++i)
        copy_atoms(*columns[stage.reads[i]], 0, *before[i], 0, nodes_);
      run_stage(stage);
      const std::vector<Column*> after = elements_.columns(types_of(plan_, stage.writes));
      for (std::size_t i = 0; i < after.size(); ++i)
        columns[stage.writes[i]] = &written.emplace(stage.writes[i], std::move(*after[i])).first->second;
      elements_.clear();
    }
    for (const std::size_t column : plan_.main.outputs)
      result_.outputs.push_back(std::move(written.at(column)));
    return std::move(result_);
  }

 private:
  void run_stage(const Stage& stage) {
    const std::vector<Action> actions = timetable(plan_, stage);
    for (auto first = actions.begin(); first != actions.end();) {
      const auto last = std::ranges::upper_bound(first, actions.end(), first->moment, {}, &Action::moment);
      run_moment({first, last});
      first = last;
    }
    relayed_.clear();
  }

  void run_moment(std::span<const Action> actions) {
    const auto is_swap = [](const Action& action) { return action.second != 0; };
    const std::uint64_t messages_before = result_.messages;
    const bool is_relaying = is_relaying_ || std::ranges::any_of(actions, is_swap);
    if (!is_relaying) relayed_.clear();
    std::deque<CubeTask> tasks;
    for (const Action& action : actions) share_out(tasks.emplace_back(task_for(action)));
    run_wave();
    if (result_.messages == messages_before) return;
    is_relaying_ = std::ranges::find(actions, Action::Form::Relay, &Action::form) != actions.end();
    if (++result_.rounds > std::min(plan_.guarantee->rounds, plan_.guarantee->bound)) {
      throw ClaimFailed(
          fmt::format("the run takes more rounds than it may: its factors need {} and the bound is {}",
                      plan_.guarantee->rounds, plan_.guarantee->bound));
    }
  }

  CubeTask task_for(const Action& action) {
    std::vector<Column*> own = elements_.columns(action.atoms);
    if (action.form == Action::Form::Relay) return {&action, nullptr, own, relayed_.columns(action.atoms)};
    if (action.form == Action::Form::Forward) return {&action, nullptr, relayed_.columns(action.atoms), own};
    const StepProgram& program = programs_.try_emplace(action.step, action, block_, roots_).first->second;
    return {&action, &program, own, elements_.columns(program.results)};
  }

  void share_out(const CubeTask& task) {
    const std::size_t groups = task.action->groups();
    for (std::size_t begin = 0; begin < groups; begin += kJobGroups) {
      if (jobs_.empty() || jobs_.back().groups >= kJobGroups) {
        if (jobs_.size() == kWaveJobs) run_wave();
        jobs_.emplace_back().post.is_traced = static_cast<bool>(options_.trace);
      }
      const std::size_t end = std::min(groups, begin + kJobGroups);
      jobs_.back().shares.push_back({&task, begin, end});
      jobs_.back().groups += end - begin;
    }
  }

  void run_wave() {
    if (options_.cancelled && *options_.cancelled) throw Stopped(StopReason::Cancelled);
    crew_.run(jobs_.size(), [&](std::size_t index, std::size_t worker) {
      Job& job = jobs_[index];
      for (const Share& share : job.shares)
        workers_[worker].perform(*share.task, share.begin, share.end, job.post);
    });
    for (const Job& job : jobs_) {
      result_.messages += job.post.count;
      if (!job.post.messages.empty()) options_.trace(result_.rounds, job.post.messages);
    }
    jobs_.clear();
    options_.progress("running", result_.rounds, plan_.guarantee->rounds);
  }

  const Plan& plan_;
  const CubeOptions& options_;
  std::size_t nodes_;
  std::size_t block_;
  Shelf elements_;
  Shelf relayed_;  // the second element that a node holds between the two rounds of a swap
  bool is_relaying_ = false;
  RootTables roots_;
  std::map<const PlanStep*, StepProgram> programs_;
  std::deque<Worker> workers_;
  std::vector<Job> jobs_;
  CubeRun result_;
  Crew crew_;
};

// What the steps of a plan need beside its columns.
struct Footprint {
  std::map<Type, std::size_t> shelf;  // the most atoms of each type in an element
  std::map<std::tuple<Type, std::size_t, int>, double> root_tables;
  bool permutes = false;

  void hold(std::span<const Type> atoms) {
    for (const Type atom : atoms)
      shelf[atom] = std::max<std::size_t>(shelf[atom], std::ranges::count(atoms, atom));
  }

  void add(const Formula& formula, std::size_t sides, int position_level) {
    hold(std::span<const Type>(output_types(formula)).first(formula.outputs.size() / sides));
    for (const Instruction& instruction : formula.code) {
      if (instruction.form != Instruction::Form::Root) continue;
      root_tables[{instruction.type, instruction.index, position_level}] =
          std::ldexp(storage_bytes(instruction.type), position_level);
    }
  }
};

}  // namespace

CubeRun run_on_cube(const Plan& plan, std::span<const Column> inputs, const CubeOptions& options) {
  return Cube(plan, options).run(inputs);
}

double cube_bytes(const Plan& plan) {
  Footprint footprint;
  for (const Procedure& procedure : plan.procedures) {
    for (const PlanStep& step : procedure.steps) {
      if (const auto* map = std::get_if<MapStep>(&step)) footprint.add(map->formula, 1, procedure.level);
      if (const auto* exchange = std::get_if<ExchangeStep>(&step))
        footprint.add(exchange->formula, 2, procedure.level - 1);
      if (std::holds_alternative<PermuteStep>(step)) footprint.permutes = true;
    }
  }
  std::size_t per_node = 0;
  double corners = 0;
  for (const Operation& operation : plan.main.operations) {
    const Stage& stage = std::get<Stage>(operation);
    footprint.hold(types_of(plan, stage.reads));
    corners = std::max(corners, timetable_corners(plan, stage));
    // The last stage's results are its shelf.
    if (&operation == &plan.main.operations.back()) continue;
    for (const Type atom : types_of(plan, stage.writes)) per_node += storage_bytes(atom);
  }
  for (const auto& [atom, count] : footprint.shelf)
    per_node += (footprint.permutes ? 2 : 1) * count * storage_bytes(atom);
  double bytes = std::ldexp(per_node, plan.level) + 2 * corners * sizeof(Label);
  for (const auto& [key, table] : footprint.root_tables) bytes += table;
  return bytes;
}

}  // namespace tiezip
