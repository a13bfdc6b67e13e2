#pragma once

#include "exec/cube/hardware.hpp"

namespace tiezip::cube {

// A procedure at work on the lists of a site, by its timetable.
class StageRun : public Activity {
 public:
  StageRun(Hardware& hardware, const Compute& stage, Site site, std::vector<Type> reads,
           std::vector<Type> writes);

  // To be filled before it starts.
  std::vector<Column*> operands() { return elements_.columns(reads_); }

  bool settle() override;
  void run_round() override;
  void show(std::vector<NodeState>& nodes) override;
  std::vector<Column> take_results() override;

 private:
  // What the observer needs to know of an element.
  struct Whereabouts {
    Label host = 0;  // the index whose node holds it
    const std::vector<Type>* atoms = nullptr;
  };

  void run_moment();
  void add_chore(const Action& action, std::vector<Chore>& chores);
  void post(const Action& action);
  void follow(const Action& action);

  Hardware& hardware_;
  int level_;
  Site site_;
  std::vector<Type> reads_;
  std::vector<Type> writes_;
  std::span<const Action> actions_;  // those still to come
  Shelf elements_;
  Shelf lifted_;
  std::vector<Whereabouts> whereabouts_;
};

}  // namespace tiezip::cube
