#include "exec/cube/hardware.hpp"

#include <algorithm>
#include <utility>

#include "rewriter/base/budget.hpp"

namespace tiezip::cube {
namespace {

// The groups of partners in one thread's job, and the jobs between two looks at cancellation.
constexpr std::size_t kJobGroups = 8 * kBlock;
constexpr std::size_t kWaveJobs = 128;
constexpr std::size_t kJobAtoms = std::size_t{1} << 16;
constexpr std::size_t kTracedAtOnce = 4096;

struct Share {
  const Chore* chore;
  std::size_t begin;
  std::size_t end;
};

struct Job {
  std::vector<Share> shares;
  std::size_t groups = 0;
};

}  // namespace

Site Site::inner(std::span<const Affine> windows) const {
  Site site{count * windows.size()};
  for (const Affine& window : windows) {
    for (const Affine& outer : nodes) site.nodes.push_back(outer.of(window));
  }
  return site;
}

Hardware::Hardware(const Plan& plan, const CubeOptions& options, bool has_data)
    : options_(options),
      has_data_(has_data),
      itineraries_(plan),
      block_(std::min(kBlock, std::size_t{1} << plan.level)),
      threads_(options.threads, ThreadPool::Stack::Usual) {
  for (int i = 0; i < options.threads; ++i) workers_.emplace_back(block_);
  if (is_observed()) snapshot_.nodes.resize(std::size_t{1} << plan.level);
}

const std::vector<Action>& Hardware::timetable_of(const Compute& stage, const std::vector<Type>& atoms) {
  const auto [entry, is_new] = timetables_.try_emplace(&stage);
  if (is_new)
    entry->second = timetable(itineraries_.scores(), stage.procedure, stage.placement.local_bits(), atoms);
  return entry->second;
}

const StepProgram& Hardware::program_of(const Action& action) {
  return programs_.try_emplace(action.step, action, block_, roots_).first->second;
}

void Hardware::post(const Message& message) {
  if (is_observed()) snapshot_.messages.push_back(message);
  if (!options_.trace) return;
  untraced_.push_back(message);
  if (untraced_.size() == kTracedAtOnce) flush();
}

void Hardware::flush() {
  look_up();
  if (!untraced_.empty()) options_.trace(rounds_, untraced_);
  untraced_.clear();
}

void Hardware::caption(const Affine& nodes, const Caption& caption) {
  if (!caption.function.empty()) nodes.for_each([&](Label node) { snapshot_.nodes[node].caption = caption; });
}

void Hardware::end_round() {
  flush();
  if (std::exchange(earlier_messages_, messages_) != messages_) ++rounds_;
}

void Hardware::observe(Activity& activity) {
  if (!is_observed()) return;
  activity.show(snapshot_.nodes);
  snapshot_.rounds = rounds_;
  options_.observer(std::exchange(snapshot_, {.nodes = std::vector<NodeState>(snapshot_.nodes.size())}));
}

void Hardware::look_up() {
  if (options_.cancelled && *options_.cancelled) throw Stopped(StopReason::Cancelled);
  options_.progress("running", rounds_, main().cost.rounds);
}

void Hardware::perform(std::span<const Chore> chores) {
  if (chores.size() == 1 && chores.front().groups() <= kJobGroups) {
    look_up();
    workers_.front().perform(chores.front(), 0, chores.front().groups());
    return;
  }
  std::vector<Job> jobs;
  const auto run_wave = [&] {
    look_up();
    threads_.run(jobs.size(), [&](const ThreadPool::Ticket& part) {
      for (const Share& share : jobs[part.index].shares)
        workers_[part.worker].perform(*share.chore, share.begin, share.end);
    });
    jobs.clear();
  };
  for (const Chore& chore : chores) {
    const std::size_t groups = chore.groups();
    for (std::size_t begin = 0; begin < groups; begin += kJobGroups) {
      if (jobs.empty() || jobs.back().groups >= kJobGroups) {
        if (jobs.size() == kWaveJobs) run_wave();
        jobs.emplace_back();
      }
      const std::size_t end = std::min(groups, begin + kJobGroups);
      jobs.back().shares.push_back({&chore, begin, end});
      jobs.back().groups += end - begin;
    }
  }
  run_wave();
}

void Hardware::copy(const Column& from, const Lane& source, Column& to, const Lane& target,
                    std::size_t lists) {
  const std::size_t atoms = lists * source.indices.size();
  if (atoms <= kJobAtoms) {
    copy_along(from, source, to, target, 0, atoms);
    return;
  }
  look_up();
  threads_.run((atoms + kJobAtoms - 1) / kJobAtoms, [&](const ThreadPool::Ticket& part) {
    copy_along(from, source, to, target, part.index * kJobAtoms,
               std::min(atoms, (part.index + 1) * kJobAtoms));
  });
}

}  // namespace tiezip::cube
