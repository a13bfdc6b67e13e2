#pragma once

#include <memory>
#include <span>
#include <string>

#include "exec/mpi/runtime/copies.hpp"

namespace tiezip::mpi {

// The processes of one mpirun. Each makes the same calls, in the same order.
class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual int rank() const = 0;
  virtual int count() const = 0;
  // `memory` has an entry for each part.
  virtual void copy(std::span<const Copy> copies, std::span<char* const> memory) = 0;
  virtual double largest(double value) = 0;
  // Gives each the text of rank 0.
  virtual void broadcast(std::string& text) = 0;
};

// MPI is loaded only here, so that no other command needs it or waits for it. A process can do so once.
// Throws Error.
std::unique_ptr<Ranks> join_ranks(const std::string& module_file);

}  // namespace tiezip::mpi
