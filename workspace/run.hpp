#pragma once

#include <atomic>
#include <optional>
#include <variant>

#include "exec/data/table.hpp"
#include "rewriter/base/progress.hpp"
#include "rewriter/modules/spec.hpp"

namespace tiezip {

struct CubeSnapshot;

enum class Engine { Auto, Cube, Native, Evaluator, Mpi };

// As the command line spells it.
std::string_view name_of(Engine engine);

// Text or .npy; "-" is standard input.
struct DataFile {
  std::string path;
};

struct DataText {
  std::string text;
  std::string name = "--values";  // in messages
};

// 2^level elements for every parameter.
struct RandomData {
  int level = 0;
  std::uint64_t seed = 0;
  const char* name = "--random";  // in messages
};

using GivenData = std::vector<std::variant<DataFile, DataText>>;

struct ScheduleFile {
  std::string path;
};

struct RunRequest {
  std::string function;  // a schedule needs none
  std::variant<GivenData, RandomData> data;
  std::optional<Type> element;
  Engine engine = Engine::Auto;
  int threads = 0;  // 0 for as many as there are processors to run on
  int repeat = 1;
  double tune_seconds = 0;  // to spend first on timing candidate plans for the native engine
  std::string output;       // a file for the values, .npy by its extension or else text; empty for none
  std::string trace;        // a file for the cube's messages; empty for none

  Progress progress = no_progress;
  // Told of what the user would not expect, such as a line that is taken as a heading.
  std::function<void(std::string_view)> note = [](std::string_view /*text*/) {};
  const std::atomic<bool>* cancelled = nullptr;
  // Shown each round of a run on the cube.
  std::function<void(CubeSnapshot)> observer;
};

// For one list.
struct Traffic {
  std::uint64_t rounds = 0;
  std::optional<int> bound;  // none for a function outside the templates
  std::uint64_t messages = 0;
};

struct RunResult {
  Engine engine = Engine::Auto;
  bool evaluates_lists = false;  // the evaluator ran the lists, and `engine` only the long partial calls
  Type element;                  // of the first parameter
  int level = 0;
  std::optional<Traffic> traffic;  // none on the evaluator
  int threads = 1;
  int ranks = 1;
  double seconds = 0;  // the median, without reading, writing or compiling
  double compile_seconds = 0;
  Table values;
  char separator = ' ';  // between the atoms of an element in text: a comma if the input's was
};

// Call it on a deep stack. Throws Error, ClaimFailed, or Stopped when cancelled, and then writes no file.
RunResult run_function(const Spec& spec, const RunRequest& request);
// Likewise, for what `export schedule` wrote as JSON.
RunResult run_schedule(const ScheduleFile& file, const RunRequest& request);

}  // namespace tiezip
