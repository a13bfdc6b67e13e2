#pragma once

#include <set>

#include "rewriter/modules/spec.hpp"

namespace tiezip::repl {

// The ways to go on from the end of a text.
struct Completions {
  std::string stem;  // the end of the text, with which each word starts
  std::set<std::string> words;

  void offer(std::string_view word) {
    if (word.starts_with(stem)) words.emplace(word);
  }
  // What all of them add to the stem.
  std::string addition() const;
};

// Definitions, theorems, built-in names and keywords.
Completions complete_name(const Spec& spec, std::string_view text);
// The last part of a path; a folder ends in a slash. For a spec, only specs, and the shipped ones too.
Completions complete_path(std::string_view path, bool is_spec);

}  // namespace tiezip::repl
