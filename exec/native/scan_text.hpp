#pragma once

#include "exec/native/loop.hpp"
#include "exec/native/program.hpp"
#include "exec/passes/laws/law.hpp"

namespace tiezip::native {

// One trip along a list that keeps a scan's running total. All its columns are in natural order.
struct ScanPass {
  struct Store {
    Scan::Output output;
    Location to;  // of a total, one atom for each block
  };
  const Formula* lift = nullptr;  // null for none
  const Formula* combine = nullptr;
  bool is_backward = false;
  int level = 0;
  int block_bits = 0;  // each block is scanned on its own
  std::vector<Location> elements;
  std::vector<Location> carries;  // the state before each block, if there is one
  bool is_seeded = false;         // whether the first block has one
  std::vector<Store> stores;
};

NodeId write_scan_pass(Program& program, const ScanPass& pass);

}  // namespace tiezip::native
