#pragma once

#include <map>
#include <mutex>

#include "rewriter/fp/program.hpp"

namespace tiezip::fp {

// Says where an `in` may be bracketed in any way. Threads may share it.
class Associativity {
 public:
  Associativity(const Program& program, const Budget& budget) : program_(program), budget_(budget) {}

  // Whether the values have one shape, of numbers and truth values, and on all objects of that shape `f` is
  // defined, gives that shape again, and is shown by Z3 to be associative. Throws Stopped.
  bool holds(const Expr& f, std::span<const Object> values);

 private:
  const Program& program_;
  std::mutex mutex_;
  Budget budget_;
  std::map<std::pair<const Expr*, std::string>, bool> verdicts_;
};

}  // namespace tiezip::fp
