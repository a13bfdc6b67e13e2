#include <nlohmann/json.hpp>

#include "exec/cube/cube.hpp"
#include "exec/data/input.hpp"
#include "exec/export/schedule_json.hpp"
#include "exec/plan/cost.hpp"
#include "rewriter/base/digest.hpp"
#include "tests/fuzz/harness.hpp"
#include "tests/fuzz/json_mutation.hpp"
#include "tests/support/plans.hpp"

namespace tiezip::fuzz {
namespace {

// Exact numbers may rightly grow for a long time.
bool is_quick(const Plan& plan) {
  const auto is_small = [](const Slot& slot) { return slot.level <= 6 && slot.atom.is_in(kFixedSize); };
  return plan.level <= 6 && cost_of(plan).operations < 1e5 &&
         std::ranges::all_of(plan.main.columns, is_small);
}

void compare_with_meaning(const Plan& plan) {
  std::vector<Column> inputs;
  for (const std::size_t column : plan.main.inputs) {
    const Slot& slot = plan.main.columns[column];
    inputs.push_back(std::move(random_input(slot.level, 0, column)->read(slot.atom, no_progress).columns[0]));
  }
  const CubeRun run = run_on_cube(plan, inputs);
  expect(test::are_same(run.outputs, test::interpret(plan, inputs)), "the cube gives what the plan means");
  expect(run.rounds <= cost_of(plan).rounds, "a run takes no more rounds than its cost");
}

void seal(nlohmann::json& schedule) {
  schedule.erase("checksum");
  const std::string checksum = digest(schedule.dump());
  schedule["checksum"] = checksum;
}

}  // namespace

// A schedule, through validation and a run on the cube.
void take(const std::string& bytes) {
  const Schedule schedule = schedule_from_json(bytes);
  if (is_quick(schedule.plan)) compare_with_meaning(schedule.plan);
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
  return mutate_json({data, room}, size, seed, seal);
}

}  // namespace tiezip::fuzz
