#pragma once

#include "rewriter/terms/print.hpp"

namespace tiezip {

// A term in source syntax, with names for some of its parts.
struct TextWithWheres {
  std::string text;
  std::vector<std::pair<std::string, std::string>> wheres;  // each name and its text, before its first use
};

// The parts in `named` keep their names. Any other part that is long and occurs twice is named #1, #2 and so
// on. Throws Error if the text is too long even so.
TextWithWheres shared_text(Term term, std::span<const Binding> named, const PrintOptions& options = {});

// The whole text. Throws Error if it is too long.
std::string full_text(Term term, PrintOptions options = {});

// Whether an equation with this right side says that its left side holds.
bool is_truth(Term right);

}  // namespace tiezip
