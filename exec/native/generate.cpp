#include "exec/native/generate.hpp"

#include "exec/native/park_lanes.hpp"
#include "exec/native/routine.hpp"
#include "exec/passes/defer_moves.hpp"
#include "exec/passes/laws/less_work.hpp"

namespace tiezip::native {
namespace {

// Kernels of this many lines in all take most of a second to compile.
constexpr long kMostLines = 3000;

}  // namespace

GeneratedCode generate(const Plan& given, const Target& target, Routes routes) {
  Plan plan = compute_uniform_once(defer_moves(given));
  LawFinder laws(plan);
  // A stage whose lanes are traded would lose its law.
  if (!separate_lawful_steps(plan, laws)) {
    if (std::optional<Plan> parked = with_parked_lanes(plan, target)) plan = std::move(*parked);
  }
  for (int unrolled_size = 128;; unrolled_size /= 4) {
    Program program(plan, target, routes);
    const Body main = Routines(program, plan, laws, unrolled_size).write_main();
    if (program.kernel_lines() > kMostLines && unrolled_size > 8 && !plan.routines.empty()) continue;
    program.call(main.bindings, main.nodes, 0);
    GeneratedCode code = program.finish(main.stack_bytes);
    if (routes == Routes::InText) code.shared_loops.check();
    return code;
  }
}

}  // namespace tiezip::native
