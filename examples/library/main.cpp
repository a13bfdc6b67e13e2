#include <iostream>

#include "exec/data/output.hpp"
#include "rewriter/base/deep_stack.hpp"
#include "workspace/run.hpp"
#include "workspace/specs.hpp"
#include "workspace/verify.hpp"

constexpr const char* kSpec = R"(
import "permutations.pwl"
theorem undone p : rev (rev p) = p
)";

void check_and_run() {
  const auto spec = tiezip::SpecLoader(tiezip::library_folder()).load("mine.pwl", kSpec);
  for (const tiezip::FileReport& report : tiezip::verify({.loaded = spec})) {
    for (const tiezip::ClaimResult& claim : report.results)
      std::cout << claim.name << ": " << name_of(claim.finding.verdict) << '\n';
  }
  const tiezip::RunResult result = tiezip::run_function(
      *spec, {.function = "rev", .data = tiezip::GivenData{tiezip::DataText{"4 1 3 7"}}});
  tiezip::write_text(result.values, ' ', [](std::string_view text) { std::cout << text; });
}

int main() {
  try {
    tiezip::on_deep_stack(check_and_run);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
