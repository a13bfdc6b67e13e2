// Times partial functions on the native engine, through run_function, beside the same recursions in C++.
// Arguments name the cases to run; without any, all run.

#include <algorithm>
#include <chrono>
#include <cstdio>

#include <fmt/format.h>

#include "bench/recursion/peers.hpp"
#include "rewriter/base/deep_stack.hpp"
#include "workspace/run.hpp"
#include "workspace/specs.hpp"

namespace tiezip::bench {
namespace {

using Int = Recursions::Int;
using Arguments = std::vector<Int>;

constexpr int kRepeats = 5;

struct Case {
  std::string name;
  Arguments arguments;
  Int (*peer)(const Recursions&, const Arguments&) = nullptr;  // none where it would take too long
};

std::vector<Case> cases() {
  const auto fib = [](const Recursions& all, const Arguments& a) { return all.fib(a[0]); };
  const auto choose = [](const Recursions& all, const Arguments& a) { return all.choose(a[0], a[1]); };
  const auto whole = [](const Recursions& all, const Arguments& a) { return all.whole(a[0]); };
  const auto queens = [](const Recursions& all, const Arguments& a) { return all.queens(a[0]); };
  const auto tak = [](const Recursions& all, const Arguments& a) { return all.tak(a[0], a[1], a[2]); };
  const auto ackermann = [](const Recursions& all, const Arguments& a) { return all.ackermann(a[0], a[1]); };
  return {{"queens", {10}, queens},
          {"queens", {13}, queens},
          {"fib", {30}, fib},
          {"fib", {40}, fib},
          {"fib", {46}},
          {"choose", {30, 14}, choose},
          {"choose", {36, 17}},
          {"whole", {30}, whole},
          {"whole", {46}},
          {"tak", {24, 16, 8}, tak},
          {"tak", {30, 20, 10}, tak},
          {"ackermann", {3, 10}, ackermann}};
}

struct Timing {
  Int value = 0;
  double seconds = 0;
};

Timing time_peer(const Case& chosen, const Recursions& peers) {
  Timing timing;
  std::array<double, kRepeats> times{};
  for (double& seconds : times) {
    const auto start = std::chrono::steady_clock::now();
    timing.value = chosen.peer(peers, chosen.arguments);
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  timing.seconds = times[kRepeats / 2];
  return timing;
}

Timing time_native(const Spec& spec, const Case& chosen, int threads) {
  GivenData data;
  for (const Int argument : chosen.arguments) data.emplace_back(DataText{std::to_string(argument)});
  const RunResult result = run_function(spec, {.function = chosen.name,
                                               .data = data,
                                               .engine = Engine::Native,
                                               .threads = threads,
                                               .repeat = kRepeats});
  return {static_cast<Int>(result.values.parts[0].get(0).as<Integer>().low_bits()), result.seconds};
}

// False if the answers differ.
bool report(const Spec& spec, const Case& chosen) {
  const Timing one = time_native(spec, chosen, 1);
  const Timing two = time_native(spec, chosen, 2);
  bool agree = one.value == two.value;
  fmt::print("| `{} {}` | {:.2f} | {:.2f} |", chosen.name, fmt::join(chosen.arguments, " "),
             1e3 * one.seconds, one.seconds / two.seconds);
  for (const Recursions& peers : {literal_recursions(), optimised_recursions()}) {
    const Timing peer = chosen.peer ? time_peer(chosen, peers) : one;
    agree = agree && peer.value == one.value;
    fmt::print(" {} |", chosen.peer ? fmt::format("{:.2f}", peer.seconds / one.seconds) : "");
  }
  fmt::print("\n");
  return agree;
}

int run(std::span<char*> names) {
  const auto spec = open_spec(TIEZIP_SOURCE_DIR "/library/recursion.pwl");
  fmt::print(
      "| call | one thread, ms | gain from a second | over `noipa` | over `-O3` |\n|---|---|---|---|---|\n");
  for (const Case& each : cases()) {
    if ((names.empty() || std::ranges::count(names, each.name) > 0) && !report(*spec, each)) {
      std::fputs("the answers differ\n", stderr);
      return 1;
    }
  }
  return 0;
}

}  // namespace
}  // namespace tiezip::bench

int main(int argc, char** argv) {
  int exit = 0;
  tiezip::on_deep_stack([&] { exit = tiezip::bench::run({argv + 1, argv + argc}); });
  return exit;
}
