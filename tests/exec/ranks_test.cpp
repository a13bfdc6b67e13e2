#include <cstring>

#include "exec/mpi/prediction.hpp"
#include "exec/mpi/rank_program.hpp"
#include "rewriter/modules/spec.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/plans.hpp"
#include "tests/support/random_family.hpp"
#include "tests/support/random_general.hpp"
#include "workspace/running/job.hpp"

namespace tiezip {
namespace {

using mpi::RankProgram;

// In one process, with the reference interpreter for the kernels. The types must be of fixed size.
std::vector<Column> simulate(const RankProgram& program, std::span<const Column> inputs) {
  std::vector<std::vector<char>> memory;
  for (const long bytes : program.memory) memory.emplace_back(bytes, '\x55');
  const auto at = [&](int part, long offset, std::size_t bytes) {
    if (offset + bytes > memory.at(part).size()) FAIL("a step leaves its part's memory");
    return memory[part].data() + offset;
  };
  const auto store = [&](int part, long offset, const Column& column, std::size_t first, std::size_t count) {
    std::memcpy(at(part, offset, count * column.element_bytes()), column.data(first),
                count * column.element_bytes());
  };
  const auto load = [&](int part, long offset, Column& column, std::size_t first, std::size_t count) {
    std::memcpy(column.data(first), at(part, offset, count * column.element_bytes()),
                count * column.element_bytes());
  };
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const RankProgram::Port& port = program.inputs[i];
    for (std::size_t block = 0; block < port.blocks.size(); ++block)
      store(port.blocks[block].part, port.blocks[block].offset, inputs[i], block * port.block_length(),
            port.block_length());
  }
  for (const RankProgram::Step& step : program.steps) {
    for (const mpi::Copy& copy : step.copies)
      std::memcpy(at(copy.to, copy.target, copy.bytes), at(copy.from, copy.source, copy.bytes), copy.bytes);
    for (const RankProgram::Task& task : step.tasks) {
      const Plan& kernel = program.kernels[task.kernel];
      auto offset = task.offsets.begin();
      std::vector<Column> given;
      for (const std::size_t input : kernel.main.inputs) {
        const auto [atom, level] = kernel.main.columns[input];
        load(task.part, *offset++, given.emplace_back(atom, std::size_t{1} << level), 0,
             std::size_t{1} << level);
      }
      for (const Column& column : test::interpret(kernel, given))
        store(task.part, *offset++, column, 0, column.size());
    }
  }
  std::vector<Column> outputs;
  for (const RankProgram::Port& port : program.outputs) {
    Column& column = outputs.emplace_back(port.slot.atom, std::size_t{1} << port.slot.level);
    for (std::size_t block = 0; block < port.blocks.size(); ++block)
      load(port.blocks[block].part, port.blocks[block].offset, column, block * port.block_length(),
           port.block_length());
  }
  return outputs;
}

void check_on_ranks(const test::PlanTrial& trial) {
  for (const int parts : {1, 2, 4, 8}) {
    // With no latency, even short lists go by all-to-all.
    for (const double latency : {0, 1}) {
      CAPTURE(parts, latency);
      CHECK(test::are_same(simulate(mpi::distribute(trial.plan, parts, {latency}), trial.inputs),
                           trial.expected));
    }
  }
}

const Spec& library() {
  static const auto spec = test::spec_from(
      "import \"transforms.pwl\"\nimport \"scans.pwl\"\nimport \"adders.pwl\"\n"
      "tag p = p * iota p + f32 (len p)\nup = wht . tag . inv");
  return *spec;
}

// Between different parts.
double bytes_sent(const RankProgram& program) {
  double bytes = 0;
  for (const RankProgram::Step& step : program.steps) {
    for (const mpi::Copy& copy : step.copies)
      bytes += copy.from == copy.to ? 0 : static_cast<double>(copy.bytes);
  }
  return bytes;
}

TEST_CASE("functions spread over ranks give the evaluator's values", "[ranks]") {
  const auto [function, type] = GENERATE(table<const char*, const char*>({{"fft", "c128"},
                                                                          {"ifft", "mod998244353"},
                                                                          {"convolve", "mod998244353"},
                                                                          {"dft", "mod998244353"},
                                                                          {"psum", "i64"},
                                                                          {"lf (+) 0", "i32"},
                                                                          {"scan (-)", "f64"},
                                                                          {"fold (-)", "u8"},
                                                                          {"up", "f32"},
                                                                          {"ripple false", ""},
                                                                          {"select true", ""}}));
  for (const int level : {0, 2, 3, 5}) {
    CAPTURE(function, level);
    check_on_ranks(test::plan_trial(library(), function, type, level));
  }
}

TEST_CASE("random functions spread over ranks give the evaluator's values", "[ranks]") {
  const auto has_fixed_sizes = [](const test::PlanTrial& trial) {
    const auto is_fixed = [](Slot slot) { return slot.atom.is_in(kFixedSize); };
    return std::ranges::all_of(trial.plan.main.columns, is_fixed) &&
           std::ranges::all_of(trial.plan.routines, [&](const Routine& routine) {
             return std::ranges::all_of(routine.columns, is_fixed);
           });
  };
  int tried = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const test::RandomFamily family = test::random_family(seed);
    const test::RandomGeneral general = test::random_general(seed);
    CAPTURE(seed, family.source, general.source);
    for (const test::PlanTrial& trial :
         {test::plan_trial(*test::spec_from(family.source), family.function, family.type, 3 + seed % 3),
          test::plan_trial(*test::spec_from(general.source), "main", general.type, 2 + seed % 2)}) {
      if (!has_fixed_sizes(trial)) continue;
      check_on_ranks(trial);
      ++tried;
    }
  }
  CHECK(tried > 30);
}

TEST_CASE("an all-to-all replaces exchanges where it is cheaper, as the cost model expects", "[ranks]") {
  const auto sent_over_size = [](int level, int bits) {
    const Plan plan = mpi::runnable(
        RunJob(library(), {.function = "wht", .data = RandomData{level}, .element = Type(Base::F64)}).plan());
    const RankProgram program = mpi::distribute(plan, 1 << bits);
    const mpi::CostModel model;
    CHECK(mpi::predict(plan, bits, model).transfer * model.network.bandwidth * (1 << bits) ==
          Approx(bytes_sent(program)));
    CHECK(std::ranges::max(program.memory) <= 4 * ((8L << (level - bits)) + 1024));
    return bytes_sent(program) / static_cast<double>(8L << level);
  };
  CHECK(sent_over_size(6, 3) == 3);
  CHECK(sent_over_size(18, 3) == 2 * 7.0 / 8);
  CHECK(sent_over_size(18, 1) == 1);
}

}  // namespace
}  // namespace tiezip
