#pragma once

#include <map>

#include "exec/native/frame.hpp"
#include "exec/passes/laws/law.hpp"
#include "exec/passes/laws/xor_move.hpp"

namespace tiezip::native {

// Runs the calls of one routine that have a law by that law, in place of their own code.
class LawfulCalls {
 public:
  using Ids = std::vector<Flow::Id>;
  struct Result {
    Slot slot;  // of one list
    bool is_used = true;
    std::optional<Location> home;  // where it is best written
  };

  // Each column holds 2^row_bits lists, one after another. Only one list can be shifted.
  LawfulCalls(Program& program, Frame& frame, int row_bits)
      : program_(program), frame_(frame), flow_(frame.flow()), row_bits_(row_bits) {}

  // The column of a result that is not used means nothing.
  Ids write(const Law& law, const Ids& reads, const std::vector<Result>& results);
  Ids write(XorMove move, const Ids& reads, const std::vector<Result>& results);
  // A place for a list from which it can be shifted without a copy.
  Location allocate_padded(const Slot& slot);

 private:
  // A list with room on either side, so that its shifts are the same memory from other starts.
  struct Padded {
    Location whole;
    long lowest = 0;  // the least and the greatest start in use
    long highest = 0;
  };
  struct Window {
    std::size_t padded = 0;
    long start = 0;
  };

  Ids scan(const Law& law, const Scan& scan, const Ids& reads, const std::vector<Result>& results);
  Ids shift(const Law& law, const Shift& shift, const Ids& reads);
  Window window_with_room(Flow::Id list, bool is_backward);
  Location place_for(const Result& result);
  std::vector<Location> stored(Ids columns);

  Program& program_;
  Frame& frame_;
  Flow& flow_;
  int row_bits_;
  std::vector<Padded> padded_;
  std::map<int, Window> windows_;   // by their arrays
  std::map<Flow::Id, int> copies_;  // the array into which a list has been copied
};

}  // namespace tiezip::native
