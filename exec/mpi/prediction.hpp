#pragma once

#include "exec/mpi/network.hpp"
#include "exec/plan/plan.hpp"

namespace tiezip::mpi {

struct CostModel {
  Network network;
  double operation = 5e-12;  // seconds for each byte that an instruction of a formula gives
};

// The seconds along the longest path of a run.
struct Prediction {
  double latency = 0;
  double transfer = 0;
  double local = 0;

  double total() const { return latency + transfer + local; }
};

// For the MPI engine on 2^bits ranks, with one thread each. It takes time in the plan's size alone.
Prediction predict(const Plan& plan, int bits, const CostModel& model);

}  // namespace tiezip::mpi
