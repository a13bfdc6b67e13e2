#pragma once

#include <cmath>

namespace tiezip::mpi {

// What messages cost a rank, which sends and receives one at a time.
struct Network {
  double latency = 2e-6;    // seconds for each message
  double bandwidth = 1e10;  // bytes in a second

  double message(double bytes) const { return latency + bytes / bandwidth; }
  // Among 2^bits ranks, each of which holds that many bytes.
  double all_to_all(int bits, double bytes) const {
    return (std::ldexp(1, bits) - 1) * message(std::ldexp(bytes, -bits));
  }
};

}  // namespace tiezip::mpi
