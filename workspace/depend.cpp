#include "workspace/depend.hpp"

#include "rewriter/base/error.hpp"
#include "rewriter/base/files.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/loops/loop_parser.hpp"

namespace tiezip {

std::vector<LoopReport> find_dependences(const std::filesystem::path& file, double seconds) {
  const Source source(file.string(), read_file(file, limits::kSourceBytes));
  TermStore store;
  const loops::LoopNests nests = loops::parse_loops(store, source);
  Budget unlimited;
  if (has_impossible_symbols(store, nests, unlimited)) {
    throw Error("no values of the symbols in " + file.string() + " meet all their conditions",
                "correct the `symbol` lines");
  }
  std::vector<LoopReport> reports;
  for (const loops::Loop& loop : nests.loops) {
    Budget budget(std::chrono::duration<double>(seconds), nullptr);
    reports.push_back(
        {loop.line, loop.range.variable.name(), test_loop(store, nests, reports.size(), budget)});
  }
  return reports;
}

}  // namespace tiezip
