#include <algorithm>
#include <numeric>

#include "tests/native/support.hpp"
#include "tests/support/catch.hpp"

namespace tiezip::test {
namespace {

using Row = std::vector<Type>;

// Plans with any step anywhere, which no lowering would make. Elements change between two rows of types.
class RandomPlan {
 public:
  RandomPlan(std::uint64_t seed, int level, bool forks) : random_(seed), forks_(forks) {
    const std::vector<std::string> names = {"u8",  "i16",          "u32",
                                            "i64", "mod998244353", "mod18446744069414584321"};
    for (Row& row : rows_) {
      for (std::size_t atoms = 1 + below(2); atoms > 0; --atoms)
        row.push_back(type_named(names[below(names.size())]));
    }
    for (int at = 0; at <= level; ++at) {
      for (int function = 0; function < kFunctions; ++function)
        procedures_.push_back(procedure(at, at == level));
    }
  }

  Plan plan() const { return plan_of(procedures_, rows_[0], rows_[1]); }

 private:
  static constexpr int kFunctions = 2;

  std::size_t below(std::size_t count) { return random_() % count; }

  // Each output depends on two inputs, on their order and on the position.
  static Formula formula(const Row& from, const Row& to, std::size_t elements, int order_level) {
    Formula formula;
    for (std::size_t i = 0; i < elements * from.size(); ++i) add_input(formula, from[i % from.size()]);
    const std::size_t inputs = formula.inputs.size();
    for (std::size_t i = 0; i < elements * to.size(); ++i) {
      const Type type = to[i % to.size()];
      const auto input = [&](std::size_t which) {
        return add_apply(formula, Op::Convert, type, {which % inputs});
      };
      const std::size_t place = type.is_in(Base::Mod)
                                    ? add(formula, {Instruction::Form::Root, type, std::size_t(order_level)})
                                    : add(formula, {Instruction::Form::Position, type});
      const Op mix = !type.is_in(Base::Mod) ? Op::Add : i % 2 == 0 ? Op::Multiply : Op::Divide;
      const std::size_t mixed = add_apply(formula, mix, type, {input(i), place});
      formula.outputs.push_back(inputs == 1 ? mixed
                                            : add_apply(formula, i % 2 == 0 ? Op::Subtract : Op::Add, type,
                                                        {mixed, input(i + 1 + inputs / 3)}));
    }
    return formula;
  }

  PlanStep permutation(int level) {
    std::vector<int> bits(level);
    std::iota(bits.begin(), bits.end(), 0);
    for (int bit = 1; bit < level; ++bit) std::swap(bits[bit], bits[below(bit + 1)]);
    return PermuteStep{bits, below(std::size_t{1} << level)};
  }

  PlanStep route(int level) {
    std::vector<std::uint32_t> sources(std::size_t{1} << level);
    std::iota(sources.begin(), sources.end(), 0);
    for (std::size_t i = 1; i < sources.size(); ++i) std::swap(sources[i], sources[below(i + 1)]);
    return RouteStep{sources};
  }

  Procedure procedure(int level, bool is_root) {
    Procedure made{level};
    const auto bit = [&] { return static_cast<int>(below(level)); };
    if (level > 0) {
      const std::size_t low = (level - 1) * kFunctions + below(kFunctions);
      made.steps.emplace_back(SplitStep{bit(), low, forks_ && below(3) == 0 ? low ^ 1 : low});
      const auto insert = [&](PlanStep step) {
        made.steps.insert(made.steps.begin() + below(made.steps.size() + 1), std::move(step));
      };
      if (below(3) != 0) insert(ExchangeStep{bit(), formula(rows_[0], rows_[0], 2, level)});
      if (below(4) == 0) insert(permutation(level));
      if (forks_ && below(6) == 0) insert(route(level));
    }
    if (is_root && level > 0 && below(2) == 0) {
      made.steps.emplace_back(ExchangeStep{bit(), formula(rows_[0], rows_[1], 2, level)});
    } else if (is_root) {
      made.steps.emplace_back(MapStep{formula(rows_[0], rows_[1], 1, level)});
    }
    return made;
  }

  std::mt19937_64 random_;
  bool forks_;
  std::array<Row, 2> rows_;
  std::vector<Procedure> procedures_;
};

}  // namespace

TEST_CASE("random plans give the cube's values at every vector width and cache size", "[plans]") {
  const std::array levels = {0, 1, 2, 3, 4, 5, 6, 7, 9, 12, 15};
  for (std::size_t seed = 0; seed < levels.size(); ++seed) {
    CAPTURE(seed);
    const int level = levels[seed % levels.size()];
    check_against_cube(RandomPlan(seed, level, seed % 2 == 0 || level < 7).plan(),
                       {.vector_bytes = 16 << seed % 3, .cache_bytes = 512 << seed % 4});
  }
}

}  // namespace tiezip::test
