#include "exec/tree/machine.hpp"

#include <bit>

#include <fmt/core.h>

#include "exec/tree/strand.hpp"
#include "rewriter/fp/limits.hpp"
#include "rewriter/fp_algebra/fuse.hpp"

namespace tiezip::tree {
namespace {

struct Attempt {
  Run run;
  std::exception_ptr limit;  // the Error, if one was passed
  bool has_shared = false;
};

Attempt attempt(const fp::Program& program, const fp::Object& x, const Options& options,
                const Budget& budget) {
  Context context(program, options, budget);
  const bool balances = options.policy == Policy::Auto && options.processors > 1;
  const std::unique_ptr<Strand> root = balances ? balancing_root(context) : halving_root(context);
  Attempt result;
  try {
    if (x.is_bottom()) throw fp::Undefined("the object is ⊥, or holds it");
    result.run.value = root->apply(program.main, x);
  } catch (const fp::Undefined& bottom) {
    result.run.bottom = bottom;
  } catch (const Error&) {
    result.limit = std::current_exception();
  }
  result.run.loads.resize(options.processors);
  root->close(result.run);
  result.has_shared = root->has_shared();
  return result;
}

}  // namespace

Run run(const fp::Program& program, const fp::Object& x, const Options& options, const Budget& budget) {
  if (options.processors == 0 || options.processors > limits::kTreeProcessors ||
      !std::has_single_bit(options.processors + 1)) {
    throw Error(
        fmt::format("there is no tree of {} processors", options.processors),
        fmt::format("a tree has 2^k - 1 of them: 1, 3, 7, 15, ... up to {}", limits::kTreeProcessors));
  }
  Attempt result = options.policy == Policy::Auto ? attempt(fp::fused(program, budget), x, options, budget)
                                                  : attempt(program, x, options, budget);
  if (result.run.value.is_bottom() && result.has_shared) {
    // Of several failures, another order may meet another first. That of one processor is the one to report.
    Attempt plain = attempt(program, x, {.processors = 1, .most_events = options.most_events}, budget);
    if (result.limit || !plain.run.bottom)
      result = std::move(plain);
    else
      result.run.bottom = plain.run.bottom;
    result.run.loads.resize(options.processors);
  }
  if (result.limit) std::rethrow_exception(result.limit);
  return std::move(result.run);
}

}  // namespace tiezip::tree
