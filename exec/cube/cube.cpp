#include "exec/cube/cube.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "exec/cube/routine_run.hpp"
#include "rewriter/base/error.hpp"

namespace tiezip {
namespace {

void hold_to(const Guarantee& guarantee, std::uint64_t rounds) {
  if (rounds <= static_cast<std::uint64_t>(std::min(guarantee.rounds, guarantee.bound))) return;
  throw ClaimFailed(
      fmt::format("the run takes more rounds than it may: its factors need {} and the bound is {}",
                  guarantee.rounds, guarantee.bound));
}

CubeRun run(const Plan& plan, std::span<const Column> inputs, const CubeOptions& options, bool has_data) {
  cube::Hardware hardware(plan, options, has_data);
  cube::Site whole;
  if (hardware.is_watched()) whole.nodes = {cube::natural(plan.level)};
  cube::RoutineRun main(hardware, hardware.main(), std::move(whole), inputs);
  hardware.observe(main);
  for (bool has_ended = main.settle(); !has_ended; hardware.observe(main)) {
    main.run_round();
    hardware.end_round();
    if (plan.guarantee) hold_to(*plan.guarantee, hardware.rounds());
    has_ended = main.settle();
  }
  return {has_data ? main.take_results() : std::vector<Column>(), hardware.rounds(), hardware.messages()};
}

}  // namespace

CubeRun run_on_cube(const Plan& plan, std::span<const Column> inputs, const CubeOptions& options) {
  if (options.observer && plan.level > kMaxObservedLevel)
    throw Error(fmt::format("a run can be watched on at most {} nodes", 1 << kMaxObservedLevel));
  return run(plan, inputs, options, true);
}

void list_messages(const Plan& plan, const MessageSink& sink) { run(plan, {}, {.trace = sink}, false); }

}  // namespace tiezip
