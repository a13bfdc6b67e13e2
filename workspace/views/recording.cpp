#include "workspace/views/recording.hpp"

#include <random>
#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "workspace/running/job.hpp"

namespace tiezip {
namespace {

RunRequest run_request(const RecordingRequest& wanted) {
  RunRequest request{.function = wanted.function, .engine = Engine::Cube, .threads = 1};
  request.cancelled = wanted.cancelled;
  if (!wanted.type.empty()) request.element = parse_scalar_type(wanted.type);
  GivenData lists;
  for (const std::string& text : wanted.values) {
    lists.emplace_back(
        DataText{text, wanted.values.size() == 1 ? "the list" : fmt::format("list {}", lists.size() + 1)});
  }
  request.data = std::move(lists);
  return request;
}

int cube_level(const RunJob& job) {
  int level = 0;
  for (const auto& input : job.inputs()) level = std::max(level, input->level());
  return level;
}

std::string as_tuple(const std::vector<std::string>& parts) {
  return parts.size() == 1 ? parts.front() : fmt::format("({})", fmt::join(parts, ", "));
}

std::string result_text(const Table& table, Type result) {
  std::vector<std::string> parts;
  const std::vector<Type> leaves = result.leaves();
  auto leaf = leaves.begin();
  for (const Series& series : table.parts) {
    // A table joins lists of one length into a list of tuples, which the function does not give.
    for (std::span<const Column> columns = series.columns; !columns.empty(); ++leaf) {
      std::vector<std::string> elements;
      for (std::size_t i = 0; i < series.length; ++i)
        elements.push_back(to_source(element_at(leaf->element(), columns, i), leaf->element()));
      parts.push_back(leaf->is_list() ? fmt::format("[{}]", fmt::join(elements, ", ")) : elements.front());
      columns = columns.subspan(leaf->element().leaves().size());
    }
  }
  return as_tuple(parts);
}

bool is_same(std::span<const TypedAtom> a, std::span<const TypedAtom> b) {
  return std::ranges::equal(
      a, b, [](const TypedAtom& x, const TypedAtom& y) { return x.type == y.type && x.value == y.value; });
}

class Recorder {
 public:
  explicit Recorder(Recording& run) : run_(run) { intern(""); }

  void add(CubeSnapshot snapshot) {
    if (bytes_ > Recording::kMostBytes)
      throw Error(fmt::format("the run is too large to keep past round {}", run_.rounds()),
                  "take a lower level");
    RecordedRound frame{std::move(snapshot.messages)};
    for (std::size_t node = 0; node < snapshot.nodes.size(); ++node) {
      const NodeState& state = snapshot.nodes[node];
      // In a long run most nodes rest, and printing is what takes the time.
      const bool is_unchanged =
          !last_.empty() && std::ranges::equal(last_[node].elements, state.elements, is_same);
      frame.nodes.push_back({is_unchanged ? run_.frames.back().nodes[node].value : intern(text_of(state)),
                             intern(state.caption.function)});
    }
    for (const Message message : frame.messages) {
      if (frame.phase == Caption::Phase::General) frame.phase = snapshot.nodes[message.from].caption.phase;
      // A node that takes part in a step with no caption does not rest.
      for (const Label node : {message.from, message.to}) {
        if (frame.nodes[node].function == 0) frame.nodes[node].function = intern(run_.function);
      }
    }
    bytes_ += sizeof frame + std::span(frame.nodes).size_bytes() + std::span(frame.messages).size_bytes();
    run_.frames.push_back(std::move(frame));
    last_ = std::move(snapshot.nodes);
  }

 private:
  static std::string text_of(const NodeState& state) {
    std::vector<std::string> elements;
    for (const auto& element : state.elements) {
      std::vector<std::string> atoms;
      for (const auto& [type, value] : element) atoms.push_back(to_source(value, type));
      elements.push_back(as_tuple(atoms));
    }
    return fmt::to_string(fmt::join(elements, "; "));
  }

  std::uint32_t intern(const std::string& text) {
    const auto [known, is_new] = indices_.try_emplace(text, run_.texts.size());
    if (is_new) bytes_ += 2 * (sizeof(std::string) + run_.texts.emplace_back(text).size());
    return known->second;
  }

  Recording& run_;
  std::unordered_map<std::string, std::uint32_t> indices_;
  std::vector<NodeState> last_;
  std::size_t bytes_ = 0;
};

// Distinct as far as every type of number holds them, so that each can be followed through a run.
std::vector<std::string> sample_column(Type atom, std::size_t length, std::mt19937_64& random) {
  constexpr std::size_t kGreatest = 99;
  std::vector<std::string> column;
  for (std::size_t i = 0; i < length; ++i) {
    const bool is_true = random() % 2 == 0;
    column.push_back(atom.base() == Base::Bool ? fmt::to_string(is_true) : fmt::to_string(i % kGreatest + 1));
    std::swap(column[i], column[random() % (i + 1)]);
  }
  return column;
}

}  // namespace

Recording record_run(const Spec& spec, const RecordingRequest& wanted) {
  RunRequest request = run_request(wanted);
  const RunJob job(spec, request);
  Recording run{.function = wanted.function, .level = cube_level(job)};
  if (run.level > Recording::kTopLevel) {
    throw Error(fmt::format("the list has {} elements, but a run is shown for at most {}", run.nodes(),
                            1 << Recording::kTopLevel));
  }
  Recorder recorder(run);
  request.observer = [&](CubeSnapshot snapshot) { recorder.add(std::move(snapshot)); };
  const RunResult result = run_function(spec, request);
  run.element = result.element.to_string();
  run.bound = result.traffic->bound;
  run.result = result_text(result.values, job.result());
  return run;
}

std::vector<std::string> sample_values(const Spec& spec, const RecordingRequest& wanted, int level,
                                       std::uint64_t seed) {
  RunRequest request = run_request(wanted);
  request.data = RandomData{level};
  const RunJob job(spec, request);
  std::mt19937_64 random(seed);
  std::vector<std::string> lists;
  for (std::size_t list = 0; list < job.inputs().size(); ++list) {
    std::vector<std::vector<std::string>> rows(job.inputs()[list]->outline().length);
    for (const Type atom : job.function().parameters[list].type().element().leaves()) {
      const std::vector<std::string> column = sample_column(atom, rows.size(), random);
      for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push_back(column[i]);
    }
    std::vector<std::string> elements;
    std::ranges::transform(rows, std::back_inserter(elements), as_tuple);
    lists.push_back(fmt::format("[{}]", fmt::join(elements, ", ")));
  }
  return lists;
}

void measure_rounds(const Spec& spec, const RecordingRequest& wanted,
                    const std::function<void(const MeasuredRounds&)>& measured) {
  // Work that grows as 4^n would take minutes at the last levels.
  constexpr std::uint64_t kEnoughMessages = 500000;
  RecordingRequest sampled = wanted;
  for (int shortest = 0; shortest <= Recording::kTopLevel; ++shortest) {
    try {
      sampled.values = sample_values(spec, wanted, shortest, 0);
      const RunRequest request = run_request(sampled);
      const int level = cube_level(RunJob(spec, request));
      if (level > Recording::kTopLevel) return;
      const Traffic traffic = *run_function(spec, request).traffic;
      measured({level, static_cast<int>(traffic.rounds), traffic.bound});
      if (traffic.messages > kEnoughMessages) return;
    } catch (const Error&) {
      continue;
    }
  }
}

}  // namespace tiezip
