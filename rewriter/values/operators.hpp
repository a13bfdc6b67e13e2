#pragma once

#include <array>
#include <string_view>

#include "rewriter/values/type.hpp"

namespace tiezip {

// The scalar operators. Their values (kernel.cpp), Z3 terms and generated code are all keyed by this.
enum class Op : std::uint8_t {
  If,
  Or,
  And,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Add,
  Subtract,
  Multiply,
  Divide,
  FloorDivide,
  Modulo,
  Negate,
  Power,
  Larger,
  Smaller,
  Not,
  Abs,
  Sqrt,
  Exp,
  Log,
  Sin,
  Cos,
  Conj,
  Re,
  Im,
  Xor,
  BitAnd,
  BitOr,
  ShiftLeft,
  ShiftRight,
  Convert
};

// How an operator's operands and result are typed, where `a` is one of the bases that it accepts.
enum class Form : std::uint8_t {
  Unary,       // a -> a
  Binary,      // a -> a -> a
  Comparison,  // a -> a -> bool
  ByInteger,   // a -> any integer type -> a
  ToReal,      // a -> the real type of a
  Conversion,  // a -> the type named
  Choice       // bool -> a -> a -> a
};

// How tightly a piece of syntax binds, loosest first.
enum class Precedence : std::uint8_t {
  If,
  Compose,
  Construct,
  Or,
  And,
  Compare,
  Sum,
  Product,
  Negate,
  Power,
  Application,
  Atom
};

constexpr Precedence tighter(Precedence precedence) {
  return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

struct Operator {
  Op op;
  std::string_view name;
  Form form;
  Bases accepts;
  Precedence precedence = Precedence::Application;

  constexpr int arity() const {
    if (form == Form::Choice) return 3;
    return form == Form::Binary || form == Form::Comparison || form == Form::ByInteger ? 2 : 1;
  }
  constexpr bool is_infix() const { return arity() == 2 && precedence != Precedence::Application; }
};

inline constexpr std::array kOperators = {
    Operator{Op::If, "if", Form::Choice, kAtoms, Precedence::If},
    Operator{Op::Or, "||", Form::Binary, Base::Bool, Precedence::Or},
    Operator{Op::And, "&&", Form::Binary, Base::Bool, Precedence::And},
    Operator{Op::Equal, "==", Form::Comparison, kAtoms, Precedence::Compare},
    Operator{Op::NotEqual, "!=", Form::Comparison, kAtoms, Precedence::Compare},
    Operator{Op::Less, "<", Form::Comparison, kOrdered, Precedence::Compare},
    Operator{Op::LessEqual, "<=", Form::Comparison, kOrdered, Precedence::Compare},
    Operator{Op::Greater, ">", Form::Comparison, kOrdered, Precedence::Compare},
    Operator{Op::GreaterEqual, ">=", Form::Comparison, kOrdered, Precedence::Compare},
    Operator{Op::Add, "+", Form::Binary, kNumbers, Precedence::Sum},
    Operator{Op::Subtract, "-", Form::Binary, kNumbers, Precedence::Sum},
    Operator{Op::Multiply, "*", Form::Binary, kNumbers, Precedence::Product},
    Operator{Op::Divide, "/", Form::Binary, kFields, Precedence::Product},
    Operator{Op::FloorDivide, "//", Form::Binary, kReals, Precedence::Product},
    Operator{Op::Modulo, "%", Form::Binary, kReals, Precedence::Product},
    Operator{Op::Negate, "-", Form::Unary, kNumbers, Precedence::Negate},
    Operator{Op::Power, "^", Form::ByInteger, kNumbers, Precedence::Power},
    Operator{Op::Larger, "ge", Form::Binary, kOrdered},
    Operator{Op::Smaller, "le", Form::Binary, kOrdered},
    Operator{Op::Not, "not", Form::Unary, Base::Bool},
    Operator{Op::Abs, "abs", Form::ToReal, {kReals, kComplexes}},
    Operator{Op::Sqrt, "sqrt", Form::Unary, kFloats},
    Operator{Op::Exp, "exp", Form::Unary, kFloats},
    Operator{Op::Log, "log", Form::Unary, kFloats},
    Operator{Op::Sin, "sin", Form::Unary, kFloats},
    Operator{Op::Cos, "cos", Form::Unary, kFloats},
    Operator{Op::Conj, "conj", Form::Unary, {kReals, kComplexes}},
    Operator{Op::Re, "re", Form::ToReal, {kReals, kComplexes}},
    Operator{Op::Im, "im", Form::ToReal, {kReals, kComplexes}},
    Operator{Op::Xor, "xor", Form::Binary, {Base::Bool, kIntegers}},
    Operator{Op::BitAnd, "band", Form::Binary, kIntegers},
    Operator{Op::BitOr, "bor", Form::Binary, kIntegers},
    Operator{Op::ShiftLeft, "shl", Form::ByInteger, kIntegers},
    Operator{Op::ShiftRight, "shr", Form::ByInteger, kIntegers},
    Operator{Op::Convert, "", Form::Conversion, {Base::Bool, kNumbers}},
};

constexpr const Operator& describe(Op op) { return kOperators[static_cast<std::size_t>(op)]; }

// The base of re, im and abs. Those of an exact complex number stay exact, so they keep its type.
constexpr Base real_base(Base base) {
  if (base == Base::C64) return Base::F32;
  return base == Base::C128 ? Base::F64 : base;
}

// What converts to `target`. A complex number does not lose its imaginary part silently.
constexpr Bases convertible_to(Base target) {
  return {kOrdered, Base::Mod, kComplexes.has(target) ? kComplexes : Bases()};
}

}  // namespace tiezip
