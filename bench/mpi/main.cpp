// Times fft on the ranks of mpirun beside FFTW's MPI transform, both in natural order.
#include <complex>
#include <random>

#include <fftw3-mpi.h>
#include <fmt/core.h>

#include "exec/mpi/engine.hpp"
#include "exec/mpi/prediction.hpp"
#include "workspace/ranks/team.hpp"
#include "workspace/running/engines.hpp"
#include "workspace/running/values.hpp"
#include "workspace/specs.hpp"

namespace tiezip::bench {
namespace {

using Complex = std::complex<double>;

constexpr int kRounds = 15;

Plan fft_plan(int level) {
  const auto spec = open_spec(library_folder() / "transforms.pwl");
  const RunRequest request{.function = "fft", .data = RandomData{level}, .element = Type(Base::C128)};
  return mpi::runnable(RunJob(*spec, request).plan());
}

void compare(mpi::Ranks& ranks, int level) {
  const Plan plan = fft_plan(level);
  const mpi::RankProgram program = mpi::distribute(plan, ranks.count());
  mpi::Engine engine(ranks, program);
  const std::size_t length = program.inputs[0].block_length();
  const auto own = [&](const mpi::RankProgram::Port& port) {
    return std::span(reinterpret_cast<Complex*>(engine.address(port.blocks[ranks.rank()])), length);
  };
  std::mt19937_64 random(ranks.rank());
  std::uniform_real_distribution real(-1.0, 1.0);
  for (Complex& element : own(program.inputs[0])) element = {real(random), real(random)};

  std::array<std::ptrdiff_t, 4> layout{};
  const std::ptrdiff_t room = fftw_mpi_local_size_1d(1L << level, MPI_COMM_WORLD, FFTW_FORWARD, FFTW_MEASURE,
                                                     &layout[0], &layout[1], &layout[2], &layout[3]);
  Column in(Base::C128, room);
  Column out(Base::C128, room);
  const auto fftw_into = [&](Column& result) {
    return fftw_mpi_plan_dft_1d(1L << level, static_cast<fftw_complex*>(in.data()),
                                static_cast<fftw_complex*>(result.data()), MPI_COMM_WORLD, FFTW_FORWARD,
                                FFTW_MEASURE | FFTW_DESTROY_INPUT);
  };
  const std::array<fftw_plan, 2> peers = {fftw_into(in), fftw_into(out)};

  std::array<std::vector<double>, 3> times;
  for (int round = 0; round <= kRounds; ++round) {
    for (std::size_t who = 0; who < times.size(); ++who) {
      std::ranges::copy(own(program.inputs[0]), static_cast<Complex*>(in.data()));
      ranks.largest(0);
      const Stopwatch stopwatch;
      who == 0 ? static_cast<void>(engine.run(1)) : fftw_execute(peers[who - 1]);
      const double seconds = ranks.largest(stopwatch.seconds());
      if (round > 0) times[who].push_back(seconds);
    }
  }
  std::ranges::for_each(peers, fftw_destroy_plan);

  double error = 0;
  double norm = 0;
  for (std::size_t i = 0; i < length; ++i) {
    error += std::norm(own(program.outputs[0])[i] - out.get(i).as<Complex>());
    norm += std::norm(out.get(i).as<Complex>());
  }
  if (!(ranks.largest(std::sqrt(error / norm)) < 1e-14)) throw Error("fft is wrong");
  const double ours = median(times[0]);
  const double theirs = std::min(median(times[1]), median(times[2]));
  if (ranks.rank() > 0) return;
  fmt::print("| {} | {} | {:.2f} | {:.2f} | {:.2f} | {:.2f} |\n", ranks.count(), level, 1e3 * ours,
             1e3 * theirs, theirs / ours,
             1e3 * mpi::predict(plan, mpi::bits_of_ranks(ranks.count()), {}).total());
}

}  // namespace
}  // namespace tiezip::bench

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a failure should stop every rank
  tiezip::RankTeam team;
  fftw_mpi_init();
  if (team.is_first()) fmt::print("| ranks | n | ours, ms | FFTW, ms | FFTW over ours | predicted, ms |\n");
  for (const std::string& level : argc > 1 ? std::vector<std::string>(argv + 1, argv + argc)
                                           : std::vector<std::string>{"16", "20", "22"})
    tiezip::bench::compare(team.ranks(), std::stoi(level));
}
