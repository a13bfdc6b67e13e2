#pragma once

#include <string>

#include "rewriter/base/error.hpp"

namespace tiezip {

// Counts one level of recursion while it lives, and throws Error instead of passing `limit`.
class Nesting {
 public:
  Nesting(int& depth, int limit, const char* what, const Span& span = {}) : depth_(depth) {
    if (depth >= limit) throw too_deep(limit, what, span);
    ++depth_;
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

  static Error too_deep(int limit, const std::string& what, const Span& span) {
    return {span, what + " nests deeper than the limit of " + std::to_string(limit),
            "split it into smaller definitions"};
  }

 private:
  int& depth_;
};

}  // namespace tiezip
