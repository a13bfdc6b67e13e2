#include "exec/recursion/recursion.hpp"

#include <random>
#include <thread>

#include <fmt/format.h>

#include "exec/data/table.hpp"
#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "workspace/run.hpp"

namespace tiezip {
namespace {

const std::string kSpec = R"(import "recursion.pwl"
partial depth n = if n == 0 then 0 else 1 + depth (n - 1)
partial endless n = 1 + endless (n + 1)
partial factorial n = if n == 0 then 1 else n * factorial (n - 1)
partial guarded n = if n > 60 then 0 else if n < 2 then shl 1 n else shl 1 n - guarded (n // 2) * 0
partial skip n unused = if n == 0 then 7 else if n < 0 then unused else skip (n - 1) (forever n)
partial choose_late n a b = if n == 0 then a else choose_late (n - 1) b a
partial crossed n = if n < 1 then n == 0 else if n % 2 == 0 then (if a then b else false) else (if b then a else true)
  where a = crossed (n - 1); b = crossed (n - 2)
partial halves n = if n < 2 then (true, 0.5, 1i, u8 n) else (not a, x * 1.5 + y, z * w + 1, m + k + 100)
  where (a, x, z, m) = halves (n // 2); (b, y, w, k) = halves (n - 3)
partial paths m n = if n <= 0 then mod97 m else paths (m + 1) (n - 1) * paths m (n - 2) + 1
partial leaves k n = if n < 1 then k else leaves k (n - 1) + leaves k (n // 2)
partial forest n = if n < 1 then 0 else leaves 1 n + leaves 100 n + forest (n - 1)
lazy n = (skip n 0, choose_late (2 * n) (fib n) (forever n), pick (n >= 0) n (forever n))
mixed n = (crossed n, guarded (n * n), paths 2 n, halves n, gcd n 12, collatz 0 n)
total [x] = x
total (p | q) = total p + total q
fibs p = total (fib p)
third x = if x > 0 then gcd x 3 / 2 else 0
)";

struct Subject {
  Subject(const std::string& text, const std::string& name, Type type)
      : spec(test::spec_from(text)),
        function(Specialiser(*spec, store, Purpose::Running).generic_function(name, type)) {}

  // Holds the kernel to the evaluator on 0, 1, ... `most`, over and over.
  void check(RecursionKernel& kernel, int most, std::size_t length, int threads) {
    const Type type = function.parameters[0].type();
    Series inputs = Series::of_size(type, length, 1);
    Series outputs = Series::of_size(function.body.type(), length, 1);
    const auto input = [&](std::size_t i) { return number(type, Rational(Integer(most - i % (most + 1)))); };
    for (std::size_t i = 0; i < length; ++i) inputs.set(i, input(i));
    REQUIRE(kernel.run(inputs.columns, outputs.columns, threads));
    Budget budget;
    Evaluator evaluator(store, budget);
    evaluator.run_partial_functions();
    std::vector<Value> expected;
    for (std::size_t i = 0; i < length; ++i) {
      if (std::ssize(expected) <= most)
        expected.push_back(evaluator.evaluate(function.body, {{function.parameters[0], input(i)}}));
      const Value& value = expected[i % (most + 1)];
      if (!close(outputs.get(i), value, outputs.element))
        FAIL(to_source(outputs.get(i), outputs.element) << " is not " << to_source(value, outputs.element));
    }
  }

  std::shared_ptr<const Spec> spec;
  TermStore store;
  Abstraction function;
};

// Two functions that call each other. Each call lowers n, so all end.
class RandomFunctions {
 public:
  explicit RandomFunctions(unsigned seed) : dice_(seed) {}

  std::string pair(int number, bool only_sums) {
    number_ = number;
    std::string text;
    for (const char name : {'f', 'g'}) {
      text += fmt::format("partial {}{} n x = if n <= 0 then {} else {}\n", name, number, plain(),
                          only_sums ? sum() : expression(3));
    }
    return text;
  }

 private:
  std::string one_of(std::initializer_list<std::string> texts) {
    return texts.begin()[dice_() % texts.size()];
  }
  std::string plain() { return one_of({"x", "n", "3", "(x + 1)", "(x * 3 - n)", "(xor x 5)", "(x % 7)"}); }
  std::string call(const std::string& argument) {
    const std::string name = one_of({"f", "f", "g"});
    return fmt::format("({}{} (n - {}) {})", name, number_, 1 + dice_() % 3, argument);
  }
  std::string fill(const std::string& shape, const std::function<std::string()>& part) {
    std::string text;
    for (const char c : shape) text += c == '_' ? part() : std::string(1, c);
    return text;
  }
  std::string sum() {
    return fill(one_of({"_ + _ - x", "(if x % 3 == 0 then _ else 2 + _) + _"}),
                [&] { return call(plain()); });
  }
  std::string expression(int depth) {
    if (depth == 0) return dice_() % 2 == 0 ? plain() : call(plain());
    if (dice_() % 5 == 0) return call("(" + expression(depth - 1) + " + x)");
    const std::string shape = depth == 1 ? one_of({"(_ + _)", "(_ - _)", "(_ * _)", "(ge _ _)"})
                                         : one_of({"(_ + x)", "(xor _ _)", "(if _ % 2 == 0 then _ else x)",
                                                   "(if x > 2 && _ > 0 || n == 3 then n else _)"});
    return fill(shape, [&] { return expression(depth - 1); });
  }

  std::mt19937 dice_;
  int number_ = 0;
};

RunResult run(const std::string& function, const std::vector<std::string>& values, Engine engine) {
  static const auto spec = test::spec_from(kSpec);
  GivenData data;
  for (const std::string& text : values) data.emplace_back(DataText{text});
  return run_function(*spec, {.function = function, .data = data, .engine = engine, .threads = 3});
}

std::string first_value(const RunResult& result) {
  return to_source(result.values.parts[0].get(0), result.values.parts[0].element);
}

TEST_CASE("random partial functions give the evaluator's values", "[recursion]") {
  const auto [seed, type, vector_bytes] =
      GENERATE(table<unsigned, Base, int>({{1, Base::I64, 0}, {2, Base::I32, 32}, {3, Base::I16, 16}}));
  RandomFunctions random(seed);
  std::string text;
  for (int number = 0; number < 3; ++number) text += random.pair(number, number == 0);
  text += "all n = (f0 (n + 8) n, f1 n n, f2 n (n + 1))\n";
  INFO(text);
  Subject subject(text, "all", type);
  RecursionKernel kernel(subject.store, subject.function, vector_bytes);
  subject.check(kernel, 8, 5, 1);
  subject.check(kernel, 7, 2000, 3);
}

TEST_CASE("tuples, other types, and calls that decide each other run on vectors", "[recursion]") {
  Subject subject(kSpec, "mixed", Base::Int);
  RecursionKernel kernel(subject.store, subject.function);
  subject.check(kernel, 7, 3000, 2);
  CHECK(kernel.wide_calls() > 3000);
  // Here an arm that is not taken overflows.
  subject.check(kernel, 12, 64, 2);
}

TEST_CASE("a sum may hold calls that differ in a parameter which each passes on", "[recursion]") {
  Subject subject(kSpec, "forest", Base::U64);
  RecursionKernel kernel(subject.store, subject.function);
  subject.check(kernel, 40, 3, 2);
}

TEST_CASE("compiled code evaluates no argument that is not needed", "[recursion]") {
  Subject subject(kSpec, "lazy", Base::Int);
  RecursionKernel kernel(subject.store, subject.function);
  subject.check(kernel, 12, 64, 2);
}

TEST_CASE("the native engine gives known values, however deep the recursion", "[recursion]") {
  CHECK(first_value(run("queens", {"11"}, Engine::Native)) == "2680");
  CHECK(first_value(run("choose", {"28", "13"}, Engine::Native)) == "37442160");
  CHECK(first_value(run("whole", {"30"}, Engine::Native)) == "299303201");
  CHECK(first_value(run("tak", {"24", "16", "8"}, Engine::Native)) == "9");
  CHECK(first_value(run("depth", {"1000000"}, Engine::Native)) == "1000000");
  CHECK(first_value(run("fibs", {"30 1 2 31"}, Engine::Native)) == "2178311");
  CHECK_THROWS_WITH(run("fibs", {"1 2"}, Engine::Cube), Catch::Contains("`fib` is partial"));
}

TEST_CASE("what does not fit 64 bits is refused by native, and evaluated by auto", "[recursion]") {
  CHECK_THROWS_WITH(run("factorial", {"21"}, Engine::Native), Catch::Contains("does not fit 64 bits"));
  const RunResult result = run("factorial", {"21"}, Engine::Auto);
  CHECK(first_value(result) == "51090942171709440000");
  CHECK(result.engine == Engine::Evaluator);
  CHECK_THROWS_WITH(run("third", {"6"}, Engine::Native), Catch::Contains("rat has no fixed size"));
  CHECK(first_value(run("third", {"6"}, Engine::Auto)) ==
        first_value(run("third", {"6"}, Engine::Evaluator)));
}

TEST_CASE("a native recursion that never ends meets the limit, or is cancelled", "[recursion]") {
  CHECK_THROWS_WITH(run("endless", {"0"}, Engine::Native), Catch::Contains("limit of 1024 MiB"));
  std::atomic<bool> cancelled = false;
  Subject subject(kSpec, "ackermann 0 . forever", Base::Int);
  RecursionKernel kernel(subject.store, subject.function);
  kernel.load();
  Series numbers = Series::of_size(Base::Int, 1, 1);
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    cancelled = true;
  });
  CHECK_THROWS_AS(kernel.run(numbers.columns, numbers.columns, 2, &cancelled), Stopped);
}

}  // namespace
}  // namespace tiezip
