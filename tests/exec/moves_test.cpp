#include <random>
#include <set>

#include <fmt/core.h>

#include "exec/cube/cube.hpp"
#include "exec/data/input.hpp"
#include "exec/passes/pipeline.hpp"
#include "exec/passes/relabel.hpp"
#include "exec/plan/cost.hpp"
#include "exec/plan/lower.hpp"
#include "exec/plan/permutation.hpp"
#include "prover/claims/generated_claims.hpp"
#include "prover/guarantees/bit_permutation.hpp"
#include "prover/search/prove.hpp"
#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/random_family.hpp"

namespace tiezip {
namespace {

const std::string kMoves = R"(import "paper.pwl"
swap [x]     = [x]
swap (p | q) = q | p

ungray [x]     = [x]
ungray (p | q) = ungray p | ungray (rev q)

unup [x]       = [x]
unup (p | q)   = unup p | undown q
undown [x]     = [x]
undown (p | q) = undown q | unup p

transpose [x]                   = [x]
transpose ([x] | [y])           = [x] | [y]
transpose ((p >< q) | (u >< v)) = (transpose p >< transpose u) | (transpose q >< transpose v)

weave p q      = q >< p
halves (p | q) = (p, q)
woven [x]      = [x]
woven (p | q)  = weave (inv u) (inv v) where (u, v) = halves (q | p)

turn k [x]     = [x]
turn k (p | q) = if k % 2 == 0 then turn (k + 1) p | turn (k + 1) q else turn (k + 1) q >< turn (k + 1) p

blocks [x]     = [x]
blocks (p | q) = if len p < 4 then rev (p | q) else blocks p | blocks q

paired [x]     = [x]
paired (p | q) = second (pair p q) | paired' (pair p q)
pair x y       = (x, y)
second (x, y)  = y
paired' (x, y) = x

late [x]     = [x]
late (p | q) = if len p == 2 ^ 20 then rr p | q else late p | late q

twice [x]     = [x]
twice (p | q) = twice p | twice p

lopsided [x]     = [x]
lopsided (p | q) = rev p | q

smeared p = pi0 (first p) p
bumped p  = rev p + 1

sms' = HDF (><) square sms' wht pi1 (-) (+) pi0
placed p = p * 3 + iota p
ramp [x]      = [x + 1]
ramp (p >< q) = ramp (p + iota p * q) | inv (q - p)
shuffled [x]     = [x]
shuffled (p | q) = ls (p + q) | shuffled q
tangled [x]      = [x]
tangled (p >< q) = tangled p | knotted (q - p)
knotted [x]      = [x]
knotted (p | q)  = tangled q | inv (p * iota q)
)";

Value list_of(Type element, std::span<const Column> columns) {
  std::vector<Value> items(columns[0].size());
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = element_at(element, columns, i);
  return Value::of_items(std::move(items));
}

// A list, or a tuple of lists of atoms.
Value value_of(Type result, std::span<const Column> columns) {
  if (result.is_list()) return list_of(result.element(), columns);
  std::vector<Value> lists;
  for (const Column& column : columns)
    lists.push_back(list_of(result.parts()[lists.size()].element(), {&column, 1}));
  return Value::of_items(std::move(lists));
}

struct Specialised {
  std::shared_ptr<const Spec> spec;
  TermStore store;
  Budget budget;
  Specialiser specialiser;
  Abstraction function;

  Specialised(const std::string& source, const std::string& expression,
              const std::string& type = "mod998244353")
      : spec(test::spec_from(source)),
        specialiser(*spec, store, Purpose::Running),
        function(specialiser.function(expression, parse_scalar_type(type))) {}
};

// A function with verified factors, whose runs are held to its clauses and to the rules of the cube.
class Scheduled : public Specialised {
 public:
  using Specialised::Specialised;

  Plan plan(int level) { return lower(store, factors_, level); }
  std::vector<Plan> outlines(int last) { return outlines_by_level(store, factors_, last); }

  int checked_rounds(const Plan& plan) {
    Assignment lists;
    std::vector<Column> inputs;
    for (const Term list : function.parameters) {
      Series data = random_input(plan.level, 7, lists.size())->read(list.type().element(), no_progress);
      lists[list] = list_of(data.element, data.columns);
      std::ranges::move(data.columns, std::back_inserter(inputs));
    }
    std::map<std::pair<std::uint64_t, Label>, Label> partners;
    std::set<std::pair<std::uint64_t, Label>> senders;
    bool is_single_port = true;
    const auto trace = [&](std::uint64_t round, std::span<const Message> messages) {
      for (const Message& message : messages) {
        const Label from = message.from;
        const Label to = message.to;
        is_single_port = is_single_port && std::has_single_bit(from ^ to) &&
                         senders.emplace(round, from).second &&
                         partners.try_emplace({round, from}, to).first->second == to &&
                         partners.try_emplace({round, to}, from).first->second == from;
      }
    };
    const CubeRun run = run_on_cube(plan, inputs, {.trace = trace});
    CHECK(same(value_of(function.body.type(), run.outputs),
               Evaluator(store, budget).evaluate(function.body, lists), function.body.type()));
    CHECK(is_single_port);
    return static_cast<int>(run.rounds);
  }

 private:
  VerifiedFactors factors_ = verify_factors(store, analyse(store, function), budget);
};

bool has_route(const Plan& plan) {
  return std::ranges::any_of(plan.procedures, [](const Procedure& procedure) {
    return std::ranges::any_of(procedure.steps,
                               [](const PlanStep& step) { return std::holds_alternative<RouteStep>(step); });
  });
}

// By running the function on the indices themselves.
std::vector<std::uint64_t> sources_by_evaluation(Specialised& subject, int level) {
  std::vector<Value> indices(std::size_t{1} << level);
  for (std::uint64_t i = 0; i < indices.size(); ++i) indices[i] = Value::of(i);
  const Value moved =
      Evaluator(subject.store, subject.budget)
          .evaluate(subject.function.body, {{subject.function.parameters[0], Value::of_items(indices)}});
  std::vector<std::uint64_t> sources;
  for (const Value& item : moved.items()) sources.push_back(item.as<std::uint64_t>());
  return sources;
}

// Any answer must be right. Gives whether there is one.
bool check_bit_permutation(Specialised& subject, int level) {
  const std::optional<BitPermutation> bits = bit_permutation_of(subject.function, level);
  if (!bits) return false;
  std::vector<std::uint64_t> sources(std::size_t{1} << level);
  for (std::size_t i = 0; i < sources.size(); ++i)
    sources[i] = permutation::source_of({bits->source_bits, bits->flips}, i);
  CHECK(sources == sources_by_evaluation(subject, level));
  return true;
}

// A composition of moves and factors on the lists named, with maps of two lists among them.
std::string random_composition(std::mt19937_64& random, int depth, std::string_view lists, bool has_routes) {
  static const std::vector<std::string> kFunctions = {"ls",   "rs",   "rev",      "inv",    "inv", "swap",
                                                      "fft",  "ifft", "fft",      "sms'",   "rr",  "placed",
                                                      "ramp", "wht",  "shuffled", "tangled"};
  if (depth == 0) return {lists[random() % lists.size()]};
  const std::string inner = random_composition(random, depth - 1, lists, has_routes);
  if (random() % 4 == 0)
    return fmt::format("({} - 2 * {})", inner, random_composition(random, depth / 2, lists, has_routes));
  return fmt::format("({} {})", kFunctions[random() % (kFunctions.size() - (has_routes ? 0 : 2))], inner);
}

TEST_CASE("permutations of bits are recognised however they are written") {
  for (const char* function : {"id", "ls", "rs", "rev", "inv", "rev'", "ls'", "swap", "transpose", "woven",
                               "turn 3", "blocks", "paired", "gray . ungray", "ls . ls . rev . inv"}) {
    Specialised subject(kMoves, function, "u64");
    for (int level = 0; level <= 7; ++level) {
      CAPTURE(function, level);
      CHECK(check_bit_permutation(subject, level));
    }
    CHECK(bit_permutation_of(subject.function, 40));
  }
}

TEST_CASE("near misses are no permutations of bits") {
  for (const char* function :
       {"rr", "rl", "gray", "twice", "lopsided", "smeared", "bumped", "max", "rev . square", "placed"}) {
    Specialised subject(kMoves, function, "u64");
    for (int level = 0; level <= 7; ++level) {
      CAPTURE(function, level);
      CHECK((!check_bit_permutation(subject, level) || level < 2));
    }
  }
  const Specialised late(kMoves, "late");
  CHECK(bit_permutation_of(late.function, 20));
  CHECK_FALSE(bit_permutation_of(late.function, 21));
  CHECK_FALSE(bit_permutation_of(late.function, 40));
}

TEST_CASE("moves and convolutions keep to their rounds") {
  const auto [function, per_level] = GENERATE(table<const char*, int>({{"ls", 1},
                                                                       {"rs", 1},
                                                                       {"ls . ls . rev . inv", 1},
                                                                       {"inv . inv", 0},
                                                                       {"unup . up", 0},
                                                                       {"rev . square . rev", 0},
                                                                       {"rs . wht . ls", 1},
                                                                       {"inv . placed . inv", 0},
                                                                       {"ifft . fft", 2},
                                                                       {"fft . rev", 2},
                                                                       {"convolve", 3}}));
  Scheduled subject(kMoves, function);
  for (int level = 0; level <= 8; ++level) {
    CAPTURE(function, level);
    CHECK(subject.checked_rounds(relabel(subject.plan(level))) <= per_level * level);
  }
}

TEST_CASE("a plan that relabelling does not shorten stays as it is") {
  const Plan plan = Scheduled(kMoves, "fft").plan(6);
  CHECK(relabel(plan).procedures == plan.procedures);
}

TEST_CASE("relabelling keeps the values of random compositions, and never adds a round", "[heavy]") {
  std::mt19937_64 random(3);
  int shortened = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const bool has_routes = trial % 2 == 0;
    const std::string shared = random_composition(random, 2, "pq", has_routes);
    const std::string result = random_composition(random, 2 + trial % 4, "pquu", has_routes);
    const std::string source = fmt::format("{}f p q = (pi0 {} (p + q){}) where u = {}\n", kMoves, result,
                                           trial % 3 == 0 ? ", u" : "", shared);
    INFO(source.substr(kMoves.size()));
    Scheduled subject(source, "f");
    const std::vector<Plan> outlines = subject.outlines(6);
    for (const int level : {0, 1, 2, 3, 5, 6}) {
      CAPTURE(level);
      const Plan plan = subject.plan(level);
      const Plan relabelled = relabel(plan);
      const int before = subject.checked_rounds(plan);
      shortened += subject.checked_rounds(relabelled) < before ? 1 : 0;
      const int after =
          subject.checked_rounds(run_passes(plan, subject.budget, {.validates_each_pass = true}));
      const auto foreseen = static_cast<int>(cost_of(run_passes(outlines[level], subject.budget)).rounds);
      CHECK(cost_of(relabelled).rounds <= cost_of(plan).rounds);
      CHECK((has_route(relabelled) ? after <= foreseen : after == foreseen));
    }
  }
  CHECK(shortened > 30);
}

TEST_CASE("random mixed families agree with the evaluator in under 4n rounds", "[heavy]") {
  int routed = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const test::RandomFamily family = test::random_mixed_family(seed);
    INFO(family.source);
    Scheduled subject(family.source, family.function, family.type);
    for (int level = 0; level <= 7; ++level) {
      CAPTURE(level);
      CHECK(subject.checked_rounds(relabel(subject.plan(level))) < std::max(4 * level, 1));
    }
    routed += has_route(subject.plan(7)) ? 1 : 0;
  }
  CHECK(routed > 5);
  CHECK(routed < 55);
}

TEST_CASE("the kernel proves the factors of random mixed families") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const test::RandomFamily family = test::random_mixed_family(seed);
    INFO(family.source);
    Specialised subject(family.source, family.function, family.type);
    const Analysis analysis = analyse(subject.store, subject.function);
    for (const Statement& claim :
         claims_of_factors(subject.store, subject.function, analysis.calls.at(0).factors))
      CHECK(prove(subject.store, claim, {}, {}, subject.budget).theorem);
  }
}

}  // namespace
}  // namespace tiezip
