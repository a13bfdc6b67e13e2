#include "workspace/run_ranks.hpp"

#include <fstream>
#include <sstream>

#include <fmt/core.h>

#include "exec/data/fit.hpp"
#include "exec/data/memory.hpp"
#include "exec/data/npy.hpp"
#include "exec/data/output.hpp"
#include "exec/mpi/engine.hpp"
#include "workspace/rank_team.hpp"
#include "workspace/run_engines.hpp"
#include "workspace/run_values.hpp"
#include "workspace/specs.hpp"

namespace tiezip {
namespace {

using Port = mpi::RankProgram::Port;

// What the other ranks know of data that only the first can read.
class RemoteInput : public Input {
 public:
  static std::string description_of(const Input& input, Type element) {
    if (input.has_parts()) return "\n";
    return fmt::format("{} {} {}\n", input.outline().length, input.outline().lists, element.to_string());
  }

  explicit RemoteInput(const std::string& description) {
    std::istringstream words(description);
    std::string type;
    std::getline(words >> outline_.length >> outline_.lists >> std::ws, type);
    outline_.hint.type = parse_scalar_type(type);
  }

  Series read(Type /*element*/, const Progress& /*progress*/) override {
    throw std::logic_error("only the first rank reads this");
  }
};

Type word_type(Type atom) { return atom == Base::Int ? Base::I64 : atom; }
long block_bytes(const Port& port) {
  return static_cast<long>(port.block_length() * element_bytes(word_type(port.slot.atom)));
}

class RankRun {
 public:
  RankRun(RankTeam& team, const RunRequest& request) : team_(team), ranks_(team.ranks()), request_(request) {
    if (team.is_first()) return;
    request_.progress = no_progress;
    request_.note = [](std::string_view /*text*/) {};
  }

  RunResult perform(const std::filesystem::path& spec) {
    open_job(spec);
    team_.together([&] { prepare(); });
    RunResult result{
        .engine = Engine::Mpi, .threads = std::max(request_.threads, 1), .ranks = ranks_.count()};
    result.compile_seconds = ranks_.largest(engine_->compile_seconds());
    describe_values(*job_, {}, result);
    for (std::size_t list = 0; list < job_->lists(); ++list) {
      read_list(list);
      result.seconds += time(result.threads);
      if (list == 0) start_output(result.values);
      draft_.empty() ? gather_list(list) : write_list();
    }
    team_.together([&] {
      if (!team_.is_first()) return;
      result.traffic = scheduled_traffic(plan_);
      describe_values(*job_, std::move(gathered_), result);
      if (output_ && draft_.empty()) write_values(*job_, result, *output_);
      if (output_) output_->commit();
    });
    return result;
  }

 private:
  void open_job(const std::filesystem::path& spec) {
    std::string descriptions;
    team_.together([&] {
      mpi::bits_of_ranks(ranks_.count());
      if (!request_.trace.empty())
        throw Error("only the cube sends messages to trace", "leave out --engine or --trace");
      spec_ = open_spec(spec);
      if (!team_.is_first()) return;
      job_.emplace(*spec_, request_);
      open_output(*job_, output_);
      for (std::size_t i = 0; i < job_->inputs().size(); ++i)
        descriptions += RemoteInput::description_of(*job_->inputs()[i], element_of(i));
    });
    ranks_.broadcast(descriptions);
    team_.together([&] {
      std::vector<std::unique_ptr<Input>> remote;
      std::istringstream lines(descriptions);
      for (std::string line; std::getline(lines, line);)
        remote.push_back(line.empty() ? nullptr : std::make_unique<RemoteInput>(line));
      if (!job_) job_.emplace(*spec_, request_, std::move(remote));
    });
  }

  Type element_of(std::size_t input) const { return job_->function().parameters[input].type().element(); }

  void prepare() {
    plan_ = mpi::runnable(job_->plan());
    program_ = mpi::distribute(plan_, ranks_.count());
    request_.progress("compiling", 0, 0);
    engine_.emplace(ranks_, program_);
    whole_inputs_.resize(job_->inputs().size());
    for (std::size_t i = 0; team_.is_first() && i < whole_inputs_.size(); ++i) {
      if (!job_->inputs()[i]->has_parts())
        whole_inputs_[i] = job_->inputs()[i]->read(element_of(i), request_.progress);
    }
  }

  bool has(const Port& port, std::size_t block) const {
    return engine_->rank_with(port.blocks[block]) == ranks_.rank();
  }

  static Column as_words(const Column& atoms, std::size_t first, std::size_t count) {
    Column part(atoms.type(), count);
    copy_atoms(atoms, first, part, 0, count);
    if (atoms.type() != Base::Int) return part;
    Column words(Base::I64, count);
    if (fit_atoms(part, count, words, 0) < count) throw overflow();
    return words;
  }

  static Error overflow() {
    return Error("the MPI engine cannot run this: an int does not fit 64 bits",
                 "use --engine cube for exact integers, or --type i64 to wrap around");
  }

  void store(const Port& port, std::size_t block, const Column& words) {
    std::memcpy(engine_->address(port.blocks[block]), words.data(), block_bytes(port));
  }

  Column load(const Port& port, std::size_t block) const {
    Column words(word_type(port.slot.atom), port.block_length());
    std::memcpy(words.data(), engine_->address(port.blocks[block]), block_bytes(port));
    return words;
  }

  void read_list(std::size_t list) {
    std::span<const Port> ports = program_.inputs;
    for (std::size_t i = 0; i < job_->inputs().size(); ++i) {
      const std::size_t atoms = element_of(i).leaves().size();
      Input& input = *job_->inputs()[i];
      const std::size_t first = list * input.outline().length;
      if (input.has_parts()) {
        team_.together([&] { read_own_blocks(input, element_of(i), ports.first(atoms), first); });
      } else {
        for (std::size_t atom = 0; atom < atoms; ++atom)
          deal_out(team_.is_first() ? &whole_inputs_[i].columns[atom] : nullptr, ports[atom], first);
      }
      ports = ports.subspan(atoms);
    }
  }

  void read_own_blocks(Input& input, Type element, std::span<const Port> ports, std::size_t first) {
    const std::size_t length = ports[0].block_length();
    for (std::size_t block = 0; block < ports[0].blocks.size(); ++block) {
      if (!has(ports[0], block)) continue;
      Series part = input.read_part(element, first + block * length, length);
      for (std::size_t atom = 0; atom < ports.size(); ++atom) {
        Column& column = part.columns[atom];
        store(ports[atom], block,
              column.type() == Base::Int ? as_words(column, 0, length) : std::move(column));
      }
    }
  }

  void deal_out(const Column* whole, const Port& port, std::size_t first) {
    const std::size_t length = port.block_length();
    for (std::size_t block = 0; block < port.blocks.size(); ++block) {
      std::optional<Column> words;
      team_.together([&] {
        if (whole) words = as_words(*whole, first + block * length, length);
        if (!whole && has(port, block)) words.emplace(word_type(port.slot.atom), length);
      });
      team_.hand_over(0, engine_->rank_with(port.blocks[block]), words, block_bytes(port));
      if (has(port, block)) store(port, block, *words);
    }
  }

  // Of the slowest rank.
  double time(int threads) {
    std::vector<double> times;
    while (std::ssize(times) < std::max(request_.repeat, 1)) {
      const Stopwatch stopwatch;
      const NativeOutcome outcome = engine_->run(threads);
      times.push_back(ranks_.largest(stopwatch.seconds()));
      team_.together([&] {
        if (outcome == NativeOutcome::IntOverflow) throw overflow();
        const Port& last = program_.outputs.back();
        if (!plan_.failure.empty() && has(last, 0) && load(last, 0).get(0).as<bool>())
          throw Error(plan_.failure);
      });
    }
    return median(std::move(times));
  }

  std::span<const Port> results() const {
    return std::span(program_.outputs).first(program_.outputs.size() - (plan_.failure.empty() ? 0 : 1));
  }

  void start_output(const Table& shape) {
    const std::string header = has_extension(request_.output, ".npy") ? npy_header(shape) : "";
    team_.together([&] {
      if (!team_.is_first()) return;
      if (!header.empty()) draft_ = output_->share();
      if (!draft_.empty()) return output_->write(header);
      for (const Port& port : results()) {
        const std::size_t length = job_->lists() << port.slot.level;
        require_memory(static_cast<double>(length * element_bytes(port.slot.atom)),
                       "the result, on the first rank");
        gathered_.emplace_back(port.slot.atom, length);
      }
    });
    ranks_.broadcast(draft_);
    written_ = static_cast<long>(ranks_.largest(team_.is_first() ? static_cast<double>(header.size()) : 0));
  }

  void gather_list(std::size_t list) {
    for (std::size_t atom = 0; atom < results().size(); ++atom) {
      const Port& port = results()[atom];
      const std::size_t length = port.block_length();
      for (std::size_t block = 0; block < port.blocks.size(); ++block) {
        std::optional<Column> words;
        if (has(port, block)) words = load(port, block);
        if (!words && team_.is_first()) words.emplace(word_type(port.slot.atom), length);
        team_.hand_over(engine_->rank_with(port.blocks[block]), 0, words, block_bytes(port));
        if (team_.is_first())
          fit_atoms(*words, length, gathered_[atom], (list << port.slot.level) + block * length);
      }
    }
  }

  void write_list() {
    team_.together([&] {
      std::fstream file(draft_, std::ios::in | std::ios::out | std::ios::binary);
      std::span<const Port> ports = results();
      for (const Series& part : parts_of_result(job_->result())) {
        const std::span<const Port> atoms = ports.first(part.element.leaves().size());
        for (std::size_t block = 0; block < atoms[0].blocks.size(); ++block)
          write_block(file, part.element, atoms, block);
        ports = ports.subspan(atoms.size());
      }
      file.close();
      if (!file)
        throw Error(fmt::format("rank {} cannot write {}: {}", ranks_.rank(), request_.output,
                                std::generic_category().message(errno)));
    });
  }

  void write_block(std::fstream& file, Type element, std::span<const Port> atoms, std::size_t block) {
    if (has(atoms[0], block)) {
      Series items{element, atoms[0].block_length()};
      for (const Port& port : atoms) items.columns.push_back(load(port, block));
      file.seekp(written_);
      write_npy_items(items, 0, items.length,
                      [&](std::string_view bytes) { file.write(bytes.data(), std::ssize(bytes)); });
    }
    for (const Port& port : atoms) written_ += block_bytes(port);
  }

  RankTeam& team_;
  mpi::Ranks& ranks_;
  RunRequest request_;
  std::shared_ptr<const Spec> spec_;
  std::optional<RunJob> job_;
  Plan plan_;
  mpi::RankProgram program_;
  std::optional<mpi::Engine> engine_;
  std::vector<Series> whole_inputs_;  // on the first rank, those that have no parts
  std::optional<OutputFile> output_;  // on the first rank
  std::string draft_;                 // the file that all write to; empty if the first gathers the result
  long written_ = 0;                  // by all ranks together
  std::vector<Column> gathered_;
};

}  // namespace

std::optional<RunResult> run_on_ranks(const std::filesystem::path& spec, const RunRequest& request) {
  RankTeam team;
  try {
    RunResult result = RankRun(team, request).perform(spec);
    if (team.is_first()) return result;
  } catch (const RankTeam::FailedElsewhere&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace tiezip
