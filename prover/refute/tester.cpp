#include "prover/refute/tester.hpp"

#include "prover/refute/shrink.hpp"
#include "prover/refute/stock.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/evaluate/lists.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

constexpr int kRedraws = 16;
constexpr int kRepairs = 80;
constexpr std::size_t kWitnessesKept = 12;
constexpr std::uint64_t kConfirmingWork = 20000000;
constexpr std::uint64_t kShrinkingWork = 2000000;
constexpr std::uint64_t kWorkPerLawWorld = 8000;
constexpr std::array<std::size_t, 6> kCarrierSizes = {2, 3, 4, 6, 3, 5};
constexpr TestPlan kSmallerTables{
    .trials_per_level = 100, .work_per_level = 100000, .work_per_trial = 100000, .law_worlds = 24};

bool is_abstract(Type type) {
  return std::ranges::any_of(type.element().leaves(), [](Type leaf) { return leaf.is_in(Base::Abstract); });
}

bool binds_abstract(const Proposition& proposition) {
  return std::ranges::any_of(proposition.bound, is_abstract, &Term::type) ||
         std::ranges::any_of(proposition.premises, binds_abstract);
}

// Moves the items of `all` that are among `wanted` to a list of their own.
template <class T>
std::vector<T> extract(std::vector<T>& all, const std::vector<T>& wanted) {
  const auto is_wanted = [&](const T& item) { return std::ranges::count(wanted, item) > 0; };
  std::vector<T> found;
  std::ranges::copy_if(all, std::back_inserter(found), is_wanted);
  std::erase_if(all, is_wanted);
  return found;
}

}  // namespace

Tester::Tester(TermStore& store, const Statement& statement, const Budget& budget)
    : store_(store),
      statement_(statement),
      outer_(budget),
      draw_(statement, dice_),
      judge_(store, statement, draw_, budget_),
      space_(statement.variables) {
  needs_carrier_ =
      std::ranges::any_of(statement.hypotheses, binds_abstract) ||
      std::ranges::any_of(statement.functions, [](const Function* function) {
        return is_abstract(function->result) || std::ranges::any_of(function->parameters, is_abstract);
      });
  plan_stages();
}

// Laws cost the most to meet and do not depend on the lists, so they come first and serve many trials.
void Tester::plan_stages() {
  unconstrained_ = {statement_.variables, statement_.functions};
  for (const bool wants_laws : {true, false}) {
    for (const Proposition& hypothesis : statement_.hypotheses) {
      const std::vector<Term> sides = sides_of(hypothesis);
      const std::vector<Term> terms = subterms(sides);
      const bool has_lists = std::ranges::any_of(
          terms, [](Term term) { return term.is(Kind::Variable) && term.type().is_list(); });
      if ((!hypothesis.bound.empty() && !has_lists) != wants_laws) continue;
      (wants_laws ? laws_ : conditions_)
          .push_back({&hypothesis,
                      {extract(unconstrained_.variables, terms),
                       extract(unconstrained_.functions, functions_run_by(sides))}});
    }
  }
}

bool Tester::attempt(std::uint64_t work, const std::function<bool()>& action) {
  budget_ = outer_.limited_to(work);
  try {
    budget_.check();
    return action();
  } catch (const Stopped& stopped) {
    if (stopped.reason() != StopReason::Work) throw;
    return false;
  } catch (const Error&) {
    return false;
  }
}

void Tester::draw(const Unknowns& unknowns, const Levels& levels, World& world) {
  for (const Function* function : unknowns.functions) {
    budget_.spend(50);
    world.functions[function] = draw_function(store_, *function, world.carrier, dice_);
  }
  for (const Term variable : unknowns.variables) {
    const Type type = variable.type();
    const int level = type.is_list() ? level_at(type.level(), levels) : 0;
    budget_.spend(std::uint64_t{4} << std::min(level, 40));
    world.variables[variable] =
        type.is_list() ? draw_.list(type.element(), level, world.carrier) : draw_.scalar(type, world.carrier);
  }
}

bool Tester::meet(std::span<const Stage> stages, const Levels& levels, World& world) {
  return std::ranges::all_of(stages, [&](const Stage& stage) {
    const Proposition& hypothesis = *stage.hypothesis;
    const bool is_comparison = !hypothesis.right && hypothesis.left.is(Op::Equal);
    const Term left = is_comparison ? hypothesis.left[0] : hypothesis.left;
    const Term right = is_comparison ? hypothesis.left[1] : hypothesis.right;
    const auto is_fresh = [&](Term side) { return std::ranges::count(stage.fresh.variables, side) > 0; };
    const bool is_solvable = right && hypothesis.bound.empty() && left.type() == right.type() &&
                             (is_fresh(left) || is_fresh(right));
    for (int left_over = stage.fresh.variables.empty() && stage.fresh.functions.empty() ? 1 : kRedraws;
         left_over > 0; --left_over) {
      draw(stage.fresh, levels, world);
      if (is_solvable)
        world.variables[is_fresh(left) ? left : right] =
            judge_.value_of(is_fresh(left) ? right : left, world);
      if (judge_.truth_of(hypothesis, world) != Judge::Truth::False) return true;
    }
    return repair(stage, world);
  });
}

// No stock has, say, the inverse of each of its operators. Changing a row on which the hypothesis fails often
// finds one.
bool Tester::repair(const Stage& stage, World& world) {
  for (int left = kRepairs; left > 0; --left) {
    std::vector<Judge::Row> rows;
    for (const Judge::Row& row : judge_.recent_rows()) {
      if (std::ranges::count(stage.fresh.functions, row.first) > 0) rows.push_back(row);
    }
    if (rows.empty()) return false;
    const auto [function, row] = dice_.one_of(rows);
    world.functions.at(function).table[row] = draw_.scalar(function->result, world.carrier);
    if (judge_.truth_of(*stage.hypothesis, world) != Judge::Truth::False) return true;
  }
  return false;
}

void Tester::find_law_worlds(const TestPlan& plan, std::span<const std::size_t> carrier_sizes) {
  law_worlds_.clear();
  draw_.keep_distinct(false);
  attempt(kWorkPerLawWorld * plan.law_worlds, [&] {
    for (std::size_t turn = 0; law_worlds_.size() < plan.law_worlds; ++turn) {
      budget_.spend(100);
      World world{Carrier(needs_carrier_ ? carrier_sizes[turn % carrier_sizes.size()] : 0)};
      if (meet(laws_, {}, world)) law_worlds_.push_back(std::move(world));
    }
    return true;
  });
}

std::optional<World> Tester::search_height(int height, const TestPlan& plan) {
  std::uint64_t spent = 0;
  for (int trial = 0; trial < plan.trials_per_level && spent < plan.work_per_level; ++trial) {
    Levels levels = space_.tops(height);
    for (int& level : levels)
      level = trial > 0 && levels.size() > 1 && dice_.below(2) == 0 ? static_cast<int>(dice_.below(level + 1))
                                                                    : level;
    World world = law_worlds_[next_law_world_++ % law_worlds_.size()];
    const bool is_broken = attempt(plan.work_per_trial, [&] {
      draw_.keep_distinct(false);
      if (!meet(conditions_, levels, world)) return false;
      draw_.keep_distinct(trial == 0);
      draw(unconstrained_, levels, world);
      const bool breaks_goal = judge_.broken_goal(world) != nullptr;
      if (witnesses_.size() < kWitnessesKept) witnesses_.push_back(world);
      return breaks_goal && judge_.meets_hypotheses(world);
    });
    if (is_broken) return world;
    // One trial that is too costly, such as a dense list of exact complex numbers, leaves room for others.
    spent += std::min(budget_.spent(), plan.work_per_level / 3 + 1);
  }
  return std::nullopt;
}

std::optional<World> Tester::search(const TestPlan& plan) {
  find_law_worlds(plan, kCarrierSizes);
  if (law_worlds_.empty()) return std::nullopt;
  for (int height = space_.lowest_height(); height <= std::max(plan.top_level, space_.lowest_height());
       ++height) {
    if (std::optional<World> found = search_height(height, plan)) return found;
  }
  return std::nullopt;
}

bool Tester::is_broken_by(const World& world) {
  draw_.keep_distinct(false);
  return attempt(kConfirmingWork,
                 [&] { return judge_.broken_goal(world) && judge_.meets_hypotheses(world); });
}

bool Tester::has_witness() {
  draw_.keep_distinct(false);
  return std::ranges::any_of(witnesses_, [&](const World& world) {
    return attempt(kConfirmingWork, [&] { return judge_.meets_hypotheses(world); });
  });
}

World Tester::on_least_carrier(World world) {
  int height = space_.lowest_height();
  for (const auto& [variable, value] : world.variables) {
    if (variable.type().is_list()) height = std::max(height, level_of(value));
  }
  for (std::size_t size = 2;
       needs_carrier_ && size < std::min(world.carrier.size(), std::ranges::max(kCarrierSizes)); ++size) {
    find_law_worlds(kSmallerTables, {&size, 1});
    if (law_worlds_.empty()) continue;
    if (std::optional<World> smaller = search_height(height, kSmallerTables)) return *smaller;
  }
  return world;
}

Counterexample Tester::counterexample(World world) {
  try {
    world = on_least_carrier(world);
    draw_.keep_distinct(false);
    attempt(kShrinkingWork, [&] {
      shrink(statement_, world, [&](const World& smaller) {
        return judge_.broken_goal(smaller) && judge_.meets_hypotheses(smaller);
      });
      return true;
    });
  } catch (const Stopped& stopped) {
    // The claim is false however little time is left to say so briefly.
    if (stopped.reason() == StopReason::Cancelled) throw;
  }
  budget_ = Budget();
  return judge_.describe(world);
}

}  // namespace tiezip
