#include "exec/native/butterfly.hpp"

#include <array>
#include <complex>

namespace tiezip::native {
namespace {

// The factors of the two inputs, and of 1, in a sum.
using Linear = std::array<std::optional<Factor>, 3>;
constexpr std::size_t kOne = 2;

bool is_factor(const Linear& sum) { return !sum[0] && !sum[1]; }

std::optional<Linear> times(Linear sum, const Factor& factor) {
  for (std::optional<Factor>& term : sum) {
    if (!term) continue;
    term = term->times(factor);
    if (!term) return std::nullopt;
  }
  return sum;
}

std::optional<Linear> plus(Linear sum, const std::optional<Linear>& other) {
  for (std::size_t i = 0; other && i < sum.size(); ++i) {
    if (sum[i] && (*other)[i]) return std::nullopt;
    if (!sum[i]) sum[i] = (*other)[i];
  }
  return other ? std::optional(sum) : std::nullopt;
}

Factor minus_one(Type type) { return {type, number(type, Rational(-1))}; }

std::optional<Linear> linear_of(const Instruction& instruction, const std::vector<Linear>& earlier) {
  const Type type = instruction.type;
  Linear sum;
  if (instruction.form == Instruction::Form::Input) sum[instruction.index] = Factor::root(type, 0);
  if (instruction.form == Instruction::Form::Root) sum[kOne] = Factor::root(type, instruction.index);
  if (instruction.form == Instruction::Form::Constant && instruction.constant != number(type, Rational(0)))
    sum[kOne] = Factor::constant(type, instruction.constant);
  if (instruction.form != Instruction::Form::Apply)
    return sum[0] || sum[1] || sum[kOne] ? std::optional(sum) : std::nullopt;
  const Linear& a = earlier[instruction.operands.front()];
  const Linear& b = earlier[instruction.operands.back()];
  const Op op = instruction.op;
  if (op == Op::Add) return plus(a, b);
  if (op == Op::Subtract) return plus(a, times(b, minus_one(type)));
  if (op == Op::Negate) return times(a, minus_one(type));
  if (op == Op::Multiply && is_factor(a)) return times(b, *a[kOne]);
  if (!is_factor(b)) return std::nullopt;
  if (op == Op::Multiply) return times(a, *b[kOne]);
  if (op == Op::Divide) return times(a, b[kOne]->inverse());
  if (op == Op::Conj) return Linear{std::nullopt, std::nullopt, b[kOne]->conjugate()};
  return std::nullopt;
}

bool is_moderate(const Factor& factor) {
  if (factor.type.is_in(Base::Mod)) return true;
  const double size =
      std::abs(convert(factor.coefficient, factor.type, Base::C128).as<std::complex<double>>());
  return size >= 0.5 && size <= 2;
}

}  // namespace

std::optional<Butterfly> butterfly_of(const Formula& formula) {
  if (formula.inputs.size() != 2 || formula.outputs.size() != 2) return std::nullopt;
  const Type type = formula.inputs[0];
  if (!type.is_in({kComplexFloats, Base::Mod})) return std::nullopt;
  std::vector<Linear> values;
  for (const Instruction& instruction : formula.code) {
    const std::optional<Linear> value =
        instruction.type == type ? linear_of(instruction, values) : std::nullopt;
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  const Linear& low = values[formula.outputs[0]];
  const Linear& high = values[formula.outputs[1]];
  for (const Linear* sum : {&low, &high}) {
    const auto& [a, b, constant] = *sum;
    if (!a || !b || constant || !is_moderate(*a) || !is_moderate(*b)) return std::nullopt;
  }
  const Factor before = *low[1] * low[0]->inverse();
  const Factor expected = minus_one(type) * before * *high[0];
  // Adding 0 gives all zeros one sign.
  const auto plain = [&](const Factor& factor) {
    return apply(Op::Add, std::array{type, type}, std::array{factor.coefficient, number(type, Rational(0))},
                 type);
  };
  if (low[0]->turn != 0 || expected.turn != high[1]->turn || plain(expected) != plain(*high[1]))
    return std::nullopt;
  return Butterfly{before, *low[0], *high[0]};
}

}  // namespace tiezip::native
