#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include <mpi.h>

#include "exec/mpi/runtime/copies.hpp"

namespace tiezip::mpi {

// Every rank calls it with the same copies. `memory` has the address of each part that is this rank's.
inline void perform_copies(const Copy* first, const Copy* end, char* const* memory, int parts) {
  constexpr long kLongestMessage = 1L << 30;
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  std::vector<MPI_Request> requests;
  std::vector<const Copy*> local;
  for (const Copy* copy = first; copy != end; ++copy) {
    const int sender = rank_of(copy->from, parts, ranks);
    const int receiver = rank_of(copy->to, parts, ranks);
    if (sender == rank && receiver == rank) local.push_back(copy);
    if ((sender == rank) == (receiver == rank)) continue;
    for (long done = 0; done < copy->bytes; done += kLongestMessage) {
      const int bytes = static_cast<int>(std::min(copy->bytes - done, kLongestMessage));
      requests.emplace_back();
      MPI_Request* request = &requests.back();
      if (sender == rank) {
        MPI_Isend(memory[copy->from] + copy->source + done, bytes, MPI_BYTE, receiver, 0, MPI_COMM_WORLD,
                  request);
      } else {
        MPI_Irecv(memory[copy->to] + copy->target + done, bytes, MPI_BYTE, sender, 0, MPI_COMM_WORLD,
                  request);
      }
    }
  }
  for (const Copy* copy : local)
    std::memcpy(memory[copy->to] + copy->target, memory[copy->from] + copy->source, copy->bytes);
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

// The largest of the ranks' values, on all of them.
inline double largest_of_all(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

}  // namespace tiezip::mpi
