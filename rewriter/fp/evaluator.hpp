#pragma once

#include "rewriter/base/error.hpp"
#include "rewriter/fp/program.hpp"

namespace tiezip::fp {

// ⊥, on its way out of an evaluation, with the place where it arose.
class Undefined : public Error {
 public:
  using Error::Error;
};

// What FP means, on one processor: items and parts from the left, `in` from the right, up to the first ⊥.
// It needs a deep stack. Throws Undefined, Error past a limit, and Stopped.
class Evaluator {
 public:
  Evaluator(const Program& program, const Budget& budget) : program_(program), budget_(budget) {}
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  virtual ~Evaluator() = default;

  // `x` is not ⊥.
  Object apply(const Expr& f, const Object& x);
  Object apply(const Expr& f, const Object& first, const Object& second);
  Object insert(const Expr& f, std::span<const Object> items);

  // Applications of primitives, selectors and constants.
  std::uint64_t steps() const { return steps_; }

 protected:
  // While is_sharing_ is set, this is offered each composition that remains to be applied to `x`. It may
  // apply some of its last functions elsewhere, and gives their number.
  virtual std::size_t share(std::span<const Expr> /*chain*/, Object& /*x*/) { return 0; }
  // Called now and then in recursions and loops.
  virtual void check_in() {}
  // The value of the test of a condition or loop, as a bool.
  static bool truth_of(const Expr& test, const Object& value);

  const Program& program_;
  Budget budget_;
  std::uint64_t steps_ = 0;
  std::size_t most_items_ = 0;  // of an `aa` that is within no other
  std::size_t depth_ = 0;
  bool is_within_all_ = false;
  bool is_sharing_ = false;

 private:
  Object apply_form(const Expr& f, const Object& x);
  Object descend(const Expr& f, const Object& x);
  Object apply_chain(std::span<const Expr> chain, const Object& x);
  Object apply_two(const Expr& outer, const Expr& inner, const Object& x);
  Object repeat(const Expr& loop, Object x);
  template <class Item>
  Object apply_to_all(std::size_t size, Item item);
  void count_turn();

  std::uint64_t turns_ = 0;
  std::uint64_t words_ = 0;  // of the long numbers that arithmetic has read
};

// The value of `f` on any object. ⊥ is a value here, and its place is lost.
Object evaluate(const Program& program, const Expr& f, const Object& x, const Budget& budget = {});

}  // namespace tiezip::fp
