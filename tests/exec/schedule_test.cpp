#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "exec/cube/cube.hpp"
#include "exec/passes/pipeline.hpp"
#include "exec/plan/cost.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/plans.hpp"
#include "tests/support/random_general.hpp"
#include "tests/support/random_plan.hpp"

namespace tiezip {
namespace {

using Trace = std::vector<std::vector<Message>>;

MessageSink into(Trace& trace) {
  return [&trace](std::uint64_t round, std::span<const Message> messages) {
    if (round == trace.size()) trace.emplace_back();
    if (round + 1 != trace.size()) FAIL("a round is empty or out of order");
    trace.back().insert(trace.back().end(), messages.begin(), messages.end());
  };
}

bool is_single_port(const std::vector<Message>& round, int level) {
  std::map<Label, Label> partners;
  std::set<Label> senders;
  return std::ranges::all_of(round, [&](const Message& sent) {
    return std::has_single_bit(sent.from ^ sent.to) && (sent.from | sent.to) >> level == 0 &&
           senders.insert(sent.from).second &&
           partners.emplace(sent.from, sent.to).first->second == sent.to &&
           partners.emplace(sent.to, sent.from).first->second == sent.from;
  });
}

// Holds a run to the rules of the cube, to its cost and to its listing.
Trace checked_trace(const Plan& plan, std::span<const Column> inputs, std::span<const Column> expected) {
  Trace trace;
  const CubeRun run = run_on_cube(plan, inputs, {.trace = into(trace)});
  CHECK(test::are_same(run.outputs, expected));
  CHECK(std::ranges::all_of(trace, [&](const auto& round) { return is_single_port(round, plan.level); }));
  std::uint64_t messages = 0;
  for (const std::vector<Message>& round : trace) messages += round.size();
  const Cost cost = cost_of(plan);
  CHECK((run.rounds == trace.size() && cost.rounds == trace.size()));
  CHECK((run.messages == messages && cost.messages == messages));
  Trace listed;
  list_messages(plan, into(listed));
  CHECK((listed == trace));
  return trace;
}

// As the manual lays a list out.
Label node_of(std::size_t index, const Column& list, const Plan& plan) {
  return index / std::max<std::size_t>(1, list.size() >> plan.level);
}

std::set<Label> reached_from(Label node, const Trace& trace) {
  std::set<Label> reached{node};
  for (const std::vector<Message>& round : trace) {
    std::vector<Label> told;
    for (const Message& sent : round) {
      if (reached.contains(sent.from)) told.push_back(sent.to);
    }
    reached.insert(told.begin(), told.end());
  }
  return reached;
}

// Changes each input in turn, and counts the outputs that change though no chain of messages leads to them.
int unexplained_changes(const Plan& plan, std::vector<Column>& inputs, const Trace& trace) {
  const std::vector<Column> before = run_on_cube(plan, inputs).outputs;
  int unexplained = 0;
  for (Column& input : inputs) {
    for (std::size_t i = 0; i < input.size(); ++i) {
      const std::set<Label> reached = reached_from(node_of(i, input, plan), trace);
      auto* byte = static_cast<unsigned char*>(input.data(i));
      *byte ^= 1;
      const std::vector<Column> after = run_on_cube(plan, inputs).outputs;
      *byte ^= 1;
      for (std::size_t k = 0; k < after.size(); ++k) {
        for (std::size_t j = 0; j < after[k].size(); ++j)
          unexplained += after[k].get(j) != before[k].get(j) && !reached.contains(node_of(j, after[k], plan));
      }
    }
  }
  return unexplained;
}

// No two are equal.
std::vector<Column> inputs_for(const Plan& plan) {
  std::vector<Column> inputs;
  std::uint64_t next = 0;
  for (const std::size_t input : plan.main.inputs) {
    Column& column = inputs.emplace_back(Base::U64, std::size_t{1} << plan.main.columns[input].level);
    for (std::size_t i = 0; i < column.size(); ++i) column.set(i, Value::of(next++));
  }
  return inputs;
}

Trace checked_trace(const Plan& plan) {
  const std::vector<Column> inputs = inputs_for(plan);
  return checked_trace(plan, inputs, test::interpret(plan, inputs));
}

std::vector<CubeSnapshot> watch(const Plan& plan) {
  std::vector<CubeSnapshot> snapshots;
  run_on_cube(plan, inputs_for(plan),
              {.observer = [&](CubeSnapshot next) { snapshots.push_back(std::move(next)); }});
  return snapshots;
}

std::set<std::uint64_t> words_on(const NodeState& node) {
  std::set<std::uint64_t> words;
  for (const std::vector<TypedAtom>& element : node.elements)
    words.insert(element.at(0).value.as<std::uint64_t>());
  return words;
}

// In each round a node gains one element for each message to it, and that one was on the sender.
void check_elements_travel(const Plan& plan, std::size_t most_on_a_node) {
  const std::vector<CubeSnapshot> snapshots = watch(plan);
  bool is_lawful = true;
  for (std::size_t round = 1; round < snapshots.size(); ++round) {
    const std::vector<NodeState>& before = snapshots[round - 1].nodes;
    std::map<Label, Label> senders;
    for (const Message& sent : snapshots[round].messages) senders[sent.to] = sent.from;
    for (Label node = 0; node < before.size(); ++node) {
      std::set<std::uint64_t> gained = words_on(snapshots[round].nodes[node]);
      is_lawful = is_lawful && gained.size() <= most_on_a_node;
      for (const std::uint64_t word : words_on(before[node])) gained.erase(word);
      is_lawful = is_lawful && gained.size() == senders.count(node) &&
                  (gained.empty() || words_on(before[senders[node]]).contains(*gained.begin()));
    }
  }
  CHECK(is_lawful);
}

TEST_CASE("a bit permutation takes a round for each dimension that it touches") {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 160; ++trial) {
    const int level = trial % 8;
    const PermuteStep step = test::random_permutation(level, random);
    CAPTURE(step.source_bits, step.flips);
    int touched = 0;
    for (int bit = 0; bit < level; ++bit)
      touched += step.source_bits[bit] != bit || (step.flips >> bit & 1) != 0;
    const Plan plan = test::plan_of_step(level, step);
    CHECK(std::ssize(checked_trace(plan)) == touched);
    CHECK(rounds_of(step) == touched);
    check_elements_travel(plan, 2);
  }
}

TEST_CASE("a route takes fewer than 2n rounds") {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 70; ++trial) {
    const int level = 1 + trial % 7;
    const Plan plan = test::plan_of_step(level, test::random_route(level, random));
    CHECK(std::ssize(checked_trace(plan)) < 2 * level);
    check_elements_travel(plan, 1);
  }
  CHECK(cost_of(test::plan_of_step(40, RouteStep{})).rounds == 79);
}

TEST_CASE("a route skips the rounds in which nobody sends") {
  RouteStep step{std::vector<std::uint32_t>(64)};
  std::iota(step.sources.begin(), step.sources.end(), 0);
  CHECK(checked_trace(test::plan_of_step(6, step)).empty());
  std::swap(step.sources[3], step.sources[11]);
  CHECK((checked_trace(test::plan_of_step(6, step)) == Trace{{{3, 11, 8}, {11, 3, 8}}}));
}

TEST_CASE("random plans keep the rules of the cube, and their messages explain their results") {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    const Plan plan = test::random_plan(static_cast<int>(seed % 5), seed);
    const Trace trace = checked_trace(plan);
    std::vector<Column> inputs = inputs_for(plan);
    CHECK(unexplained_changes(plan, inputs, trace) == 0);
  }
}

const Spec& samples() {
  static const auto spec = test::spec_from(
      "import \"adders.pwl\"\nimport \"scans.pwl\"\nimport \"sorting.pwl\"\n"
      "import \"transforms.pwl\"\n"
      R"(
left [x]      = x
left (p | q)  = left (p + q) - 3 * right (p - q)
right [x]     = 5 * x
right (p | q) = right (p * q) + left q
)");
  return *spec;
}

// With all of its lists at that level.
Plan plan_of(const std::string& function, const std::string& type, int level) {
  TermStore store;
  Budget budget;
  const Abstraction whole =
      Specialiser(samples(), store, Purpose::Running).function(function, parse_scalar_type(type));
  return make_plan(store, whole, std::vector(whole.parameters.size(), level), budget);
}

TEST_CASE("general functions keep the rules of the cube, and their messages explain their results") {
  const auto check = [](test::PlanTrial trial) {
    const Trace trace = checked_trace(trial.plan, trial.inputs, trial.expected);
    if (trial.inputs.front().type().is_in(kFixedSize))
      CHECK(unexplained_changes(trial.plan, trial.inputs, trace) == 0);
  };
  for (const char* function :
       {"batcher", "bitonic", "merge", "scan (+)", "lf (+) 0", "sps (+) 0", "fold (-)", "left"}) {
    CAPTURE(function);
    check(test::plan_trial(samples(), function, "i64", 5));
  }
  for (const char* function : {"ripple false", "select true"})
    check(test::plan_trial(samples(), function, "", 4));
  check(test::plan_trial(samples(), "dft", "mod998244353", 4));
  check(test::plan_trial(samples(), "scan (+)", "i64", 7));
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const test::RandomGeneral random = test::random_general(seed);
    CAPTURE(seed, random.source);
    check(test::plan_trial(*test::spec_from(random.source), "main", random.type, static_cast<int>(seed % 4),
                           seed));
  }
}

TEST_CASE("sorts, scans and mutual recursion take few rounds") {
  constexpr int kLevel = 12;
  for (const char* function : {"batcher", "scan (+)", "lf (+) 0", "left"}) {
    CAPTURE(function);
    const test::PlanTrial trial = test::plan_trial(samples(), function, "i64", kLevel);
    const CubeRun run = run_on_cube(trial.plan, trial.inputs);
    CHECK(test::are_same(run.outputs, trial.expected));
    CHECK(run.rounds <= 2 * kLevel * kLevel);
  }
}

TEST_CASE("the cost of a long list is known without a run, and never wraps") {
  CHECK(cost_of(plan_of("ripple false", "bool", 40)).rounds == (std::uint64_t{1} << 41) - 2);
  CHECK(cost_of(plan_of("batcher", "i64", 40)).rounds == 40 * 41 - 1);
  CHECK(cost_of(plan_of("dft", "c128", 40)).messages == std::numeric_limits<std::uint64_t>::max());
}

TEST_CASE("memory stays near the size of the lists") {
  CHECK(cube_bytes(plan_of("dft", "c128", 20)) < 2 * 20 * (16 << 20));
  CHECK(cube_bytes(plan_of("sorted", "i64", 20)) < 8 * (8 << 20));
}

TEST_CASE("a cube runs again on other data, and traces its first run") {
  Trace trace;
  const Plan plan = plan_of("batcher", "i64", 7);
  Cube cube(plan, {.trace = into(trace)});
  for (const std::uint64_t seed : {1, 2}) {
    const test::PlanTrial trial = test::plan_trial(samples(), "batcher", "i64", 7, seed);
    const CubeRun run = cube.run(trial.inputs);
    CHECK(test::are_same(run.outputs, trial.expected));
    CHECK(run.rounds == trace.size());
  }
}

TEST_CASE("a trace that lacks a round does not explain the results") {
  const Plan plan = test::plan_of_step(2, PermuteStep{{0, 1}, 3});
  Trace trace = checked_trace(plan);
  trace.pop_back();
  std::vector<Column> inputs = inputs_for(plan);
  CHECK(unexplained_changes(plan, inputs, trace) == 4);
}

TEST_CASE("an observer sees the inputs, each round's messages, and the results") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const Plan plan = test::random_plan(static_cast<int>(1 + seed % 3), seed);
    const auto holds = [&](const CubeSnapshot& snapshot, const Column& list) {
      for (std::size_t i = 0; i < list.size(); ++i) {
        const auto has_it = [&](const std::vector<TypedAtom>& row) {
          return std::ranges::count(row, list.get(i), &TypedAtom::value) > 0;
        };
        if (std::ranges::none_of(snapshot.nodes[node_of(i, list, plan)].elements, has_it)) return false;
      }
      return true;
    };
    Trace trace;
    const CubeRun run = run_on_cube(plan, inputs_for(plan), {.trace = into(trace)});
    const std::vector<CubeSnapshot> snapshots = watch(plan);
    REQUIRE(snapshots.size() == trace.size() + 1);
    for (const Column& input : inputs_for(plan)) CHECK(holds(snapshots.front(), input));
    if (trace.empty()) continue;
    for (const Column& output : run.outputs) CHECK(holds(snapshots.back(), output));
    CHECK(std::ranges::equal(trace, std::span(snapshots).subspan(1), {}, {}, &CubeSnapshot::messages));
  }
  CHECK_THROWS_AS(watch(test::plan_of_step(kMaxObservedLevel + 1, RouteStep{})), Error);
}

TEST_CASE("an observer sees what each node takes part in") {
  Plan plan = test::plan_of_step(2, SplitStep{1, 0, 1});
  plan.procedures.insert(plan.procedures.begin(),
                         {{1}, {1, {PermuteStep{{0}, 1, {Caption::Phase::Moving, "rev"}}}}});
  std::get<Stage>(plan.main.operations.front()).procedure = 2;
  const std::vector<NodeState> nodes = watch(plan).at(1).nodes;
  CHECK(nodes[1].caption.function.empty());
  CHECK(nodes[2].caption.function == "rev");
  CHECK(nodes[3].caption.phase == Caption::Phase::Moving);
}

TEST_CASE("threads sort a long list as the standard library does", "[threads]") {
  const Plan plan = plan_of("batcher", "u64", 17);
  std::vector<Column> inputs = inputs_for(plan);
  const std::span words(static_cast<std::uint64_t*>(inputs[0].data()), inputs[0].size());
  std::ranges::generate(words, std::mt19937_64(3));
  const CubeRun run = run_on_cube(plan, inputs, {.threads = 3});
  std::ranges::sort(words);
  CHECK(test::are_same(run.outputs, inputs));
}

TEST_CASE("results and traces of routines do not depend on the threads", "[threads]") {
  for (std::uint64_t seed = 0, tried = 0; tried < 6; ++seed) {
    CAPTURE(seed);
    const Plan plan = test::random_plan(14, seed);
    const Cost cost = cost_of(plan);
    if (cost.messages < 200'000 || cost.messages > 2'000'000) continue;
    ++tried;
    const std::vector<Column> inputs = inputs_for(plan);
    const auto run_on = [&](int threads) {
      std::uint64_t digest = 0;
      const auto trace = [&](std::uint64_t round, std::span<const Message> messages) {
        for (const Message& sent : messages)
          digest = digest * 1000003 + (round << 40) + (sent.from << 20) + sent.to;
      };
      CubeRun run = run_on_cube(plan, inputs, {.threads = threads, .trace = trace});
      return std::pair(std::move(run.outputs), digest);
    };
    const auto [alone, alone_digest] = run_on(1);
    const auto [shared, shared_digest] = run_on(3);
    CHECK(test::are_same(shared, alone));
    CHECK(shared_digest == alone_digest);
  }
}

}  // namespace
}  // namespace tiezip
