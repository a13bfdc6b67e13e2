#include "cli/terminal.hpp"

#include <cerrno>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

namespace tiezip::cli {
namespace {

bool has_printed = false;

std::string line_of(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

bool is_terminal(std::FILE* stream) {
  const char* kind = std::getenv("TERM");
  return ::isatty(::fileno(stream)) != 0 && (!kind || std::string_view(kind) != "dumb");
}

// A message may quote a file that is not UTF-8. The way through JSON replaces such bytes.
void to_stderr(const std::string& text) {
  const auto valid = nlohmann::ordered_json::parse(line_of(text)).get<std::string>();
  std::fwrite(valid.data(), 1, valid.size(), stderr);
}

// The line and the caret under it. A long line is cut to the part around the caret.
std::string excerpt(const Location& location) {
  constexpr std::size_t kReach = 100;
  const std::size_t first = location.column > kReach ? location.column - kReach / 2 : 1;
  const std::size_t last = location.column + kReach;
  std::string line = first > 1 ? "..." : "";
  std::string indent(line.size(), ' ');
  std::size_t column = 0;
  for (const char byte : location.line_text) {
    const bool starts_character = (byte & 0xC0) != 0x80;
    if (starts_character) ++column;
    if (column < first || column > last) continue;
    line += byte != '\t' && static_cast<unsigned char>(byte) < ' ' ? '?' : byte;
    if (starts_character && column < location.column) indent += byte == '\t' ? '\t' : ' ';
  }
  if (column > last) line += "...";
  const std::string caret = "^" + std::string(std::min(location.width - 1, kReach), '~');
  return fmt::format("  {}\n  {}{}\n", line, indent, paint(stderr, Colour::Green, caret));
}

}  // namespace

std::string paint(std::FILE* stream, Colour colour, std::string_view text) {
  if (!is_terminal(stream) || std::getenv("NO_COLOR")) return std::string(text);
  return fmt::format("\033[1;{}m{}\033[0m", static_cast<int>(colour), text);
}

void report(const Error& error) {
  const Location* location = error.location();
  const std::string place =
      location ? fmt::format("{}:{}:{}", location->file, location->line, location->column) : "tiezip";
  to_stderr(fmt::format("{}: {} {}\n", place, paint(stderr, Colour::Red, "error:"), error.what()));
  if (location) to_stderr(excerpt(*location));
  if (!error.remedy().empty()) to_stderr(fmt::format("  help: {}\n", error.remedy()));
}

void note(std::string_view text) { to_stderr(fmt::format("tiezip: note: {}\n", text)); }

void print(std::string_view text) {
  has_printed = true;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

void print_json(const nlohmann::ordered_json& value) { print(line_of(value)); }

void report_as_json(const Error& error) {
  if (has_printed) return;
  nlohmann::ordered_json fields{{"message", error.what()}, {"help", error.remedy()}};
  if (const Location* location = error.location())
    fields.update({{"file", location->file}, {"line", location->line}, {"column", location->column}});
  std::fputs(line_of({{"error", fields}}).c_str(), stdout);
}

Progress ProgressBar::progress() {
  if (!is_terminal(stderr)) return no_progress;
  return [this](std::string_view task, std::uint64_t done, std::uint64_t total) { show(task, done, total); };
}

void ProgressBar::show(std::string_view task, std::uint64_t done, std::uint64_t total) {
  constexpr std::size_t kWidth = 30;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) return;
  next_ = now + std::chrono::milliseconds(100);
  is_shown_ = true;
  if (total == 0) {
    to_stderr(fmt::format("\r\033[K{:.70}...", task));
    return;
  }
  done = std::min(done, total);
  to_stderr(fmt::format("\r\033[K[{:<{}}] {:>3}% {:.40}", std::string(done * kWidth / total, '#'), kWidth,
                        done * 100 / total, task));
}

void ProgressBar::clear() {
  if (std::exchange(is_shown_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace tiezip::cli
