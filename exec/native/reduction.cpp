#include "exec/native/reduction.hpp"

#include "exec/native/follow.hpp"
#include "exec/passes/laws/law.hpp"

namespace tiezip::native {
namespace {

// Scalars that differ from call to call are stored once they are joined in more dimensions.
constexpr int kMostJoined = 3;

class TurnWriter {
 public:
  TurnWriter(Frame& frame, const Plan& plan, const Routine& routine, Batch batch)
      : frame_(frame),
        flow_(frame.flow()),
        plan_(plan),
        routine_(routine),
        batch_(batch),
        ids_(routine.columns.size()) {}

  Flow::Ids write(const Flow::Ids& arguments) {
    name(routine_.inputs, arguments);
    for (const Operation& operation : routine_.operations)
      std::visit([&](const auto& kind) { add(kind); }, operation);
    return items_at(ids_, routine_.outputs);
  }

 private:
  void name(const std::vector<std::size_t>& columns, const Flow::Ids& ids) {
    for (std::size_t i = 0; i < ids.size(); ++i) ids_[columns[i]] = ids[i];
  }

  void add(const View& view) {
    const Index index{view.bits, view.origin};
    if (std::ranges::count(view.bits, View::kRepeat) > 0)
      ids_[view.read] = frame_.stored({ids_[view.read]})[0];
    ids_[view.write] =
        flow_.view(ids_[view.read], over_batch(index, routine_.columns[view.read].level, batch_));
  }

  void add(const Join& join) {
    ids_[join.write] = flow_.join(batch_.low + join.bit, ids_[join.low], ids_[join.high]);
  }

  void add(const Stage& stage) {
    name(stage.writes, follow(flow_, plan_, stage.procedure, batch_, items_at(ids_, stage.reads)));
  }

  void add(const CallGroup& group) {
    const Routine& callee = plan_.routines[group.routine];
    // One scalar for all the calls is worked out once.
    for (std::size_t i = 0; i < callee.inputs.size(); ++i) {
      const std::size_t read = group.calls[0].reads[i];
      if (routine_.columns[read].level == 0 && read == group.calls.back().reads[i])
        ids_[read] = frame_.stored({ids_[read]})[0];
    }
    std::vector<Bundle> calls;
    for (const CallGroup::Call& call : group.calls)
      calls.push_back(
          {batch_, 0, items_at(ids_, call.reads), std::vector<std::optional<Location>>(call.writes.size())});
    const Bundled bundled(flow_, callee, calls);
    Flow::Ids arguments = bundled.whole().arguments;
    frame_.limit_joins(arguments, kMostJoined);
    const Batch batch = bundled.whole().batch;
    const Flow::Ids results =
        frame_.lightened(write_reduction(frame_, plan_, group.routine, batch, arguments));
    for (std::size_t call = 0; call < calls.size(); ++call) {
      const Index part = bundled.part_of({.index = Index::natural(batch.bits())}, 0, call).index;
      for (std::size_t i = 0; i < results.size(); ++i)
        ids_[group.calls[call].writes[i]] = flow_.view(results[i], part);
    }
  }

  Frame& frame_;
  Flow& flow_;
  const Plan& plan_;
  const Routine& routine_;
  Batch batch_;
  Flow::Ids ids_;
};

}  // namespace

Flow::Ids write_reduction(Frame& frame, const Plan& plan, std::size_t routine, Batch batch,
                          Flow::Ids arguments) {
  return TurnWriter(frame, plan, plan.routines[routine], batch).write(frame.lightened(std::move(arguments)));
}

}  // namespace tiezip::native
