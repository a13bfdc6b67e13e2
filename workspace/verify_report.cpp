#include "workspace/verify_report.hpp"

#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "exec/export/quoting.hpp"
#include "workspace/counted.hpp"

namespace tiezip {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kLongestValue = 4000;

void add_lines(std::vector<std::string>& lines, std::string_view text, std::string_view indent = "") {
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    lines.push_back(fmt::format("{}{}", start == 0 ? "" : indent, text.substr(start, end - start)));
    start = end + 1;
  }
}

std::string abridged(const std::string& value) {
  return value.size() <= kLongestValue ? value : value.substr(0, kLongestValue) + " ...";
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json to_json(const std::string& file, const ClaimResult& result) {
  const Finding& finding = result.finding;
  Json values;
  Json sides;
  if (finding.counterexample) {
    values = Json::object();
    for (const Counterexample::Entry& entry : finding.counterexample->values)
      values[entry.name] = entry.value;
    for (const Counterexample::Entry& side : finding.counterexample->sides) sides.push_back(side.value);
  }
  return {{"file", file},
          {"line", result.line},
          {"name", result.name},
          {"kind", result.kind},
          {"verdict", name_of(finding.verdict)},
          {"type", text_or_null(finding.type)},
          {"checked_to", finding.checked_to ? Json(*finding.checked_to) : Json()},
          {"counterexample", values},
          {"sides", sides},
          {"reason", text_or_null(finding.reason)},
          {"stuck", text_or_null(finding.stuck)},
          {"cached", result.is_cached},
          {"seconds", result.seconds}};
}

Json to_json(const std::string& file, const Error& error) {
  const Location* place = error.location();
  return {{"file", place ? place->file : file},
          {"line", place ? Json(place->line) : Json()},
          {"column", place ? Json(place->column) : Json()},
          {"message", error.what()},
          {"remedy", text_or_null(error.remedy())}};
}

std::string junit_suite(const FileReport& report, const VerifyRequest& request) {
  const std::string file = xml_text(report.file);
  std::string cases;
  std::size_t failures = 0;
  double seconds = 0;
  for (const ClaimResult& result : report.results) {
    const bool is_failure = !is_accepted(result.finding, request);
    failures += is_failure ? 1 : 0;
    seconds += result.seconds;
    cases += fmt::format(R"(    <testcase classname="{0}" name="{1}" file="{0}" line="{2}" time="{3:.6f}")",
                         file, xml_text(title_of(result)), result.line, result.seconds);
    cases +=
        is_failure
            ? fmt::format(">\n      <failure type=\"{0}\" message=\"{0}\">{1}</failure>\n    </testcase>\n",
                          name_of(result.finding.verdict),
                          xml_text(fmt::to_string(fmt::join(details_of(result.finding), "\n"))))
            : "/>\n";
  }
  if (report.error) {
    cases += fmt::format(
        "    <testcase classname=\"{0}\" name=\"{0}\">\n      <error message=\"{1}\"/>\n    </testcase>\n",
        file, xml_text(report.error->what()));
  }
  const std::size_t errors = report.error ? 1 : 0;
  return fmt::format(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" time=\"{:.6f}\">\n{}  "
      "</testsuite>\n",
      file, report.results.size() + errors, failures, errors, seconds, cases);
}

}  // namespace

std::string title_of(const ClaimResult& result) {
  if (result.kind == "example") return "example " + result.name;
  return result.kind == "theorem" ? result.name : fmt::format("{} ({})", result.name, result.kind);
}

std::vector<std::string> details_of(const Finding& finding) {
  std::vector<std::string> lines;
  if (finding.counterexample) {
    for (const Counterexample::Entry& entry : finding.counterexample->values)
      add_lines(lines,
                "with " + (entry.is_definition ? entry.value : entry.name + " = " + abridged(entry.value)),
                "     ");
    for (const Counterexample::Entry& side : finding.counterexample->sides)
      lines.push_back(side.name + "  is  " + abridged(side.value));
  }
  add_lines(lines, finding.reason);
  if (!finding.stuck.empty()) add_lines(lines, "no proof for every level: " + finding.stuck, "  ");
  return lines;
}

std::string summary_of(std::span<const FileReport> reports) {
  std::array<std::size_t, kVerdictNames.size()> counts{};
  std::size_t claims = 0;
  std::size_t unread = 0;
  for (const FileReport& report : reports) {
    for (const ClaimResult& result : report.results)
      ++counts[static_cast<std::size_t>(result.finding.verdict)];
    claims += report.results.size();
    unread += report.error ? 1 : 0;
  }
  std::string text = counted(claims, "claim") + " in " + counted(reports.size() - unread, "file");
  const char* separator = ":";
  for (const Verdict verdict :
       {Verdict::Proved, Verdict::Checked, Verdict::Refuted, Verdict::Vacuous, Verdict::Unknown}) {
    if (const std::size_t count = counts[static_cast<std::size_t>(verdict)]; count > 0)
      text += fmt::format("{} {} {}", std::exchange(separator, ","), count, name_of(verdict));
  }
  return unread == 0 ? text : text + "; " + counted(unread, "path") + " with an error";
}

Json to_json(std::span<const FileReport> reports) {
  Json results = Json::array();
  Json errors = Json::array();
  for (const FileReport& report : reports) {
    for (const ClaimResult& result : report.results) results.push_back(to_json(report.file, result));
    if (report.error) errors.push_back(to_json(report.file, *report.error));
  }
  return {{"results", std::move(results)}, {"errors", std::move(errors)}};
}

std::string to_json_text(std::span<const FileReport> reports) {
  return to_json(reports).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string to_junit(std::span<const FileReport> reports, const VerifyRequest& request) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tiezip verify\">\n";
  for (const FileReport& report : reports) text += junit_suite(report, request);
  return text + "</testsuites>\n";
}

}  // namespace tiezip
