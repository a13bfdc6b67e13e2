#include "prover/levels/comparators.hpp"
#include "prover/refute/draw.hpp"
#include "prover/smt/solver.hpp"
#include "prover/smt/validity.hpp"
#include "tests/support/catch.hpp"

using namespace tiezip;

namespace {

std::vector<Type> every_atom() {
  std::vector<Type> atoms{Type::modular(17), Type::modular(18446744069414584321U)};
  for (int base = 0; base < static_cast<int>(Base::Abstract); ++base) {
    if (static_cast<Base>(base) != Base::Mod) atoms.emplace_back(static_cast<Base>(base));
  }
  return atoms;
}

// Z3's meaning of one operator, on a sample of edge values, beside the evaluator's.
class Comparison {
 public:
  // How the operands are written: each form takes another path through the translation.
  enum class Operands { Constant, Chosen, Unbounded };

  Answer ask(Op op, const std::vector<Type>& types, Type target, Operands form) {
    ScalarFormula formula;
    for (int sample = 0; sample < (types.size() == 1 ? 24 : 40); ++sample) {
      std::vector<Value> values;
      std::vector<Term> terms;
      for (const Type type : types) {
        const bool is_amount = describe(op).form == Form::ByInteger && !values.empty();
        const std::vector<Value> edges = is_amount ? amounts(op, type) : edge_values(type);
        values.push_back(types.size() == 1 ? edges[sample % edges.size()] : dice_.one_of(edges));
        terms.push_back(written(values.back(), type, form));
      }
      const Term term = op == Op::Convert ? store_.convert(terms[0], target) : store_.apply(op, terms);
      formula.conclusions.push_back(
          {term, store_.constant(apply(op, types, values, term.type()), term.type())});
    }
    return decide(formula, budget_, 0);
  }

 private:
  static std::vector<Value> amounts(Op op, Type type) {
    std::vector<Value> values;
    for (const int amount : op == Op::Power ? std::vector{0, 1, 2, 3, 5, -1, -2}
                                            : std::vector{0, 1, 7, 8, 31, 32, 63, 64, 65, -1})
      values.push_back(number(type, amount));
    return values;
  }

  Term written(const Value& value, Type type, Operands form) {
    const Term constant = store_.constant(value, type);
    if (form == Operands::Constant) return constant;
    return store_.apply(Op::If, {store_.boolean(true), constant,
                                 form == Operands::Chosen ? constant : store_.variable("x", type)});
  }

  TermStore store_;
  Budget budget_;
  Dice dice_;
};

Term random_term(TermStore& store, Dice& dice, Type type, int depth) {
  if (depth == 0) {
    return dice.below(4) == 0 ? store.constant(dice.one_of(edge_values(type)), type)
                              : store.variable(std::string(1, "abc"[dice.below(3)]), type);
  }
  const auto operand = [&](Type wanted) {
    return random_term(store, dice, wanted, static_cast<int>(dice.below(depth)));
  };
  while (true) {
    const Operator& info = kOperators[dice.below(kOperators.size())];
    const Type other = dice.one_of<Type>({Base::Int, Base::Rat, Base::I8, Base::U16, Base::F32, Base::Bool});
    if (info.op == Op::Convert) return store.convert(operand(other), type);
    if (info.form == Form::Comparison && type == Base::Bool)
      return store.apply(info.op, {operand(other), operand(other)});
    if (!type.is_in(info.accepts) || info.form == Form::Comparison ||
        (info.op == Op::Abs && type == Base::Complex))
      continue;
    if (info.op == Op::If) return store.apply(Op::If, {operand(Base::Bool), operand(type), operand(type)});
    if (info.form == Form::ByInteger)
      return store.apply(info.op,
                         {operand(type), store.integer(static_cast<int>(dice.below(5)) - 1, Base::Int)});
    return info.arity() == 1 ? store.apply(info.op, {operand(type)})
                             : store.apply(info.op, {operand(type), operand(type)});
  }
}

}  // namespace

TEST_CASE("Z3 gives each operator the evaluator's value, or leaves it unknown") {
  using Operands = Comparison::Operands;
  Comparison comparison;
  for (const Operator& info : kOperators) {
    for (const Type type : every_atom()) {
      // The exact size of a complex number is seldom rational.
      if (info.op == Op::Convert || !type.is_in(info.accepts) ||
          (info.op == Op::Abs && type == Base::Complex))
        continue;
      for (const Operands form : {Operands::Constant, Operands::Chosen, Operands::Unbounded}) {
        std::vector<Type> types(info.arity(), type);
        if (info.op == Op::If) types[0] = Base::Bool;
        if (info.form == Form::ByInteger) types[1] = form == Operands::Chosen ? Base::I8 : Base::Int;
        INFO(info.name << " at " << type.to_string() << ", in form " << static_cast<int>(form));
        const Answer answer = comparison.ask(info.op, types, type, form);
        const bool is_basic = info.op <= Op::Multiply || info.op == Op::Negate || info.op == Op::Larger ||
                              info.op == Op::Smaller;
        const bool has_theory = is_basic || (type.is_in({kMachineIntegers, Base::Rat}) &&
                                             (info.op != Op::Power || form == Operands::Constant));
        CHECK((answer.is_valid() || (!has_theory && !answer.is_exact)));
      }
    }
  }
}

TEST_CASE("Z3 converts as the evaluator does, or leaves it unknown") {
  Comparison comparison;
  for (const Type from : every_atom()) {
    for (const Type to : every_atom()) {
      if (!from.is_in(convertible_to(to.base()))) continue;
      INFO(from.to_string() << " to " << to.to_string());
      const Answer answer = comparison.ask(Op::Convert, {from}, to, Comparison::Operands::Unbounded);
      const bool has_theory = from.is_in({Base::Bool, kIntegers}) && !to.is_in(kFloats);
      CHECK((answer.is_valid() || (!has_theory && !answer.is_exact)));
    }
  }
}

TEST_CASE("laws of int do not carry over to other types") {
  TermStore store;
  Budget budget;
  const auto grows = [&](Type type) {
    const Term x = store.variable("x", type);
    return is_valid(store,
                    {.left = store.apply(Op::Less, {x, store.apply(Op::Add, {x, store.integer(1, type)})})},
                    {}, budget);
  };
  CHECK(grows(Base::Int));
  CHECK(grows(Base::Rat));
  CHECK_FALSE(grows(Base::I32));
  CHECK_FALSE(grows(Base::F64));
}

TEST_CASE("a hypothesis about all fractions is not taken for one about all reals") {
  TermStore store;
  Budget budget;
  const Term x = store.variable("x", Base::Rat);
  const Proposition no_root{
      .bound = {x},
      .left = store.apply(Op::NotEqual, {store.apply(Op::Multiply, {x, x}), store.integer(2, Base::Rat)})};
  CHECK_FALSE(is_valid(store, {.left = store.boolean(false)}, {&no_root, 1}, budget));
}

TEST_CASE("a variable that the goal binds is not the free one of that name") {
  TermStore store;
  Budget budget;
  const Term x = store.variable("x", Base::Int);
  const Proposition is_zero{.left = x, .right = store.integer(0, Base::Int)};
  CHECK(is_valid(store, is_zero, {&is_zero, 1}, budget));
  CHECK_FALSE(is_valid(store, {.bound = {x}, .left = x, .right = is_zero.right}, {&is_zero, 1}, budget));
}

TEST_CASE("a normal form has the value of its term") {
  TermStore store;
  Budget budget;
  Dice dice;
  Evaluator evaluator(store, budget);
  const AssumedLaws none;
  const std::vector<Type> types{Base::Bool, Base::Int, Base::Rat,     Base::I8,
                                Base::U16,  Base::F32, Base::Complex, Type::modular(17)};
  for (int round = 0; round < 4000; ++round) {
    const Term term = random_term(store, dice, dice.one_of(types), 5);
    ScalarNormaliser normalise(store, none, {round % 2 == 0, round % 4 == 0}, budget);
    const Term normal = undo_comparators(store, normalise, normalise(term), budget);
    for (int sample = 0; sample < 6; ++sample) {
      Assignment values;
      for (const Term variable : variables_of(term))
        values[variable] = dice.one_of(edge_values(variable.type()));
      INFO("round " << round);
      REQUIRE(same(evaluator.evaluate(term, values), evaluator.evaluate(normal, values), term.type()));
    }
  }
}
