#pragma once

#include <atomic>
#include <memory>

#include "exec/data/column.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/abstraction.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// The native engine for a scalar function that calls partial ones. It runs the calls of one depth as vectors,
// or by plain recursion where those stay short.
class RecursionKernel {
 public:
  // Writes the code, for vectors of that size, or for this machine's. Throws Error if it cannot be run.
  RecursionKernel(TermStore& store, const Abstraction& function, int vector_bytes = 0);
  RecursionKernel(RecursionKernel&&) noexcept;
  RecursionKernel& operator=(RecursionKernel&&) noexcept;
  ~RecursionKernel();

  // Whether load() would need no compiler run.
  bool is_cached() const;
  // Compiles it, unless that has been done. Throws Error.
  void load();
  double compile_seconds() const;

  // Applies the function to each row. There is a column for each atom of the arguments, and of the result.
  // False if an int does not fit 64 bits. Throws Error past limits::kRecursionBytes, and Stopped when
  // cancelled.
  bool run(std::span<const Column> inputs, std::span<Column> outputs, int threads,
           const std::atomic<bool>* cancelled = nullptr);
  // How many calls the last run made breadth first.
  std::uint64_t wide_calls() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

Error recursion_refusal(const std::string& reason);

}  // namespace tiezip
