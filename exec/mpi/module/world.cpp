#include "exec/mpi/ranks.hpp"
#include "exec/mpi/runtime/transport.hpp"

namespace tiezip::mpi {
namespace {

class World : public Ranks {
 public:
  World() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
  }
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() override { MPI_Finalize(); }

  int rank() const override { return rank_; }
  int count() const override { return count_; }

  void copy(std::span<const Copy> copies, std::span<char* const> memory) override {
    perform_copies(copies.data(), copies.data() + copies.size(), memory.data(),
                   static_cast<int>(memory.size()));
  }

  double largest(double value) override { return largest_of_all(value); }

  void broadcast(std::string& text) override {
    text.resize(static_cast<std::size_t>(largest(rank_ == 0 ? static_cast<double>(text.size()) : 0)));
    MPI_Bcast(text.data(), static_cast<int>(text.size()), MPI_CHAR, 0, MPI_COMM_WORLD);
  }

 private:
  int rank_ = 0;
  int count_ = 0;
};

}  // namespace

extern "C" Ranks* tiezip_join_ranks() { return new World; }

}  // namespace tiezip::mpi
