#pragma once

#include "prover/levels/instance.hpp"
#include "prover/refute/judge.hpp"

namespace tiezip {

// How much testing to do. All of it is counted, so a test has the same outcome each time.
struct TestPlan {
  int top_level;
  int trials_per_level;
  std::uint64_t work_per_level;  // no trial starts after this
  std::uint64_t work_per_trial;
  std::size_t law_worlds;  // the choices of functions that meet the hypotheses about functions
};

// Looks for concrete values that break a statement. Throws Stopped only when the time runs out.
class Tester {
 public:
  Tester(TermStore& store, const Statement& statement, const Budget& budget);

  // A world that certainly meets the hypotheses and breaks a goal, from the lowest level at which one was
  // found.
  std::optional<World> search(const TestPlan& plan);
  // Whether the world does so.
  bool is_broken_by(const World& world);
  // Of such a world, once it is shrunk.
  Counterexample counterexample(World world);

  // Whether some trial seemed to meet the hypotheses; and whether one certainly did.
  bool has_tested() const { return !witnesses_.empty(); }
  bool has_witness();

 private:
  struct Unknowns {
    std::vector<Term> variables;
    std::vector<const Function*> functions;
  };
  // A hypothesis, with the names that no earlier one has.
  struct Stage {
    const Proposition* hypothesis;
    Unknowns fresh;
  };

  void plan_stages();
  // False if it needs more than `work`, or passes a limit.
  bool attempt(std::uint64_t work, const std::function<bool()>& action);
  void draw(const Unknowns& unknowns, const Levels& levels, World& world);
  bool meet(std::span<const Stage> stages, const Levels& levels, World& world);
  bool repair(const Stage& stage, World& world);
  void find_law_worlds(const TestPlan& plan, std::span<const std::size_t> carrier_sizes);
  World on_least_carrier(World world);
  std::optional<World> search_height(int height, const TestPlan& plan);

  TermStore& store_;
  const Statement& statement_;
  const Budget& outer_;
  Budget budget_;
  Dice dice_;
  ValueDraw draw_;
  Judge judge_;
  LevelSpace space_;
  std::vector<Stage> laws_;
  std::vector<Stage> conditions_;
  Unknowns unconstrained_;
  bool needs_carrier_ = false;
  std::vector<World> law_worlds_;
  std::size_t next_law_world_ = 0;
  std::vector<World> witnesses_;
};

}  // namespace tiezip
