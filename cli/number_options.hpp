#pragma once

#include <cerrno>
#include <cstdlib>

#include <CLI/CLI.hpp>

// CLI11's own checks let NaN through, and wrap a number that does not fit.
namespace tiezip::cli {

inline void add_timeout_option(CLI::App& app, double& seconds, const std::string& help) {
  const auto refusal = [](const std::string& text) -> std::string {
    return std::strtod(text.c_str(), nullptr) > 0 ? "" : "give a number of seconds above 0";
  };
  app.add_option("--timeout", seconds, help)->capture_default_str()->check(refusal);
}

inline std::string refuse_wrapping(const std::string& text) {
  errno = 0;
  std::strtoull(text.c_str(), nullptr, 0);
  return errno == 0 && text.find('-') == text.npos ? "" : "give a whole number from 0 to 2^64 - 1";
}

}  // namespace tiezip::cli
