#pragma once

#include "exec/tree/machine.hpp"
#include "exec/tree/sweep.hpp"
#include "prover/guarantees/fp_associativity.hpp"
#include "rewriter/base/thread_pool.hpp"
#include "rewriter/fp/evaluator.hpp"

namespace tiezip::tree {

// What all strands of a run share.
struct Context {
  Context(const fp::Program& program, const Options& options, const Budget& budget)
      : program(program),
        options(options),
        budget(budget),
        flow(program),
        associativity(program, budget),
        threads(options.threads, ThreadPool::Stack::Deep) {}

  const fp::Program& program;
  const Options& options;
  const Budget& budget;
  const fp::Flow flow;
  fp::Associativity associativity;
  ThreadPool threads;
};

// Work that one processor does in order. It gives parts of parallel forms to other strands, as its policy
// says. A range of a sweep's items comes back folded by the sweep's `in`, or as ⊥ where that is not allowed.
class Strand : public fp::Evaluator {
 public:
  // Of the root's strand, also after it has thrown: fills in all the run's counts.
  virtual void close(Run& run) = 0;
  // Whether anything was done out of the evaluator's order.
  bool has_shared() const { return has_shared_; }

 protected:
  explicit Strand(Context& context) : Evaluator(context.program, context.budget), context_(context) {}
  // Makes this a part of `whole`.
  void join(const Strand& whole);

  // Nothing if it is not worth spreading.
  virtual std::optional<fp::Object> spread(Sweep& sweep) = 0;
  // The value of a condition whose branches run beside its test. Nothing if they should not.
  virtual std::optional<fp::Object> race(const fp::Expr& condition, const fp::Object& x) = 0;

  // Readies a sweep for its parts. False for a lone `in` that must keep its order.
  bool begin(Sweep& sweep);
  fp::Object work_on(Sweep& sweep, std::size_t begin, std::size_t end);
  fp::Object combine(const Sweep& sweep, std::span<const fp::Object> values);
  bool is_outermost(const Sweep& sweep) const { return !is_within_all_ && !sweep.maps.empty(); }
  // Runs job(i) for each parts[i]. `weight` is a guess at their steps.
  ThreadPool::Outcome fork(std::span<Strand* const> parts, double weight,
                           const std::function<void(std::size_t)>& job);
  // The steps that a branch takes, on one processor, until it ends or is cancelled after `steps`.
  std::uint64_t run_in_vain(const fp::Expr& branch, const fp::Object& x, std::uint64_t steps) const;

  Context& context_;

 private:
  std::size_t share(std::span<const fp::Expr> chain, fp::Object& x) final;
  void check_in() final;

  ThreadPool::Ticket ticket_;
  bool has_shared_ = false;
};

// The root's strand under the paper's policies, and under `auto`.
std::unique_ptr<Strand> halving_root(Context& context);
std::unique_ptr<Strand> balancing_root(Context& context);

}  // namespace tiezip::tree
