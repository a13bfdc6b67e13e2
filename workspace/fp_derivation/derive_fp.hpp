#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "rewriter/base/budget.hpp"

namespace tiezip::fp {

enum class Standing { Derived, Open, Refuted };

struct Derived {
  Standing standing = Standing::Derived;
  std::string calculation;  // one justified step a line
  std::vector<std::string> remarks;
};

// Rewrites a function as far as it goes, or the left side of an equation `f = g` to the right. A name that
// the file does not define stands for any function. Throws Error, also past `most_steps`, and Stopped.
Derived derive(const std::filesystem::path& file, const std::string& subject, std::size_t most_steps,
               Budget& budget);

}  // namespace tiezip::fp
