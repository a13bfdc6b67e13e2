#pragma once

#include <functional>
#include <memory>

#include "exec/native/kernel_text.hpp"
#include "exec/native/loop.hpp"

namespace tiezip::native {

// A running total within a kernel's loop. Its variables are declared when it is made.
class RunningTotal {
 public:
  using Names = std::vector<Name>;  // one for each atom of the state

  RunningTotal(const RunningTotal&) = delete;
  RunningTotal& operator=(const RunningTotal&) = delete;
  virtual ~RunningTotal() = default;

  // The outputs of the step for each of the vectors of one turn.
  virtual std::vector<Names> advance(std::vector<Names> vectors) = 0;
  // The same where only the total is wanted.
  void skip(std::span<const Names> vectors) { advance({gathered(vectors)}); }
  // After the loop, an expression whose last lane is that atom of the last state.
  std::string total(std::size_t atom) const;

 protected:
  // The names of its variables start with `prefix`.
  RunningTotal(KernelText& text, const Formula& combine, std::string prefix);

  KernelText& text() const { return text_; }
  const std::vector<Type>& atoms() const { return atoms_; }
  Names zeros();
  Names widened(Names state);
  Names combined(const Names& a, const Names& b);
  // Lane i is lane source(i) of a and then b.
  Names picked(const Names& a, const Names& b, const std::function<int(int)>& source);
  // With `suffix` after each name.
  Names variables(std::string_view name, std::string_view suffix = "") const;
  Names declare(std::string_view name, const Names& values);
  void assign(const Names& variables, const Names& values);

  // The variables that hold the last state.
  static constexpr std::string_view kState = "state";

 private:
  Names gathered(std::span<const Names> vectors);

  KernelText& text_;
  const Formula& combine_;
  std::vector<Type> atoms_;
  std::string prefix_;
};

// For an associative operator. `carry` is the state before the run in each lane, or empty if there is none.
std::unique_ptr<RunningTotal> regrouped_total(KernelText& text, const Loop::Running& running,
                                              const std::string& prefix, const RunningTotal::Names& carry);

// For a scan that is a tree, on runs of 2^turn_bits turns. `totals` has the address of an atom for each
// block, if a run goes on from the blocks before it.
std::unique_ptr<RunningTotal> tree_total(KernelText& text, const Loop::Running& running,
                                         const std::string& prefix, int turn_bits,
                                         const std::vector<std::string>& totals);

}  // namespace tiezip::native
