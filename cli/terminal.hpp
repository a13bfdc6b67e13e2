#pragma once

#include <chrono>
#include <cstdio>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "rewriter/base/error.hpp"
#include "rewriter/base/progress.hpp"

namespace tiezip::cli {

enum class Colour { Red = 31, Green = 32, Yellow = 33 };

// `text`, coloured if `stream` is a terminal that wants it.
std::string paint(std::FILE* stream, Colour colour, std::string_view text);

// To stderr: the place, the message, the line with a caret, and the remedy.
void report(const Error& error);
void note(std::string_view text);

// To stdout. Throws Error if it cannot be written.
void print(std::string_view text);
void print_json(const nlohmann::ordered_json& value);
// The error as the command's one JSON value, unless it has printed something already.
void report_as_json(const Error& error);

// A bar on stderr, shown only on a terminal and once the work has lasted a moment.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  Progress progress();
  // Call it before printing anything else.
  void clear();

 private:
  void show(std::string_view task, std::uint64_t done, std::uint64_t total);

  std::chrono::steady_clock::time_point next_ =
      std::chrono::steady_clock::now() + std::chrono::milliseconds(300);
  bool is_shown_ = false;
};

}  // namespace tiezip::cli
