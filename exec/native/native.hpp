#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "exec/data/column.hpp"
#include "exec/native/choices.hpp"
#include "exec/plan/plan.hpp"

namespace tiezip {

struct NativeOptions {
  int vector_bytes = 0;                    // 16, 32 or 64; 0 for the widest that this machine has
  int cache_bytes = 0;                     // the first-level cache to block for; 0 for this machine's
  std::size_t rows = 1;                    // lists that lie one after another in each column
  int threads = 1;                         // that it is tuned for; it runs on any number
  std::optional<native::Choices> choices;  // empty for those that tuning has remembered
};

// Why the native engine cannot run `plan`, as a clause such as "rat has no fixed size". Empty if it can.
std::optional<std::string> native_refusal(const Plan& plan);

// The inputs and then the outputs.
std::vector<Slot> given_columns(const Plan& plan);

// The code takes 2 to this power of the rows in one run.
int rows_at_once(const Plan& plan, const NativeOptions& options);

// Whether there is a C++ compiler: $CXX, or else c++, g++ or clang++ on PATH.
bool has_native_compiler();

// Whether a NativeKernel for `plan`, which is not refused, would load without compiling.
bool is_native_cached(const Plan& plan, const NativeOptions& options = {});

enum class NativeOutcome {
  Done,
  IntOverflow  // an `int`, given or computed, does not fit 64 bits. The outputs mean nothing
};

// A plan as loaded machine code, with its tables and its working memory.
class NativeKernel {
 public:
  // Compiles the plan or takes it from the cache. Throws Error if the plan is refused, if there is no
  // compiler or if it fails, and std::bad_alloc.
  explicit NativeKernel(const Plan& plan, const NativeOptions& options = {});
  NativeKernel(NativeKernel&&) noexcept;
  NativeKernel& operator=(NativeKernel&&) noexcept;
  ~NativeKernel();

  // 0 if it came from the cache.
  double compile_seconds() const;

  // The columns are the inputs and outputs of Plan::main, in order. With one row an output may be one of the
  // inputs, and no other input is changed. It may be called again, but not from two threads at once.
  [[nodiscard]] NativeOutcome run(std::span<const Column> inputs, std::span<Column> outputs, int threads);
  // The same on the arrays of the inputs and then the outputs, with 64-bit integers for int.
  [[nodiscard]] NativeOutcome run_on_words(std::span<void* const> columns, int threads);

 private:
  struct Loaded;
  std::unique_ptr<Loaded> loaded_;
};

}  // namespace tiezip
