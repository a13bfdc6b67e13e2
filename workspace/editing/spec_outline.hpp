#pragma once

#include <span>

#include "workspace/verify.hpp"

namespace tiezip {

struct OutlineEntry {
  enum class Form { Definition, Theorem, Example };
  Form form = Form::Definition;
  std::string name;      // of an example, its line
  std::string title;     // the name, or what an example states
  std::string text;      // of a claim: as it is written, without its proof
  std::size_t line = 0;  // which its ClaimResults have too
  std::size_t last_line = 0;
  std::size_t offset = 0;
};

// The definitions and claims of the spec's own file, in the order of the text.
std::vector<OutlineEntry> outline_entries(const Spec& spec);

// The verdict that stands for several: the one furthest from proved. Nothing if there are none.
std::optional<Verdict> weakest_verdict(std::span<const ClaimResult> results);

struct LibraryExample {
  std::filesystem::path path;
  std::string summary;  // the first sentence of its opening comment
};

// The shipped specs; none if they are not installed.
std::vector<LibraryExample> library_examples();

}  // namespace tiezip
