#pragma once

#include <functional>

#include "rewriter/syntax/block_ast.hpp"

namespace tiezip {

class Task;

// Is told how a block is followed. This one only lets it go on, so that the first failure ends it.
class BlockListener {
 public:
  using Work = std::function<void()>;

  virtual ~BlockListener() = default;

  // `work` does one case, and may throw BlockFailure. The case of a `have` has no label.
  virtual void written(const Task& /*task*/, const ast::Block& /*block*/, const Work& work) { work(); }
  virtual void left_out(const Task& /*task*/, const ast::Move& /*move*/, const std::string& /*label*/,
                        const Work& work) {
    work();
  }

  // Each comes before the thing is done. `rest` is the goal that the moves of a block leave.
  virtual void move(const Task& /*task*/, const ast::Move& /*move*/) {}
  virtual void line(const ast::Line& /*line*/) {}
  virtual void rest(const Task& /*task*/, const ast::Block& /*block*/) {}
  // The term of the latest line, on that side of the goal.
  virtual void reached(Term /*term*/, bool /*is_left*/) {}

  // How many cases it has let pass without a proof.
  virtual std::size_t gaps() const { return 0; }
};

}  // namespace tiezip
