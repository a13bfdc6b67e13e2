#pragma once

#include <unordered_map>

#include "rewriter/flow/analysis.hpp"
#include "rewriter/fp/program.hpp"

namespace tiezip::fp {

// The flow graphs of a program, with their analysis: one for each definition, in order, and one for each
// form. A loop is a graph that calls itself. The program must stay where it is.
class Flow {
 public:
  // What a function may do, itself or in what it calls.
  struct Traits {
    double grain = 1;
    bool visits_items = false;  // by `aa` or `in`
    bool may_repeat = false;    // by recursion or `while`
  };

  explicit Flow(const Program& program);

  const flow::Program& graphs() const { return graphs_; }
  // Of a function within the program.
  Traits traits_of(const Expr& function) const;

 private:
  void build(std::size_t number, const Expr& function);
  std::size_t add_use(std::size_t number, const Expr& function, std::size_t argument);
  std::size_t add(std::size_t number, flow::Node node);

  flow::Program graphs_;
  std::vector<Traits> traits_;
  std::unordered_map<const Expr*, std::size_t> numbers_;
};

}  // namespace tiezip::fp
