#include <fstream>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

// What each source of the product includes, by their paths in the checkout.
const std::map<std::string, Names>& includes() {
  static const auto all = [] {
    std::map<std::string, Names> found;
    for (const std::string layer : {"rewriter", "prover", "exec", "workspace", "cli", "gui"}) {
      for (const fs::path& file : fs::recursive_directory_iterator(source_path(layer))) {
        if (file.extension() != ".cpp" && file.extension() != ".hpp") continue;
        Names& names = found[(layer / file.lexically_relative(source_path(layer))).string()];
        std::ifstream text(file);
        constexpr std::size_t kStart = std::string_view("#include <").size();
        for (std::string line; std::getline(text, line);) {
          if (line.starts_with("#include "))
            names.insert(line.substr(kStart, line.find_first_of("\">", kStart) - kStart));
        }
      }
    }
    return found;
  }();
  return all;
}

void add_reached(const std::string& file, Names& reached) {
  if (!includes().contains(file)) return;
  for (const std::string& name : includes().at(file)) {
    if (reached.insert(name).second) add_reached(name, reached);
  }
}

bool starts_with_any(const std::string& name, const Names& starts) {
  return std::ranges::any_of(starts, [&](const std::string& start) { return name.starts_with(start); });
}

// Some files reach such a header, directly or not, and each of them is one of `users`.
void check_users(const Names& headers, const Names& users) {
  Names found;
  for (const auto& [file, direct] : includes()) {
    Names reached;
    add_reached(file, reached);
    if (std::ranges::any_of(reached, [&](const std::string& name) { return starts_with_any(name, headers); }))
      found.insert(file);
  }
  INFO(*headers.begin());
  CHECK(!found.empty());
  std::erase_if(found, [&](const std::string& file) { return starts_with_any(file, users); });
  CAPTURE(found);
  CHECK(found.empty());
}

}  // namespace

TEST_CASE("each layer includes only from those to its left", "[layers]") {
  check_users({"cli/"}, {"cli/"});
  check_users({"gui/"}, {"gui/"});
  check_users({"workspace/"}, {"workspace/", "cli/", "gui/"});
  check_users({"exec/"}, {"exec/", "workspace/", "cli/", "gui/"});
  check_users({"prover/"}, {"prover/", "exec/", "workspace/", "cli/", "gui/"});
}

TEST_CASE("Z3, Qt, MPI and CLI11 are each used in one place", "[layers]") {
  check_users({"z3"}, {"prover/smt/"});
  check_users({"Q"}, {"gui/"});
  check_users({"mpi.h"}, {"exec/mpi/module/", "exec/mpi/runtime/"});
  check_users({"CLI/"}, {"cli/"});
}

TEST_CASE("the kernel is short, and trusts no part of the prover but the way to Z3", "[layers]") {
  const Names trusted{"prover/kernel/", "prover/smt/"};
  std::ptrdiff_t lines = 0;
  for (const auto& [file, names] : includes()) {
    if (!starts_with_any(file, trusted)) continue;
    INFO(file);
    CHECK(std::ranges::none_of(names, [&](const std::string& name) {
      return name.starts_with("prover/") && !starts_with_any(name, trusted);
    }));
    std::ifstream text(source_path(file));
    if (file.starts_with("prover/kernel/")) lines += std::count(std::istreambuf_iterator(text), {}, '\n');
  }
  CHECK(lines < 1500);
}

}  // namespace tiezip::test
