#include "bench/report.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "rewriter/base/files.hpp"

namespace tiezip::bench {
namespace {

// The most that the untuned time should be of the tuned one.
constexpr double kUntunedGoal = 1.3;
constexpr int kPanelWidth = 280;
constexpr int kPanelHeight = 190;
constexpr int kPanelsAcross = 3;
constexpr int kHeadingHeight = 50;
// Powers of two, on the vertical axis.
constexpr int kLowestLead = -1;
constexpr int kHighestLead = 5;

std::string figure(double lead, bool falls_short) {
  const std::string digits = fmt::format("{:.{}f}", lead, lead < 2 ? 2 : lead < 10 ? 1 : 0);
  return falls_short ? "**" + digits + "**" : digits;
}

std::string row_of(const Line& line, const std::vector<int>& levels) {
  const Goal goal = *line.benchmark->goal;
  std::string row =
      fmt::format("| `{}` | `{}` | {} |", line.benchmark->function, line.benchmark->type, line.threads);
  double logarithms = 0;
  double untuned = 1;
  for (const int level : levels) {
    if (const auto cell = std::ranges::find(line.cells, level, &Cell::level); cell != line.cells.end()) {
      const bool copies = cell->is_as_fast_as_copying();
      row += fmt::format(" {}{}", figure(cell->lead(), cell->lead() < goal.everywhere && !copies),
                         copies ? "†" : "");
      logarithms += std::log(cell->lead());
      untuned = std::max(untuned, cell->untuned / cell->ours);
    }
    row += " |";
  }
  const double mean = std::exp(logarithms / static_cast<double>(line.cells.size()));
  return row + fmt::format(" {} | {}, {} | {} |\n", figure(mean, mean < goal.mean), goal.everywhere,
                           goal.mean, figure(untuned, untuned > kUntunedGoal));
}

std::string_view colour_of(int threads) { return threads == 1 ? "#0072b2" : "#d55e00"; }

std::string panel_of(const Benchmark& benchmark, const Report& report) {
  const auto [lowest, highest] = std::ranges::minmax(report.levels);
  const auto x = [first = lowest, span = std::max(highest - lowest, 1)](int level) {
    return 40 + (kPanelWidth - 60) * (level - first) / span;
  };
  const auto y = [](double lead) {
    const double power = std::clamp<double>(std::log2(lead), kLowestLead, kHighestLead);
    return std::lround(25 + (kPanelHeight - 55) * (kHighestLead - power) / (kHighestLead - kLowestLead));
  };
  std::string text = fmt::format("<text x='40' y='16' font-weight='bold'>{}, {}</text>\n", benchmark.function,
                                 benchmark.type);
  const auto rule = [&, left = x(lowest), right = x(highest)](double lead, std::string_view style) {
    text += fmt::format("<path d='M{} {}H{}' {}/>\n", left, y(lead), right, style);
  };
  for (int power = kLowestLead; power <= kHighestLead; ++power) {
    rule(std::exp2(power), power == 0 ? "stroke='#000'" : "stroke='#ddd'");
    text += fmt::format("<text x='34' y='{}' text-anchor='end'>{}</text>\n", y(std::exp2(power)) + 4,
                        std::exp2(power));
  }
  rule(benchmark.goal->everywhere, "stroke='#555' stroke-dasharray='4'");
  for (const int level : report.levels) {
    if (level % 4 == 0)
      text += fmt::format("<text x='{}' y='{}' text-anchor='middle'>{}</text>\n", x(level), kPanelHeight - 14,
                          level);
  }
  for (const Line& line : report.lines) {
    if (line.benchmark != &benchmark) continue;
    std::string points;
    for (const Cell& cell : line.cells) points += fmt::format("{},{} ", x(cell.level), y(cell.lead()));
    text += fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='2'/>\n", points,
                        colour_of(line.threads));
  }
  return text;
}

}  // namespace

std::string table_of(const Report& report) {
  std::string heading = "| function | type | threads |";
  std::string rule = "|---|---|--:|";
  for (const int level : report.levels) {
    heading += fmt::format(" {}{} |", level == report.levels[0] ? "n = " : "", level);
    rule += "--:|";
  }
  std::string text =
      fmt::format("{}\n\n{} mean | goals | untuned |\n{}--:|--:|--:|\n", report.conditions, heading, rule);
  for (const Line& line : report.lines) text += row_of(line, report.levels);
  return text;
}

std::string plot_of(const Report& report) {
  std::string panels;
  int count = 0;
  const Benchmark* last = nullptr;
  for (const Line& line : report.lines) {
    if (std::exchange(last, line.benchmark) == line.benchmark) continue;
    panels += fmt::format("<g transform='translate({} {})'>\n{}</g>\n", count % kPanelsAcross * kPanelWidth,
                          kHeadingHeight + count / kPanelsAcross * kPanelHeight, panel_of(*last, report));
    ++count;
  }
  const bool has_threads =
      std::ranges::any_of(report.lines, [](const Line& line) { return line.threads > 1; });
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' "
      "font-size='12'>\n"
      "<rect width='100%' height='100%' fill='#fff'/>\n"
      "<text x='10' y='20'>The best peer's time over ours, by n. {}The goal is dashed.</text>\n"
      "<text x='10' y='38'><![CDATA[{}]]></text>\n{}</svg>\n",
      kPanelsAcross * kPanelWidth,
      kHeadingHeight + (count + kPanelsAcross - 1) / kPanelsAcross * kPanelHeight,
      has_threads ? "Orange is on several threads. " : "", report.conditions, panels);
}

void replace_section(const std::filesystem::path& page, std::string_view name, std::string_view text) {
  std::string whole = read_file(page, 1 << 20);
  const std::string opening = fmt::format("<!-- {} -->\n", name);
  const std::size_t start = whole.find(opening);
  const std::size_t end = whole.find("<!-- end -->", start);
  if (end == std::string::npos) throw Error(fmt::format("{} has no section {}", page.string(), name));
  write_file(page, whole.replace(start, end - start, fmt::format("{}{}\n", opening, text)));
}

}  // namespace tiezip::bench
