#include "rewriter/values/kernel.hpp"

#include <limits>
#include <utility>

#include "rewriter/numbers/floating.hpp"
#include "rewriter/numbers/machine.hpp"
#include "rewriter/numbers/modular.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

// A stored element as a number whose C++ operators mean what the language's do.
template <class S>
decltype(auto) load(const typename S::Element& element, std::uint64_t modulus) {
  if constexpr (S::kBase == Base::Mod) {
    return Residue{element, modulus};
  } else if constexpr (kMachineIntegers.has(S::kBase)) {
    return Wrapping<typename S::Element>{element};
  } else {
    return element;
  }
}

// The C library can carry the sign of a NaN into an infinite or zero part of a complex result. Proofs take
// all NaNs as one value, so no operator may tell them apart.
constexpr bool reads_bits_of_nan(Op op) {
  return op == Op::Divide || op == Op::Power || op == Op::Abs || op == Op::Sqrt || op == Op::Exp ||
         op == Op::Log || op == Op::Sin || op == Op::Cos;
}

template <class T>
std::complex<T> with_plain_nans(std::complex<T> number) {
  const auto plain = [](T part) { return std::isnan(part) ? std::numeric_limits<T>::quiet_NaN() : part; };
  return {plain(number.real()), plain(number.imag())};
}

template <class N>
auto unwrap(N number) {
  if constexpr (requires { number.value; }) {
    return number.value;
  } else {
    return number;
  }
}

template <class N>
N multiply(const N& a, const N& b) {
  return a * b;
}
using tiezip::multiply;

// Squares and multiplies from the exponent's lowest bit up. On floats that order fixes the bits.
template <class S, class N>
N power(const N& base, const Integer& exponent, const N& one) {
  if (exponent.sign() < 0 && !kFields.has(S::kBase)) return N{};
  if constexpr (S::kBase == Base::Int) {
    if (abs(base) > 1) require_integer_bits(exponent * (base.bit_length() - 1));
  }
  N result = one;
  N square = base;
  bool started = false;
  for (Integer rest = abs(exponent); !rest.is_zero();) {
    if (rest.low_bits() % 2 == 1) result = std::exchange(started, true) ? multiply(result, square) : square;
    rest = shift_right(rest, 1);
    if (!rest.is_zero()) square = multiply(square, square);
  }
  if constexpr (kFields.has(S::kBase)) {
    if (exponent.sign() < 0) return one / result;
  }
  return result;
}

// clang-format off
template <Op op, class S, class N>
auto unary(const N& a) {
  using std::abs;
  constexpr bool kIsComplex = kComplexes.has(S::kBase);
  if constexpr (op == Op::Negate) return -a;
  else if constexpr (op == Op::Not) return !a;
  else if constexpr (op == Op::Abs) return abs(a);
  else if constexpr (op == Op::Sqrt) return std::sqrt(a);
  else if constexpr (op == Op::Exp) return std::exp(a);
  else if constexpr (op == Op::Log) return std::log(a);
  else if constexpr (op == Op::Sin) return std::sin(a);
  else if constexpr (op == Op::Cos) return std::cos(a);
  else if constexpr (op == Op::Conj && kIsComplex) return conj(a);
  else if constexpr (op == Op::Re && kIsComplex) return real(a);
  else if constexpr (op == Op::Im && kIsComplex) return imag(a);
  else if constexpr (op == Op::Im) return N{};
  else return a;
}

template <Op op, class N>
auto binary(const N& a, const N& b) {
  if constexpr (op == Op::Or) return a || b;
  else if constexpr (op == Op::And) return a && b;
  else if constexpr (op == Op::Equal) return a == b;
  else if constexpr (op == Op::NotEqual) return a != b;
  else if constexpr (op == Op::Less) return a < b;
  else if constexpr (op == Op::LessEqual) return a <= b;
  else if constexpr (op == Op::Greater) return a > b;
  else if constexpr (op == Op::GreaterEqual) return a >= b;
  else if constexpr (op == Op::Add) return a + b;
  else if constexpr (op == Op::Subtract) return a - b;
  else if constexpr (op == Op::Multiply) return multiply(a, b);
  else if constexpr (op == Op::Divide) return a / b;
  else if constexpr (op == Op::FloorDivide) return floor_divide(a, b);
  else if constexpr (op == Op::Modulo) return floor_modulo(a, b);
  else if constexpr (op == Op::Larger) return a >= b ? a : b;
  else if constexpr (op == Op::Smaller) return a >= b ? b : a;
  else if constexpr (op == Op::Xor) return static_cast<N>(a ^ b);
  else if constexpr (op == Op::BitAnd) return a & b;
  else return a | b;
}
// clang-format on

template <Op op, class S, class N>
N by_integer(const N& a, const Integer& b, std::uint64_t modulus) {
  if constexpr (op == Op::ShiftLeft) {
    return shift_left(a, b);
  } else if constexpr (op == Op::ShiftRight) {
    return shift_right(a, b);
  } else {
    return power<S, N>(a, b, load<S>(typename S::Element(1), modulus));
  }
}

template <class S, Form form, class Element>
void fill(void* results, std::size_t count, Element element) {
  using Result = std::conditional_t<form == Form::Comparison || form == Form::ToReal,
                                    decltype(unwrap(element(0))), typename S::Element>;
  for (std::size_t i = 0; i < count; ++i)
    static_cast<Result*>(results)[i] = static_cast<Result>(unwrap(element(i)));
}

template <Op op, class S>
void loop(const Kernel& kernel, void* results, const void* const* operands, std::size_t count) {
  constexpr Form kForm = describe(op).form;
  const std::uint64_t modulus = kernel.first_operand().modulus();
  const auto operand = [&](int which, std::size_t i) -> decltype(auto) {
    const auto& element = static_cast<const typename S::Element*>(operands[which])[i];
    if constexpr (kComplexFloats.has(S::kBase) && reads_bits_of_nan(op)) {
      return with_plain_nans(element);
    } else {
      return load<S>(element, modulus);
    }
  };
  if constexpr (kForm == Form::Choice) {
    const auto* conditions = static_cast<const bool*>(operands[0]);
    fill<S, kForm>(results, count, [&](std::size_t i) { return operand(conditions[i] ? 1 : 2, i); });
  } else if constexpr (kForm == Form::ByInteger) {
    std::vector<Integer> amounts(count);
    const Type amount_type = kernel.last_operand();
    Kernel(Op::Convert, std::span(&amount_type, 1), Base::Int)(amounts.data(), operands + 1, count);
    fill<S, kForm>(results, count,
                   [&](std::size_t i) { return by_integer<op, S>(operand(0, i), amounts[i], modulus); });
  } else if constexpr (describe(op).arity() == 2) {
    fill<S, kForm>(results, count, [&](std::size_t i) { return binary<op>(operand(0, i), operand(1, i)); });
  } else {
    fill<S, kForm>(results, count, [&](std::size_t i) { return unary<op, S>(operand(0, i)); });
  }
}

template <Op op, class S>
constexpr Kernel::Loop loop_if_accepted() {
  if constexpr (op != Op::Convert && describe(op).accepts.has(S::kBase)) {
    return loop<op, S>;
  } else {
    return nullptr;
  }
}

template <class S, std::size_t... Ops>
Kernel::Loop find_loop(Op op, std::index_sequence<Ops...> /*all*/) {
  static constexpr std::array<Kernel::Loop, sizeof...(Ops)> kLoops{
      loop_if_accepted<static_cast<Op>(Ops), S>()...};
  return kLoops[static_cast<std::size_t>(op)];
}

}  // namespace

Kernel::Kernel(Op op, std::span<const Type> operands, Type result)
    : first_(operands[op == Op::If ? 1 : 0]), last_(operands.back()), result_(result) {
  loop_ = op == Op::Convert ? conversion_loop(first_, result) : visit_storage(first_, [&]<class S>(S) {
    return find_loop<S>(op, std::make_index_sequence<kOperators.size()>());
  });
  if (!loop_) throw std::logic_error("an operator is applied to a type that it does not accept");
}

}  // namespace tiezip
