#pragma once

#include "exec/native/fusion.hpp"
#include "exec/native/stage.hpp"

namespace tiezip::native {

// Writes each routine once for each batch and each way in which its columns lie.
class Routines {
 public:
  // A routine of up to `unrolled_size` vector instructions is written out as one kernel.
  Routines(Program& program, const Plan& plan, LawFinder& laws, double unrolled_size)
      : program_(program),
        plan_(plan),
        laws_(laws),
        unroller_(plan),
        stages_(program, plan),
        unrolled_size_(unrolled_size) {}

  Body write_main();

 private:
  class Writer;
  // For the inputs and then the outputs.
  using Layout = std::vector<Index>;

  Fusion fusion(Batch batch) const { return {plan_, unroller_, laws_, program_.target(), batch}; }
  const Body& body(std::size_t routine, Batch batch, const Layout& layout);
  // Whether so many layouts are written already that further calls should take the natural one.
  bool is_crowded(std::size_t routine, Batch batch);

  Program& program_;
  const Plan& plan_;
  LawFinder& laws_;
  Unroller unroller_;
  Stages stages_;
  double unrolled_size_;
  bool sweeps_maps_ = false;  // with nothing to fuse a map with, a sweep has the wider vectors
  std::map<std::pair<std::size_t, Batch>, std::map<Layout, Body>> bodies_;
};

}  // namespace tiezip::native
