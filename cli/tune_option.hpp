#pragma once

#include <CLI/CLI.hpp>

namespace tiezip::cli {

inline void add_tune_option(CLI::App& app, double& seconds) {
  // CLI::Range would let NaN through.
  const auto refusal = [](const std::string& text) -> std::string {
    constexpr double kDay = 86400;
    const double value = std::strtod(text.c_str(), nullptr);
    return value >= 0 && value <= kDay ? "" : "give between 0 and 86400 seconds";
  };
  app.add_option("--tune", seconds, "Time candidate native plans for this long, and remember the winner")
      ->option_text("SECONDS")
      ->check(refusal);
}

}  // namespace tiezip::cli
