#include <cmath>
#include <complex>

#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "tests/native/support.hpp"
#include "tests/support/catch.hpp"

namespace tiezip::test {
namespace {

constexpr int kLevel = 10;

constexpr std::array kTypeNames = {"bool",
                                   "int",
                                   "i8",
                                   "i16",
                                   "i32",
                                   "i64",
                                   "u8",
                                   "u16",
                                   "u32",
                                   "u64",
                                   "f32",
                                   "f64",
                                   "c64",
                                   "c128",
                                   "mod2",
                                   "mod998244353",
                                   "mod4294967291",
                                   "mod4294967311",
                                   "mod18446744073709551557"};

// At most 32, so that every pair fits a list.
std::vector<Value> edge_values(Type type) {
  std::vector<Value> values;
  if (type.is_in(kComplexFloats)) {
    for (const double re : {0.0, 1.0, -2.5, 0.1, 7.0}) {
      for (const double im : {0.0, -1.0, 0.3, 4.0})
        values.push_back(convert(Value::of(std::complex(re, im)), Base::C128, type));
    }
  } else if (type.is_in(kRealFloats)) {
    for (const double size : {0.0, 1.0, 0.1, 2.5, 3.0, 127.5, 256.0, 0x1p31, 0x1p32, 0x1p63, 0x1p64, 1e-42,
                              5e-324, 1.7e308, HUGE_VAL, std::nan("")}) {
      for (const double sign : {1, -1}) values.push_back(convert(Value::of(sign * size), Base::F64, type));
    }
  } else {
    std::vector<Integer> numbers = {0,
                                    1,
                                    -1,
                                    2,
                                    -2,
                                    3,
                                    -7,
                                    8,
                                    31,
                                    32,
                                    63,
                                    64,
                                    3037000499,
                                    3037000500,
                                    0x123456789abcdef1,
                                    -0x3c6ef372fe94f82b};
    for (const int bits : {7, 15, 31, 32, 63}) {
      const Integer power = shift_left(Integer(1), bits);
      numbers.insert(numbers.end(), {power - 1, -power, 1 - power});
    }
    for (const Integer& whole : numbers) values.push_back(convert(Value::of(whole), Base::Int, type));
  }
  return values;
}

struct Case {
  Op op;
  std::vector<Type> operands;
  Type result;
  std::optional<Value> constant;  // in place of the last operand
};

std::vector<Case> cases_for(Type type) {
  std::vector<Case> cases;
  for (const Operator& known : kOperators) {
    if (!type.is_in(known.accepts)) continue;
    const Op op = known.op;
    switch (known.form) {
      case Form::Unary: cases.push_back({op, {type}, type}); break;
      case Form::Comparison: cases.push_back({op, {type, type}, Base::Bool}); break;
      case Form::Choice: cases.push_back({op, {Base::Bool, type, type}, type}); break;
      case Form::ToReal: cases.push_back({op, {type}, real_base(type.base())}); break;
      case Form::Binary:
        cases.push_back({op, {type, type}, type});
        if (op == Op::Multiply || op == Op::Divide || op == Op::FloorDivide) {
          for (const int constant : {0, -1, 3})
            cases.push_back({op, {type, type}, type, number(type, Rational(constant))});
        }
        break;
      case Form::ByInteger:
        for (const Base amount : {Base::I8, Base::U64}) cases.push_back({op, {type, amount}, type});
        cases.push_back({op, {type, Base::Int}, type, Value::of(Integer(7))});
        break;
      case Form::Conversion:
        for (const char* name : kTypeNames) {
          if (type.is_in(convertible_to(type_named(name).base())))
            cases.push_back({op, {type}, type_named(name)});
        }
    }
  }
  return cases;
}

Plan plan_for(const std::vector<Case>& cases) {
  Formula formula;
  std::vector<Type> results;
  for (const Case& tried : cases) {
    std::vector<std::size_t> operands;
    for (const Type type : tried.operands) operands.push_back(add_input(formula, type));
    if (tried.constant)
      operands.back() =
          add(formula, {Instruction::Form::Constant, tried.operands.back(), 0, *tried.constant});
    formula.outputs.push_back(add_apply(formula, tried.op, tried.result, operands));
    results.push_back(tried.result);
  }
  return plan_of({{kLevel, {MapStep{formula}}}}, formula.inputs, results);
}

// Empty if it is an int that does not fit 64 bits.
std::optional<Value> expected_value(const Case& tried, const std::vector<Value>& operands) {
  if (tried.operands[0] == Base::Int && (tried.op == Op::Power || tried.op == Op::ShiftLeft)) {
    const bool grows = abs(operands[0].as<Integer>()) > (tried.op == Op::Power ? 1 : 0);
    if (grows && convert(operands[1], tried.operands[1], Base::Int).as<Integer>() > 64) return std::nullopt;
  }
  Value value = apply(tried.op, tried.operands, operands, tried.result);
  if (tried.result == Base::Int && !value.as<Integer>().to_int64()) return std::nullopt;
  return value;
}

// Complex arithmetic may be fused, so it is held to a tolerance, and only where nothing overflows.
bool agrees(const Case& tried, const std::vector<Value>& operands, const Value& found,
            const Value& expected) {
  if (same(found, expected, tried.result)) return true;
  if (!tried.result.is_in(kComplexFloats) ||
      (tried.op != Op::Multiply && tried.op != Op::Divide && tried.op != Op::Power))
    return false;
  const auto a = convert(found, tried.result, Base::C128).as<std::complex<double>>();
  const auto b = convert(expected, tried.result, Base::C128).as<std::complex<double>>();
  if (tried.op == Op::Power && (!std::isfinite(std::abs(b)) || std::abs(std::log10(std::abs(b))) > 30 ||
                                abs(convert(operands[1], tried.operands[1], Base::Int).as<Integer>()) > 128))
    return true;
  return std::abs(a - b) <=
         std::abs(b) * (tried.result == Base::C64 ? 0x1p-23 : 0x1p-52) * (tried.op == Op::Power ? 128 : 4);
}

struct Trial {
  std::size_t which;
  std::size_t first_input;
  std::vector<Value> operands;
  std::optional<Value> expected;

  void put(std::vector<Column>& inputs, std::size_t index) const {
    for (std::size_t i = 0; i < operands.size(); ++i) inputs[first_input + i].set(index, operands[i]);
  }
};

std::vector<Trial> trials_for(const Case& tried, std::size_t which, std::size_t first_input) {
  const std::size_t arity = tried.operands.size();
  const std::vector<Value> lasts =
      tried.constant ? std::vector{*tried.constant} : edge_values(tried.operands.back());
  std::vector<Trial> trials;
  for (const Value& first : arity == 1 ? std::vector<Value>(1) : edge_values(tried.operands[arity - 2])) {
    for (const Value& last : lasts) {
      std::vector<Value> operands = {Value::of(trials.size() % 3 == 0), first, last};
      operands.erase(operands.begin(), operands.end() - arity);
      trials.push_back({which, first_input, operands, expected_value(tried, operands)});
    }
  }
  return trials;
}

std::string described(const Case& tried, const Trial& trial) {
  std::string text = fmt::format("{} to {} on", describe(tried.op).name, tried.result.to_string());
  for (std::size_t i = 0; i < trial.operands.size(); ++i)
    text += " " + to_source(trial.operands[i], tried.operands[i]);
  return text;
}

void check_operators(Type type, const NativeOptions& options) {
  const std::vector<Case> cases = cases_for(type);
  const Plan plan = plan_for(cases);
  std::vector<Column> inputs = columns_for(plan, plan.main.inputs);
  std::vector<Column> outputs = columns_for(plan, plan.main.outputs);
  std::vector<std::vector<Trial>> fitting(cases.size());
  std::vector<Trial> overflowing;
  for (std::size_t which = 0, first_input = 0; which < cases.size();
       first_input += cases[which++].operands.size()) {
    for (const Trial& trial : trials_for(cases[which], which, first_input)) {
      if (trial.expected) trial.put(inputs, fitting[which].size());
      (trial.expected ? fitting[which] : overflowing).push_back(trial);
    }
  }
  NativeKernel kernel(plan, options);
  REQUIRE(kernel.run(inputs, outputs, 1) == NativeOutcome::Done);
  for (const std::vector<Trial>& trials : fitting) {
    for (std::size_t index = 0; index < trials.size(); ++index) {
      const Trial& trial = trials[index];
      const Case& tried = cases[trial.which];
      const Value found = outputs[trial.which].get(index);
      if (agrees(tried, trial.operands, found, *trial.expected)) continue;
      FAIL_CHECK(described(tried, trial) << " gives " << to_source(found, tried.result) << ", not "
                                         << to_source(*trial.expected, tried.result));
      break;
    }
  }
  for (const Trial& trial : overflowing) {
    trial.put(inputs, 0);
    if (kernel.run(inputs, outputs, 1) != NativeOutcome::IntOverflow)
      FAIL(described(cases[trial.which], trial) << " overflows unnoticed");
    fitting[trial.which][0].put(inputs, 0);
  }
}

}  // namespace

TEST_CASE("each operator's generated code gives the evaluator's values on edge cases", "[operators]") {
  for (std::size_t i = 0; i < kTypeNames.size(); ++i) {
    CAPTURE(kTypeNames[i]);
    check_operators(type_named(kTypeNames[i]), {.vector_bytes = 64 >> i % 3});
  }
}

}  // namespace tiezip::test
