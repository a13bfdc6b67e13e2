#include "exec/native/formula_text.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "exec/native/loose.hpp"

namespace tiezip::native {
namespace {

// Larger constant exponents take the runtime's loop.
constexpr std::int64_t kLargestUnrolledExponent = 64;

std::string_view function_for(Op op) {
  switch (op) {
    case Op::If: return "select";
    case Op::Or:
    case Op::Larger: return "larger";
    case Op::And:
    case Op::Smaller: return "smaller";
    case Op::Equal: return "equal";
    case Op::NotEqual: return "unequal";
    case Op::Less: return "less";
    case Op::LessEqual: return "at_most";
    case Op::Greater: return "greater";
    case Op::GreaterEqual: return "at_least";
    case Op::Add: return "add";
    case Op::Subtract: return "subtract";
    case Op::Multiply: return "multiply";
    case Op::Divide: return "divide";
    case Op::FloorDivide: return "floor_divide";
    case Op::Modulo: return "modulo";
    case Op::Negate: return "negate";
    case Op::Power: return "power";
    case Op::Not: return "invert";
    case Op::Xor: return "bit_xor";
    case Op::BitAnd: return "bit_and";
    case Op::BitOr: return "bit_or";
    case Op::ShiftLeft: return "shift_left";
    case Op::ShiftRight: return "shift_right";
    case Op::Convert: return "from";
    case Op::Abs:
    case Op::Sqrt:
    case Op::Exp:
    case Op::Log:
    case Op::Sin:
    case Op::Cos:
    case Op::Conj:
    case Op::Re:
    case Op::Im: break;
  }
  return describe(op).name;
}

// An instruction's value. Constants and factors get a name only when something needs them in a vector.
struct Operand {
  Type type;
  Name name;
  std::optional<Value> constant;
  std::optional<Factor> factor;
};

class FormulaWriter {
 public:
  FormulaWriter(KernelText& text, const Positions& positions, Liberties liberties)
      : text_(text), positions_(positions), liberties_(liberties) {}

  std::vector<Name> write(const Formula& formula, const std::vector<Name>& inputs) {
    for (const Instruction& instruction : formula.code) values_.push_back(evaluate(instruction, inputs));
    std::vector<Name> outputs;
    outputs.reserve(formula.outputs.size());
    for (const std::size_t output : formula.outputs) {
      const bool is_input = formula.code[output].form == Instruction::Form::Input;
      const bool is_wide = liberties_.leaves_masks_wide && values_[output].type == Base::Bool;
      outputs.push_back(is_input || is_wide || is_loose(values_[output].type)
                            ? loose_name_of(values_[output])
                            : in_stored_width(values_[output]));
    }
    return outputs;
  }

  std::array<Name, 2> butterfly(const Name& a, const Name& b, const Factor& factor) {
    const std::vector<Operand> operands = {{factor.type, a}, {factor.type, scale(b, factor)}};
    return {sum(Op::Add, operands), sum(Op::Subtract, operands)};
  }

  Name product_by(const Name& name, const Factor& factor) { return scale(name, factor); }
  Name product_by(Type type, const Name& name, const Name& multiplier) {
    return times(type, name, multiplier);
  }

 private:
  Operand evaluate(const Instruction& instruction, const std::vector<Name>& inputs) {
    const Type type = instruction.type;
    switch (instruction.form) {
      case Instruction::Form::Input: return {type, inputs[instruction.index]};
      case Instruction::Form::Constant:
        return {type, {}, instruction.constant, Factor::constant(type, instruction.constant)};
      case Instruction::Form::Position: return position(type);
      case Instruction::Form::Root: return {.type = type, .factor = Factor::root(type, instruction.index)};
      case Instruction::Form::Apply: break;
    }
    std::vector<Operand> operands;
    operands.reserve(instruction.operands.size());
    for (const std::size_t operand : instruction.operands) operands.push_back(values_[operand]);
    if (std::optional<Operand> cheaper = by_multiplying(instruction.op, operands)) return *cheaper;
    if (instruction.op == Op::Add || instruction.op == Op::Subtract)
      return {type, sum(instruction.op, operands)};
    return {type, call(instruction.op, operands, type)};
  }

  bool is_loose(Type type) const { return liberties_.leaves_residues_loose && may_be_loose(type); }

  Name sum(Op op, const std::vector<Operand>& operands) {
    const Type type = operands[0].type;
    const Name a = loose_name_of(operands[0]);
    const Name b = loose_name_of(operands[1]);
    if (is_loose(type)) return loose_sum(text_, type, a, b, op == Op::Subtract);
    if (op == Op::Subtract && type.is_in(kRealFloats) && liberties_.subtracts_aside)
      return text_.call(type, "subtract_aside", {a, b});
    if (const auto product = products_.find(b); product != products_.end()) {
      const Name both = text_.call(type, "add_scaled", {a, product->second.first, product->second.second});
      return op == Op::Add ? both : text_.call(type, "mirror", {a, both});
    }
    return text_.call(type, function_for(op), {a, b});
  }

  Name times(Type type, const Name& name, const Name& multiplier) {
    if (is_loose(type)) return loose_product(text_, type, name, multiplier);
    Name product = text_.call(type, "scale", {name, multiplier});
    if (liberties_.fuses_butterflies && type.is_in(kComplexFloats)) products_[product] = {name, multiplier};
    return product;
  }

  Operand position(Type type) {
    const Type counter = positions_.counter;
    std::vector<Value> known;
    for (const std::uint64_t lane : positions_.known)
      known.push_back(convert(Value::of(lane), Base::U64, positions_.moving ? counter : type));
    if (!positions_.moving) return {type, text_.constant(type, known)};
    const Name moving = text_.call(counter, "splat", {positions_.moving()});
    return {type,
            text_.call(type, "from", {text_.call(counter, "add", {text_.constant(counter, known), moving})})};
  }

  Name call(Op op, const std::vector<Operand>& operands, Type result) {
    if (op == Op::If) {
      const Name condition = name_of(operands[0]);
      const Name chosen = in_stored_width(operands[1]);
      return text_.value(fmt::format("select({}, {}, {})", condition, chosen, in_stored_width(operands[2])));
    }
    std::vector<Name> names(operands.size());
    std::ranges::transform(operands, names.begin(), [&](const Operand& operand) { return name_of(operand); });
    if (op == Op::Convert && operands[0].type == Base::Bool)
      names[0] = text_.call(Base::Bool, "number", names);
    return text_.call(op == Op::Convert ? result : operands[0].type, function_for(op), names);
  }

  std::optional<Operand> by_multiplying(Op op, const std::vector<Operand>& operands) {
    const Operand& first = operands[0];
    const Operand& last = operands.back();
    if (op == Op::Multiply) return product(first, last);
    if (op == Op::Divide && last.factor)
      return product(first, {.type = last.type, .factor = last.factor->inverse()});
    if (op == Op::Conj && first.factor)
      return Operand{.type = first.type, .factor = first.factor->conjugate()};
    if (op == Op::Power && last.constant) {
      const auto exponent = convert(*last.constant, last.type, Base::Int).as<Integer>();
      if (exponent > 0 && exponent <= kLargestUnrolledExponent) return power(first, exponent.low_bits());
    }
    return std::nullopt;
  }

  // In the evaluator's order, which fixes the bits of a float.
  Operand power(Operand square, std::uint64_t exponent) {
    std::optional<Operand> result;
    for (; exponent > 1; exponent /= 2, square = product(square, square)) {
      if (exponent % 2 == 1) result = result ? product(*result, square) : square;
    }
    return result ? product(*result, square) : square;
  }

  Operand product(const Operand& a, const Operand& b) {
    if (a.factor && b.factor) {
      if (const std::optional<Factor> both = a.factor->times(*b.factor))
        return {.type = a.type, .factor = both};
    }
    if (b.factor) return {a.type, scale(loose_name_of(a), *b.factor)};
    if (a.factor) return {a.type, scale(loose_name_of(b), *a.factor)};
    return {a.type, call(Op::Multiply, {a, b}, a.type)};
  }

  bool moves(const Factor& factor) const { return factor.turn != 0 && positions_.multiplier; }

  // One value if all lanes have the same.
  std::vector<Value> known_values(const Factor& factor) const {
    std::vector<Value> values;
    for (const std::uint64_t position : positions_.known) values.push_back(factor.at(position));
    if (std::ranges::count(values, values[0]) == std::ssize(values)) values.resize(1);
    return values;
  }

  Name scale(const Name& name, const Factor& factor) {
    const Type type = factor.type;
    if (moves(factor)) return times(type, name, positions_.multiplier(factor));
    std::vector<Value> values = known_values(factor);
    if (values.size() == 1 && type.is_in(kComplexFloats)) {
      const auto value = convert(values[0], type, Base::C128).as<std::complex<double>>();
      if (value == 1.0) return name;
      if (value.imag() == 0) return text_.call(type, "stretch", {name, text_.constant(type, values)});
      if (value.real() == 0 && std::abs(value.imag()) == 1)
        return text_.call(type, value.imag() > 0 ? "times_i" : "times_minus_i", {name});
    }
    if (values == std::vector{number(type, Rational(1))}) return name;
    for (Value& value : values) value = as_multiplier(type, value);
    return times(type, name, text_.constant(type, values));
  }

  Name name_of(const Operand& operand) { return reduced(text_, operand.type, loose_name_of(operand)); }

  Name loose_name_of(const Operand& operand) {
    if (operand.constant) return text_.constant(operand.type, {&*operand.constant, 1});
    if (!operand.factor) return operand.name;
    if (!moves(*operand.factor)) return text_.constant(operand.type, known_values(*operand.factor));
    if (operand.type.is_in(kComplexFloats)) return positions_.multiplier(*operand.factor);
    return scale(text_.call(operand.type, "one", {}), *operand.factor);
  }

  // A bool is a mask as wide as what was compared, until it has to match another.
  Name in_stored_width(const Operand& operand) {
    return operand.type == Base::Bool ? text_.call(Base::Bool, "narrow", {name_of(operand)})
                                      : name_of(operand);
  }

  KernelText& text_;
  const Positions& positions_;
  Liberties liberties_;
  std::vector<Operand> values_;
  std::map<Name, std::pair<Name, Name>> products_;  // that a sum may take in
};

}  // namespace

std::vector<Name> write_formula(KernelText& text, const Formula& formula, const std::vector<Name>& inputs,
                                const Positions& positions, Liberties liberties) {
  return FormulaWriter(text, positions, liberties).write(formula, inputs);
}

std::array<Name, 2> write_butterfly(KernelText& text, const Name& a, const Name& b, const Factor& factor,
                                    Liberties liberties) {
  return FormulaWriter(text, {.known = {1}}, liberties).butterfly(a, b, factor);
}

Name write_product(KernelText& text, const Name& name, const Factor& factor, Liberties liberties) {
  return FormulaWriter(text, {.known = {1}}, liberties).product_by(name, factor);
}

Name write_product(KernelText& text, Type type, const Name& name, const Name& multiplier,
                   Liberties liberties) {
  return FormulaWriter(text, {}, liberties).product_by(type, name, multiplier);
}

}  // namespace tiezip::native
