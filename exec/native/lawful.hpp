#pragma once

#include "exec/native/frame.hpp"
#include "exec/passes/laws/law.hpp"
#include "exec/passes/laws/xor_move.hpp"

namespace tiezip::native {

// Runs the calls of one routine that have a law by that law, in place of their own code.
class LawfulCalls {
 public:
  using Ids = Flow::Ids;
  struct Result {
    Slot slot;  // of one list
    bool is_used = true;
    std::optional<Location> home;  // where it is best written
  };

  // Each column holds 2^row_bits lists, one after another.
  LawfulCalls(Program& program, Frame& frame, int row_bits)
      : program_(program), frame_(frame), flow_(frame.flow()), row_bits_(row_bits) {}

  // The column of a result that is not used means nothing. The totals of a scan are only requested, so that
  // the caller's next flush stores them with its lists.
  Ids write(const Law& law, const Ids& reads, const std::vector<Result>& results);
  Ids write(XorMove move, const Ids& reads, const std::vector<Result>& results);

 private:
  Ids scan(const Law& law, const Scan& scan, const Ids& reads, const std::vector<Result>& results);
  Ids shift(const Law& law, const Shift& shift, const Ids& reads);
  Ids in_natural_order(Ids columns);

  Program& program_;
  Frame& frame_;
  Flow& flow_;
  int row_bits_;
};

}  // namespace tiezip::native
