#pragma once

#include "rewriter/terms/function.hpp"

namespace tiezip {

struct PrintOptions {
  // Past this many characters the text ends in an ellipsis. Sharing can make a small term's text huge.
  std::size_t limit = 1 << 20;
  // Gives the text that stands for a subterm, which must be an atom of the syntax, or nothing to print it in
  // full.
  std::function<std::string(Term)> abbreviate;
  // Gives the name to print for one that is defined at `origin`, or is built in.
  std::function<std::string(const std::string& name, const Span& origin)> rename;
};

// A term in source syntax, with no more parentheses than it needs.
std::string to_source(Term term, const PrintOptions& options = {});

// `function` applied to some of its first operands, such as `scan (+)`.
std::string to_source(const Function& function, std::span<const Term> operands,
                      const PrintOptions& options = {});

// Such as `[a]^n -> [a]^n -> [a]^(n+1)`.
std::string signature_of(const Function& function);

}  // namespace tiezip
