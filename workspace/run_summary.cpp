#include "workspace/run_summary.hpp"

#include <fmt/core.h>

namespace tiezip {

std::string summary_of(const RunResult& result, std::size_t most_values) {
  const Table& table = result.values;
  std::string text = fmt::format("Ran 2^{} elements of {} in {:.3g} s; engine: {}.\n", result.level,
                                 result.element.to_string(), result.seconds, name_of(result.engine));
  if (result.evaluates_lists)
    text += "The evaluator ran the lists, and that engine the long partial calls.\n";
  if (table.is_matrix) text += fmt::format("The input has {} such lists.\n", table.lists);
  if (result.traffic)
    text += fmt::format("Rounds: {}; messages: {}.\n", result.traffic->rounds, result.traffic->messages);
  for (const Series& part : table.parts) {
    const std::size_t count = part.length * table.lists;
    for (std::size_t i = 0; i < std::min(count, most_values); ++i)
      text += (i % part.length == 0 ? "\n" : "") + to_source(part.get(i), part.element) + '\n';
    if (count > most_values) text += fmt::format("... and {} more\n", count - most_values);
  }
  return text;
}

}  // namespace tiezip
