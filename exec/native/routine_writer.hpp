#pragma once

#include "exec/native/lawful.hpp"
#include "exec/native/routine.hpp"
#include "exec/native/uses.hpp"

namespace tiezip::native {

// Writes the operations of one routine in turn. Its barriers are in routine_barriers.cpp.
class Routines::Writer {
 public:
  // `columns` are the inputs and then the outputs.
  Writer(Routines& routines, std::size_t family, const Routine& routine, Batch batch,
         const std::vector<Location>& columns);

  Body write();
  // As one kernel. The routine has neither calls nor routes.
  Body write_unrolled();

 private:
  using Columns = std::vector<std::size_t>;

  Type atom(std::size_t column) const { return routine_.columns[column].atom; }
  int level(std::size_t column) const { return routine_.columns[column].level + batch_.bits(); }
  Flow::Ids ids_of(const Columns& columns) const { return items_at(ids_, columns); }
  void name(const Columns& columns, const Flow::Ids& ids);

  // Where a column can be written so that it need not be copied.
  std::optional<Location> home(std::size_t column);
  void keep(const Columns& columns);
  void store(std::size_t column);
  // Stores those of the columns that have a scan still to run.
  void end_scans(const Columns& columns);

  void add(const View& view);
  void add(const Join& join);
  void add(const Stage& stage);
  void add(CallGroup group);
  void add_maps(const Stage& stage);
  // False if the stage or the call has none.
  bool add_by_law(Callee callee, const Columns& reads, const Columns& writes);
  std::vector<LawfulCalls::Result> results_of(const Columns& writes, bool needs_homes);

  void add_sweeps(const Stage& stage);
  void add_calls(const CallGroup& group);
  Bundle bundle(std::size_t routine, std::span<const CallGroup::Call> calls);
  Frame::Call call(std::size_t routine, const Bundle& bundle);

  Routines& routines_;
  const Routine& routine_;
  Batch batch_;
  Fusion fusion_;
  Uses uses_;
  Frame frame_;
  Flow& flow_;
  LawfulCalls lawful_;
  Flow::Ids ids_;
  std::vector<std::optional<Location>> homes_;  // of the outputs, and of joins whose halves asked for one
  bool is_unrolled_ = false;
};

}  // namespace tiezip::native
