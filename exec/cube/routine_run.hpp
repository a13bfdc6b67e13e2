#pragma once

#include "exec/cube/hardware.hpp"

namespace tiezip::cube {

// The calls of a site at work, by their itinerary. A store holds each of its parts for all of them in turn.
class RoutineRun : public Activity {
 public:
  // The inputs must outlive it.
  RoutineRun(Hardware& hardware, const Itinerary& itinerary, Site site, std::span<const Column> inputs = {});

  bool settle() override;
  void run_round() override;
  void show(std::vector<NodeState>& nodes) override;
  std::vector<Column> take_results() override;

 private:
  struct Held {
    const Column* column = nullptr;
    std::optional<Column> owned;
  };
  struct Running {
    const Errand* errand = nullptr;
    std::unique_ptr<Activity> activity;  // none for a carry
  };

  void start(const Errand& errand);
  std::unique_ptr<Activity> start_stage(const Errand& errand, const Compute& stage);
  std::unique_ptr<Activity> start_batch(const Errand& errand, const Batch& batch);
  bool has_ended(const Running& running);
  Column& make(std::size_t store);
  void fill(Column& column, int level, std::size_t part, const Pieces& pieces);
  void send(const Carry& carry);
  void show_stores(std::vector<NodeState>& nodes) const;
  void show_cargo(const Carry& carry, std::vector<NodeState>& nodes) const;
  TypedAtom atom_at(std::size_t store, std::size_t part, std::size_t call, Label index) const;

  Hardware& hardware_;
  const Itinerary& itinerary_;
  Site site_;
  std::vector<Held> stores_;
  std::vector<Running> running_;
  std::size_t next_ = 0;
  Count now_ = 0;
};

}  // namespace tiezip::cube
