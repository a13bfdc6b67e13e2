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

CubeRun run_rounds(const Plan& plan, cube::Hardware& hardware, std::span<const Column> inputs) {
  hardware.reset_counts();
  cube::Site whole;
  if (hardware.is_watched()) whole.nodes = {cube::natural(plan.level)};
  cube::RoutineRun main(hardware, hardware.main(), std::move(whole), inputs);
  // With no round to follow, this is the only look at the result.
  if (hardware.main().cost.rounds == 0) main.settle();
  hardware.observe(main);
  for (bool has_ended = main.settle(); !has_ended; hardware.observe(main)) {
    main.run_round();
    hardware.end_round();
    if (plan.guarantee) hold_to(*plan.guarantee, hardware.rounds());
    has_ended = main.settle();
  }
  return {hardware.has_data() ? main.take_results() : std::vector<Column>(), hardware.rounds(),
          hardware.messages()};
}

}  // namespace

Cube::Cube(const Plan& plan, CubeOptions options) : plan_(plan), options_(std::move(options)) {
  if (options_.observer && plan.level > kMaxObservedLevel)
    throw Error(fmt::format("a run can be watched on at most {} nodes", 1 << kMaxObservedLevel));
  hardware_ = std::make_unique<cube::Hardware>(plan, options_, true);
}

Cube::~Cube() = default;

CubeRun Cube::run(std::span<const Column> inputs) {
  CubeRun done = run_rounds(plan_, *hardware_, inputs);
  options_.trace = nullptr;
  options_.observer = nullptr;
  return done;
}

void list_messages(const Plan& plan, const MessageSink& sink) {
  const CubeOptions options{.trace = sink};
  cube::Hardware hardware(plan, options, false);
  run_rounds(plan, hardware, {});
}

}  // namespace tiezip
