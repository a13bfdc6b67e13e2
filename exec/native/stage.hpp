#pragma once

#include "exec/native/frame.hpp"

namespace tiezip::native {

// Writes procedures as sweeps, forks and routes, on columns in natural order.
class Stages {
 public:
  Stages(Program& program, const Plan& plan) : program_(program), flattener_(plan) {}

  struct Written {
    Body body;
    std::vector<int> inputs;  // the arrays to bind
    std::vector<int> outputs;
  };
  // On all the lists of a batch, whose index has that many more bits below and above their own.
  const Written& write(std::size_t procedure, const Row& row, int low_bits, int high_bits);

 private:
  Program& program_;
  Flattener flattener_;
  std::map<std::tuple<std::size_t, Row, int, int>, Written> written_;
};

}  // namespace tiezip::native
