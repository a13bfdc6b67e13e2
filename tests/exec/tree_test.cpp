#include <algorithm>
#include <numeric>

#include "exec/tree/machine.hpp"
#include "rewriter/base/files.hpp"
#include "rewriter/base/thread_pool.hpp"
#include "rewriter/fp/evaluator.hpp"
#include "rewriter/fp/parser.hpp"
#include "rewriter/fp/print.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/random_fp.hpp"

namespace tiezip::tree {
namespace {

using fp::Object;

constexpr std::array kPolicies = {Policy::Auto, Policy::Leaves, Policy::All};

Run run_text(const std::string& function, const Object& x, const Options& options) {
  const std::string library = read_file(test::source_path("library/coral.fp"), 1 << 20);
  fp::Program program =
      fp::parse_program({"test.fp", library + "def spin = spin endef def loop = (while '*t*'; id) endef"});
  program.main = fp::parse_function(program, {"function", function});
  return run(program, x, options, Budget(std::chrono::seconds(60), nullptr));
}

Object object(const std::string& text) { return fp::parse_object({"object", text}); }

template <class Entry>
Object vector_of(std::size_t size, Entry entry) {
  return Object::tabulate(size, [&](int i) { return Object::integer(entry(i)); });
}

template <class Entry>
Object matrix_of(std::size_t size, Entry entry) {
  return Object::tabulate(size, [&](int i) { return vector_of(size, [&](int j) { return entry(i, j); }); });
}

// Checks the product too.
Run multiply(int m, const Options& options) {
  const auto a = [](int i, int j) { return (7 * i + 3 * j) % 11 - 5; };
  const auto b = [](int i, int j) { return i * j % 13 - i; };
  Run result = run_text("mm", Object::pair(matrix_of(m, a), matrix_of(m, b)), options);
  const Object product = matrix_of(m, [&](int i, int j) {
    int sum = 0;
    for (int k = 0; k < m; ++k) sum += a(i, k) * b(k, j);
    return sum;
  });
  CHECK(result.value == product);
  return result;
}

std::uint64_t work_of(const Run& run) {
  return std::accumulate(run.loads.begin(), run.loads.end(), std::uint64_t{0});
}

// A processor does one thing at a time, and only after work has reached it. Each message crosses one link.
bool keeps_the_rules(const Run& run) {
  std::vector<std::uint64_t> loads(run.loads.size());
  std::vector<std::uint64_t> free_at(run.loads.size(), ~std::uint64_t{0});
  free_at[0] = 0;
  for (const Message& message : run.timeline.messages) {
    const auto [parent, child] = std::minmax(message.from, message.to);
    if (child == 0 || (child - 1) / 2 != parent || child >= loads.size() || message.time > run.steps)
      return false;
    if (message.kind == Message::Kind::Work)
      free_at[message.to] = std::min(free_at[message.to], message.time);
  }
  for (const Busy& span : run.timeline.spans) {
    if (span.begin < std::exchange(free_at[span.processor], span.end) || span.end > run.steps) return false;
    loads[span.processor] += span.end - span.begin;
  }
  return loads == run.loads && run.messages == run.timeline.messages.size();
}

std::string failure_of(const Error& error) {
  return error.what() + (" at " + std::to_string(error.location()->column));
}

TEST_CASE("the busiest processor gets the rows of the paper's tables", "[tree]") {
  const std::map<int, std::vector<std::size_t>> table = {
      {16, {8, 4, 2, 6, 3, 2}}, {18, {9, 5, 3, 6, 3, 2}}, {20, {10, 5, 3, 7, 3, 2}}};
  for (const auto& [m, expected] : table) {
    std::vector<std::size_t> rows;
    for (const Policy policy : {Policy::Leaves, Policy::All}) {
      for (const std::size_t size : {3, 7, 15}) rows.push_back(multiply(m, {size, policy}).busiest_tasks);
    }
    CHECK(rows == expected);
  }
}

TEST_CASE("steps and messages are those that a count by hand gives", "[tree]") {
  // 1, 2, trans and distr; then for each row distl, and for each entry trans, 20 products and 19 sums.
  const Run alone = multiply(20, {1, Policy::Leaves});
  CHECK(alone.steps == 4 + 20 * (1 + 20 * 40));
  CHECK(alone.messages == 0);
  CHECK(alone.busiest_tasks == 20);
  const Run leaves = multiply(20, {15, Policy::Leaves});
  CHECK(leaves.steps == 3 + 3 * (1 + 20 * 40));
  CHECK(leaves.messages == 4 + 28);

  // The three forms make one trip: two steps for each of a leaf's 8 items, 7 sums there, and one on each
  // level.
  const Run sweep = run_text("(in +):(aa id):(aa id)", vector_of(64, std::identity()), {15, Policy::Leaves});
  CHECK(sweep.steps == 16 + 7 + 3);
  CHECK(sweep.messages == 28);
}

TEST_CASE("auto keeps all processors at work, and sends nothing slight", "[tree]") {
  for (const int m : {16, 20, 23, 31}) {
    CAPTURE(m);
    const double on_15 = multiply(m, {15}).steps;
    CHECK(multiply(m, {3}).steps >= 4.5 * on_15);
    CHECK(on_15 <= 1.1 * multiply(m, {1}).steps / 15);
  }
  for (const auto& [function, x] : {std::pair("fib", "18"), {"(aa fact):iota", "200"}}) {
    const Run uneven = run_text(function, object(x), {15});
    CHECK(uneven.steps < work_of(uneven) / 11);
  }
  CHECK(run_text("fact", object("10"), {15}).messages == 0);
  CHECK(run_text("ip", object("<<1, 2, 3>, <4, 5, 6>>"), {15}).messages == 0);
}

TEST_CASE("an insert goes up the tree only if it is associative on its values", "[tree]") {
  const Object numbers = vector_of(600, [](int i) { return i * 37 % 101 - 50; });
  const Object pairs =
      Object::tabulate(600, [&](int i) { return Object::pair(Object::integer(i % 2 * 2 - 1), numbers[i]); });
  const Object truths = Object::tabulate(600, [](int i) { return Object::boolean(i % 7 == 0); });
  const std::vector<std::tuple<std::string, Object, bool>> cases = {
      {"(in +)", numbers, true},
      {"maximum", numbers, true},
      {"(in eq)", truths, true},
      {"(in [*:[1:1, 1:2], +:[*:[1:1, 2:2], 2:1]])", pairs, true},
      {"alternate", numbers, false},
      {"(in eq)", numbers, false},
      {"(in (eq:[2, '7'] -> '0'; +))", numbers, false},
      {"(in 2)", numbers.with_last(truths[0]), false},
      {"(in apndl)", numbers.with_last(object("<>")), false}};
  for (const auto& [function, x, is_spread] : cases) {
    for (const Policy policy : kPolicies) {
      CAPTURE(function, policy);
      const Run alone = run_text(function, x, {1});
      const Run spread = run_text(function, x, {15, policy});
      CHECK(spread.value == alone.value);
      CHECK((spread.steps < alone.steps / 3) == is_spread);
      CHECK(run_text(function + ":(aa id)", x, {15, policy}).value == alone.value);
    }
  }
}

TEST_CASE("a branch that loses, or a part after a ⊥, does no harm", "[tree][threads]") {
  for (const Policy policy : kPolicies) {
    const Options options{7, policy, 3, 1000};
    for (const std::string loser : {"spin", "loop", "tl", "(while '*t*'; *:[id, id])"}) {
      const Run result = run_text("(less:[fib, '0'] -> " + loser + "; fact)", object("10"), options);
      CHECK(result.value == Object::integer(3628800));
      CHECK(std::ranges::count(result.timeline.messages, Message::Kind::Cancel, &Message::kind) > 0);
    }
    const Run failed = run_text("[tl:fib, loop, loop]", object("15"), options);
    CHECK_CONTAINS(failed.bottom.value().what(), "`tl` gives ⊥");
  }
  // The test takes 3 steps and the winner 4, side by side. The loser works until the test ends.
  const Run race = run_text("(eq:[id, id] -> id:id:id:id; loop)", object("1"), {3, Policy::Leaves});
  CHECK(race.steps == 4);
  CHECK(race.loads == std::vector<std::uint64_t>{3, 4, 3});
}

TEST_CASE("every tree and policy gives the sequential result, and counts alike on any threads",
          "[tree][threads]") {
  constexpr int kPrograms = 400;
  int bottoms = 0;
  int spread = 0;
  for (int seed = 0; seed < kPrograms; ++seed) {
    test::RandomFp random(seed);
    Object x = random.object();
    const std::string text = to_source(random.function(x, 4));
    if (seed % 3 == 0) x = x.size() > 2 ? x.with_last(random.object()) : random.object();
    CAPTURE(seed, text, to_source(x));
    fp::Program program = random.program();
    program.main = fp::parse_function(program, {"function", text});
    std::string expected;
    try {
      expected = to_source(fp::Evaluator(program, {}).apply(program.main, x));
    } catch (const fp::Undefined& bottom) {
      expected = failure_of(bottom);
      ++bottoms;
    }
    for (const Policy policy : kPolicies) {
      Options options{(std::size_t{2} << seed % 6) - 1, policy, 1, 1 << 20};
      const Run one = run(program, x, options);
      options.threads = 3;
      const Run three = run(program, x, options);
      for (const Run* each : {&one, &three})
        REQUIRE((each->bottom ? failure_of(*each->bottom) : to_source(each->value)) == expected);
      REQUIRE(keeps_the_rules(one));
      REQUIRE(std::tie(one.steps, one.busiest_tasks, one.timeline) ==
              std::tie(three.steps, three.busiest_tasks, three.timeline));
      if (policy == Policy::Auto && one.messages > 0) ++spread;
    }
  }
  CHECK(bottoms > kPrograms / 20);
  CHECK(bottoms < kPrograms / 2);
  CHECK(spread > kPrograms / 10);
}

TEST_CASE("auto runs the fused program", "[tree]") {
  const auto steps = [](Policy policy) {
    return run_text("(aa 1):(aa [id, atom])", object("<1, 2, 3, 4>"), {1, policy}).steps;
  };
  CHECK(steps(Policy::All) == 12);
  CHECK(steps(Policy::Auto) == 4);
}

TEST_CASE("threads may extend one sequence at once", "[tree][threads]") {
  const Run result = run_text("(aa [1, length]:apndl:[fib:1, 2]):distr:[iota:'12', iota]", object("21"),
                              {15, Policy::Auto, 3});
  int before = 0;
  int last = 1;
  for (const Object& item : result.value.items()) {
    CHECK(item == Object::pair(Object::integer(last), Object::integer(22)));
    before = std::exchange(last, last + before);
  }
  CHECK(result.value.size() == 12);
}

TEST_CASE("a pool runs each part once, added ones too, and a worker runs one at a time", "[threads]") {
  const std::size_t size = GENERATE(1, 4);
  ThreadPool pool(size, ThreadPool::Stack::Usual);
  for (int round = 0; round < 50; ++round) {
    // ThreadSanitizer sees it if two threads share a worker.
    std::vector<std::size_t> sums(size);
    pool.run(1, [&](const ThreadPool::Ticket& part) {
      if (part.index < 99) pool.add_part(part);
      pool.fork(part, 2, true, [&](const ThreadPool::Ticket& half) { sums.at(half.worker) += part.index; });
    });
    CHECK(std::reduce(sums.begin(), sums.end()) == 99 * 100);
    const auto throws_from_7 = [](const ThreadPool::Ticket& part) {
      if (part.index >= 7) throw Error(std::to_string(part.index));
    };
    CHECK_THROWS_WITH(pool.run(100, throws_from_7), "7");
  }
}

}  // namespace
}  // namespace tiezip::tree
