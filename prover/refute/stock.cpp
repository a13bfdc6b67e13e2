#include "prover/refute/stock.hpp"

namespace tiezip {
namespace {

using Label = std::size_t;
// An operator on the labels below `size`.
using TableRule = Label (*)(Label x, Label y, Label size);

// The maps t -> a * t + b, composed: modulo 2 a monoid, and modulo 3 with a != 0 the group of a triangle.
Label compose_affine(Label x, Label y, Label size) {
  if (size == 6) return (x / 3 + y / 3) % 2 * 3 + (x + (1 + x / 3) * y) % 3;
  return size == 4 ? ((x | y) & 2) + ((x + (x < 2 ? y : 0)) & 1) : (x == 0 ? y : x);
}

constexpr auto kBinaryRules = std::to_array<TableRule>({
    [](Label x, Label y, Label size) { return (x + y) % size; },
    [](Label x, Label y, Label size) { return (x + y) % size; },
    [](Label x, Label y, Label size) { return x * y % size; },
    [](Label x, Label y, Label size) { return (x + size - y) % size; },
    [](Label x, Label y, Label size) { return (size + 1) / 2 * (x + y) % size; },
    [](Label x, Label y, Label size) { return std::min(x + y, size - 1); },
    [](Label x, Label y, Label) { return std::max(x, y); },
    [](Label x, Label y, Label) { return std::min(x, y); },
    [](Label x, Label y, Label) { return y == 0 ? x : y; },
    [](Label x, Label y, Label) { return x == y || y == 0 ? x : (x == 0 ? y : 0); },
    compose_affine,
    compose_affine,
    compose_affine,
});

constexpr auto kUnaryRules = std::to_array<TableRule>({
    [](Label x, Label, Label size) { return (x + 1) % size; },
    [](Label x, Label, Label size) { return (size - x) % size; },
    [](Label x, Label, Label size) { return 2 * x % size; },
    [](Label x, Label, Label size) { return size - 1 - x; },
    [](Label x, Label, Label) { return std::min<Label>(x, 1); },
});

std::vector<Value> draw_table(const Function& function, const Carrier& carrier, Dice& dice) {
  const std::size_t rows = carrier.count(Type::tuple(function.parameters));
  const std::size_t size = carrier.count(function.result);
  const std::size_t arity = function.parameters.size();
  const bool is_operator = arity <= 2 && std::ranges::count(function.parameters, function.result) ==
                                             std::ssize(function.parameters);
  TableRule rule = nullptr;
  if (is_operator && dice.below(4) > 0)
    rule = arity == 1 ? dice.one_of(kUnaryRules) : dice.one_of(kBinaryRules);
  std::vector<Value> table;
  for (std::size_t row = 0; row < rows; ++row) {
    const Label label = rule ? rule(arity == 1 ? row : row / size, row % size, size) : dice.below(size);
    table.push_back(carrier.at(function.result, label));
  }
  return table;
}

// Draws a small expression of a wanted type over some scalars.
class Expressions {
 public:
  Expressions(TermStore& store, const Carrier& carrier, Dice& dice)
      : store_(store), carrier_(carrier), dice_(dice) {}

  Term of_type(Type type, const std::vector<Term>& given) {
    if (type.is_tuple()) return tuple(type, given);
    const std::vector<Term> atoms = atoms_of(given);
    if (type == Base::Bool) return condition(atoms);
    std::vector<Term> operands;
    for (const Term atom : atoms) {
      if (atom.type() == type || type.is_in(kNumbers)) operands.push_back(as_number(atom, type));
    }
    if (type.is_in(kNumbers)) {
      if (operands.size() == 1) return unary(operands[0]);
      Term result = operands[0];
      for (const Term operand : std::span(operands).subspan(1)) result = binary(result, operand);
      return result;
    }
    operands.insert(operands.end(), {label(type), label(type)});
    const Term test = condition(atoms);
    const Term yes = dice_.one_of(operands);
    return store_.apply(Op::If, {test, yes, dice_.one_of(operands)});
  }

 private:
  Term tuple(Type type, const std::vector<Term>& given) {
    const bool goes_by_parts =
        dice_.below(4) > 0 && std::ranges::count(given, type, &Term::type) == std::ssize(given);
    std::vector<Term> parts;
    for (std::size_t i = 0; i < type.parts().size(); ++i) {
      std::vector<Term> operands = given;
      if (goes_by_parts)
        std::ranges::transform(given, operands.begin(), [&](Term whole) { return store_.field(whole, i); });
      parts.push_back(of_type(type.parts()[i], operands));
    }
    return store_.tuple(parts);
  }

  std::vector<Term> atoms_of(const std::vector<Term>& scalars) {
    std::vector<Term> atoms;
    for (const Term scalar : scalars) {
      if (scalar.type().is_atom()) atoms.push_back(scalar);
      for (std::size_t i = 0; i < scalar.type().parts().size(); ++i)
        std::ranges::copy(atoms_of({store_.field(scalar, i)}), std::back_inserter(atoms));
    }
    return atoms;
  }

  Term label(Type type) {
    return store_.integer(
        dice_.below(type.is_in(Base::Abstract) ? std::max<std::size_t>(carrier_.size(), 1) : 3), type);
  }

  Term as_number(Term atom, Type type) {
    if (atom.type() == type) return atom;
    return store_.convert(atom.type().is_in(convertible_to(type.base())) ? atom : condition({atom}), type);
  }

  Term condition(const std::vector<Term>& atoms) {
    const Term x = atoms.size() == 2 && dice_.below(4) > 0 ? atoms[0] : dice_.one_of(atoms);
    if (x.type() == Base::Bool && atoms.size() == 1) return x;
    const Term y = atoms.back() != x && atoms.back().type() == x.type() ? atoms.back() : label(x.type());
    if (!x.type().is_in(kOrdered)) return store_.apply(Op::Equal, {x, y});
    return store_.apply(
        dice_.one_of<Op>({Op::Equal, Op::NotEqual, Op::Less, Op::LessEqual, Op::GreaterEqual}), {x, y});
  }

  Term unary(Term x) {
    const auto by = [&](Op op, Term left, int right) {
      return store_.apply(op, {left, store_.integer(right, x.type())});
    };
    const Term square = store_.apply(Op::Multiply, {x, x});
    std::vector<Term> choices{x,
                              by(Op::Add, x, 1),
                              by(Op::Multiply, x, 2),
                              store_.apply(Op::Negate, {x}),
                              square,
                              label(x.type()),
                              by(Op::Add, store_.apply(Op::Multiply, {square, x}), 1)};
    if (x.type().is_in(kReals))
      choices.insert(choices.end(),
                     {store_.apply(Op::Abs, {x}), by(Op::FloorDivide, x, 2), by(Op::Modulo, x, 3)});
    return dice_.one_of(choices);
  }

  Term binary(Term x, Term y) {
    const Type type = x.type();
    const Term sum = store_.apply(Op::Add, {x, y});
    const Term is_zero = store_.apply(Op::Equal, {y, store_.integer(0, type)});
    std::vector<Term> choices{x,
                              y,
                              sum,
                              sum,
                              store_.apply(Op::Multiply, {x, y}),
                              store_.apply(Op::Subtract, {x, y}),
                              store_.apply(Op::If, {is_zero, x, y}),
                              store_.apply(Op::Add, {sum, x}),
                              store_.apply(Op::Add, {sum, store_.integer(1, type)}),
                              store_.apply(Op::Add, {sum, sum})};
    if (type.is_in(kOrdered))
      choices.insert(choices.end(), {store_.apply(Op::Larger, {x, y}), store_.apply(Op::Smaller, {x, y})});
    return dice_.one_of(choices);
  }

  TermStore& store_;
  const Carrier& carrier_;
  Dice& dice_;
};

}  // namespace

Meaning draw_function(TermStore& store, const Function& function, const Carrier& carrier, Dice& dice) {
  const std::vector<Term> parameters = parameters_for(store, function);
  const Term some = dice.one_of(parameters);
  if (some.type() == function.result && dice.below(8) == 0) return {{parameters, some}};
  const std::size_t rows = carrier.count(Type::tuple(function.parameters));
  if (rows > 0 && carrier.count(function.result) > 0) return {.table = draw_table(function, carrier, dice)};
  if (rows == 0 || !function.result.is_in(kNumbers))
    return {{parameters, Expressions(store, carrier, dice).of_type(function.result, parameters)}};
  Meaning numbers;
  for (std::size_t row = 0; row < rows; ++row)
    numbers.table.push_back(number(function.result, static_cast<int>(dice.below(9)) - 2));
  return numbers;
}

}  // namespace tiezip
