#include "prover/smt/operations.hpp"

#include <fmt/core.h>

namespace tiezip::smt {
namespace {

using z3::expr;
using z3::ite;
// Nothing where Z3 has no theory.
using Result = std::optional<Parts>;

constexpr int kHighestPower = 256;
constexpr int kLongestShift = 1 << 16;

Result one(const expr& part) { return Parts{part}; }

std::optional<Integer> constant_integer(Term term) {
  if (!term.is(Kind::Constant) || !term.type().is_in(kIntegers)) return std::nullopt;
  return convert(term.value(), term.type(), Base::Int).as<Integer>();
}

expr zero_like(const expr& a) { return a.ctx().num_val(0, a.get_sort()); }
expr floor_of(const expr& real) { return checked(real.ctx(), Z3_mk_real2int(real.ctx(), real)); }
expr nearest_even(z3::context& context) { return checked(context, Z3_mk_fpa_rne(context)); }

expr resize(const expr& word, bool is_signed, unsigned width) {
  const unsigned now = word.get_sort().bv_size();
  if (width <= now) return width == now ? word : word.extract(width - 1, 0);
  return is_signed ? z3::sext(word, width - now) : z3::zext(word, width - now);
}

// The operators at one type.
class Arithmetic {
 public:
  Arithmetic(Atoms& atoms, Type type) : atoms_(atoms), context_(atoms.context()), type_(type) {}

  Result unary(Op op, const Parts& a) {
    if (type_ == Base::Complex) return cyclotomic_unary(op, a);
    const bool is_pair = a.size() == 2;
    switch (op) {
      case Op::Not: return one(!a[0]);
      case Op::Negate: return is_pair ? Parts{-a[0], -a[1]} : Parts{reduce(-a[0])};
      case Op::Conj: return is_pair ? Parts{a[0], -a[1]} : a;
      case Op::Re: return one(a[0]);
      case Op::Im: return is_pair ? Parts{a[1]} : atoms_.integer(0, type_);
      case Op::Abs:
        if (is_pair) return std::nullopt;
        if (type_.is_in(kRealFloats)) return one(checked(context_, Z3_mk_fpa_abs(context_, a[0])));
        return one(ite(less(a[0], zero_like(a[0])), -a[0], a[0]));
      case Op::Sqrt:
        if (is_pair) return std::nullopt;
        return one(checked(context_, Z3_mk_fpa_sqrt(context_, nearest_even(context_), a[0])));
      default: return std::nullopt;
    }
  }

  Result binary(Op op, const Parts& a, const Parts& b) {
    switch (op) {
      case Op::Or: return one(a[0] || b[0]);
      case Op::And: return one(a[0] && b[0]);
      case Op::Equal: return one(equal(a, b));
      case Op::NotEqual: return one(!equal(a, b));
      case Op::Less: return one(less(a[0], b[0]));
      case Op::Greater: return one(less(b[0], a[0]));
      case Op::LessEqual: return one(at_most(a[0], b[0]));
      case Op::GreaterEqual: return one(at_most(b[0], a[0]));
      case Op::Larger: return one(type_ == Base::Bool ? a[0] || b[0] : ite(at_most(b[0], a[0]), a[0], b[0]));
      case Op::Smaller: return one(type_ == Base::Bool ? a[0] && b[0] : ite(at_most(b[0], a[0]), b[0], a[0]));
      case Op::Add:
      case Op::Subtract: {
        Parts sum;
        for (std::size_t k = 0; k < a.size(); ++k) sum.push_back(basic(op, a[k], b[k]));
        return sum;
      }
      case Op::Multiply: return multiply(a, b);
      case Op::Divide: return divide(a, b);
      case Op::FloorDivide:
      case Op::Modulo: return floor_division(op, a[0], b[0]);
      default: return bitwise(op, a[0], b[0]);
    }
  }

  // In the order of Kernel's own products, which fixes the bits of a float.
  Result power(const Parts& base, const Integer& exponent) {
    if (exponent.sign() < 0 && !type_.is_in(kFields)) return atoms_.integer(0, type_);
    if (abs(exponent) > kHighestPower) return std::nullopt;
    Result result;
    Parts square = base;
    for (std::uint64_t rest = abs(exponent).low_bits(); rest != 0; rest /= 2) {
      if (rest % 2 == 1) result = result ? multiply(*result, square) : square;
      if (rest > 1) square = multiply(square, square);
    }
    if (!result) return atoms_.integer(1, type_);
    return exponent.sign() < 0 ? divide(atoms_.integer(1, type_), *result) : result;
  }

  Result shift(Op op, const expr& a, Term amount, const expr& count) {
    if (!atoms_.is_word(type_)) {
      const std::optional<Integer> places = constant_integer(amount);
      if (!places || *places > kLongestShift) return std::nullopt;
      if (places->sign() < 0)
        return one(op == Op::ShiftLeft ? zero_like(a) : ite(a < 0, context_.int_val(-1), zero_like(a)));
      const expr factor = atoms_.integer(shift_left(Integer(1), *places), type_)[0];
      return one(op == Op::ShiftLeft ? a * factor : a / factor);
    }
    const unsigned width = atoms_.width(type_);
    expr places = context_.bv_val(width, width);
    if (count.is_bv()) {
      const expr wide =
          resize(count, Atoms::is_signed(amount.type()), std::max(count.get_sort().bv_size(), 16U));
      places = ite(z3::ult(wide, static_cast<int>(width)), resize(wide, false, width), places);
    } else {
      places = ite(count >= 0 && count < static_cast<int>(width), z3::int2bv(width, count), places);
    }
    if (op == Op::ShiftLeft) return one(z3::shl(a, places));
    return one(Atoms::is_signed(type_) ? z3::ashr(a, places) : z3::lshr(a, places));
  }

  Result converted(const Parts& a, Type to) {
    if (to == type_) return a;
    if (type_ == Base::Bool) return choose(a[0], atoms_.integer(1, to), atoms_.integer(0, to));
    if (to == Base::Bool) return one(!equal(a, atoms_.integer(0, type_)));
    if (to.is_in(kFloats)) return to_floats(a, to);
    if (type_.is_in(kFloats)) return std::nullopt;
    if (atoms_.is_word(type_) && atoms_.is_word(to))
      return one(resize(a[0], Atoms::is_signed(type_), atoms_.width(to)));
    if (to == Base::Rat || to == Base::Complex) {
      Parts parts = atoms_.integer(0, to);
      parts[0] = type_ == Base::Rat ? a[0] : z3::to_real(whole(a[0]));
      return parts;
    }
    if (to.base() == Base::Mod)
      return type_ == Base::Rat ? std::nullopt : one(z3::mod(whole(a[0]), atoms_.modulus(to)));
    return one(atoms_.is_word(to) ? z3::int2bv(atoms_.width(to), whole(a[0])) : whole(a[0]));
  }

  static Parts choose(const expr& condition, const Parts& yes, const Parts& no) {
    Parts parts;
    for (std::size_t k = 0; k < yes.size(); ++k) parts.push_back(ite(condition, yes[k], no[k]));
    return parts;
  }

 private:
  expr reduce(const expr& a) const {
    return type_.base() == Base::Mod ? z3::mod(a, atoms_.modulus(type_)) : a;
  }

  expr basic(Op op, const expr& a, const expr& b) const {
    if (!a.is_fpa()) return reduce(op == Op::Add ? a + b : (op == Op::Subtract ? a - b : a * b));
    const auto make = op == Op::Add ? Z3_mk_fpa_add : (op == Op::Subtract ? Z3_mk_fpa_sub : Z3_mk_fpa_mul);
    return checked(context_, make(context_, nearest_even(context_), a, b));
  }

  expr equal(const Parts& a, const Parts& b) const {
    z3::expr_vector all(context_);
    for (std::size_t k = 0; k < a.size(); ++k)
      all.push_back(a[k].is_fpa() ? checked(context_, Z3_mk_fpa_eq(context_, a[k], b[k])) : a[k] == b[k]);
    return a.size() == 1 ? all[0] : z3::mk_and(all);
  }

  expr less(const expr& a, const expr& b) const {
    if (type_ == Base::Bool) return !a && b;
    if (a.is_fpa()) return checked(context_, Z3_mk_fpa_lt(context_, a, b));
    return type_.is_in(kUnsigned) ? z3::ult(a, b) : a < b;
  }

  expr at_most(const expr& a, const expr& b) const {
    return a.is_fpa() ? checked(context_, Z3_mk_fpa_leq(context_, a, b)) : !less(b, a);
  }

  Parts multiply(const Parts& a, const Parts& b) const {
    const auto times = [&](std::size_t i, std::size_t k) { return basic(Op::Multiply, a[i], b[k]); };
    if (a.size() == 1) return {times(0, 0)};
    if (type_ != Base::Complex)
      return {basic(Op::Subtract, times(0, 0), times(1, 1)), basic(Op::Add, times(0, 1), times(1, 0))};
    const expr zero = zero_like(a[0]);
    Parts product(a.size(), zero);
    for (std::size_t i = 0; i < a.size(); ++i) {
      for (std::size_t k = 0; k < b.size(); ++k) {
        if (z3::eq(a[i], zero) || z3::eq(b[k], zero)) continue;
        const expr summand = i + k < a.size() ? times(i, k) : -times(i, k);
        expr& sum = product[(i + k) % a.size()];
        sum = z3::eq(sum, zero) ? summand : sum + summand;
      }
    }
    return product;
  }

  Result divide(const Parts& a, const Parts& b) {
    const auto total = [](const expr& x, const expr& y) { return ite(y == 0, zero_like(y), x / y); };
    if (type_ == Base::Rat) return one(total(a[0], b[0]));
    if (type_.is_in(kRealFloats))
      return one(checked(context_, Z3_mk_fpa_div(context_, nearest_even(context_), a[0], b[0])));
    if (type_ != Base::Complex || a.size() != 2) return std::nullopt;
    const Parts scaled = multiply(a, {b[0], -b[1]});
    const expr norm = b[0] * b[0] + b[1] * b[1];
    return Parts{total(scaled[0], norm), total(scaled[1], norm)};
  }

  Result floor_division(Op op, const expr& a, const expr& b) const {
    if (a.is_fpa()) return std::nullopt;
    const expr zero = zero_like(a);
    const expr quotient = ite(b == zero, zero, floor_quotient(a, b));
    return one(op == Op::FloorDivide ? quotient : a - quotient * b);
  }

  expr floor_quotient(const expr& a, const expr& b) const {
    if (type_ == Base::Rat) return z3::to_real(floor_of(a / b));
    if (type_.is_in(kUnsigned)) return z3::udiv(a, b);
    // SMT-LIB's division of integers rounds down only for a positive divisor, and that of words towards zero.
    if (a.is_int()) return ite(b > 0, a / b, -a / -b);
    return ite(z3::srem(a, b) != 0 && (a < 0) != (b < 0), a / b - 1, a / b);
  }

  Result bitwise(Op op, const expr& a, const expr& b) const {
    if (type_ == Base::Bool) return one(a != b);
    if (!atoms_.is_word(type_)) return std::nullopt;
    return one(op == Op::Xor ? a ^ b : (op == Op::BitAnd ? a & b : a | b));
  }

  Result cyclotomic_unary(Op op, const Parts& a) {
    Parts conjugate = a;
    for (std::size_t k = 1; k < a.size(); ++k) conjugate[k] = -a[a.size() - k];
    const auto scaled = [&](Op sum, const Cyclotomic& factor) {
      return multiply(*binary(sum, a, conjugate), atoms_.constant(Value::of(factor), type_));
    };
    switch (op) {
      case Op::Negate: return binary(Op::Subtract, atoms_.integer(0, type_), a);
      case Op::Conj: return conjugate;
      case Op::Re: return scaled(Op::Add, Rational(1, 2));
      case Op::Im: return scaled(Op::Subtract, Cyclotomic(0, Rational(-1, 2)));
      default: return std::nullopt;
    }
  }

  expr whole(const expr& a) const {
    if (type_ == Base::Rat) return ite(a < 0, -floor_of(-a), floor_of(a));
    return a.is_bv() ? z3::bv2int(a, Atoms::is_signed(type_)) : a;
  }

  Result to_floats(const Parts& a, Type to) {
    if (!type_.is_in({kFloats, kMachineIntegers})) return std::nullopt;
    const auto make = type_.is_in(kFloats)
                          ? Z3_mk_fpa_to_fp_float
                          : (type_.is_in(kSigned) ? Z3_mk_fpa_to_fp_signed : Z3_mk_fpa_to_fp_unsigned);
    Parts parts = atoms_.integer(0, to);
    for (std::size_t k = 0; k < a.size(); ++k)
      parts[k] = checked(context_, make(context_, nearest_even(context_), a[k], atoms_.part_sort(to)));
    return parts;
  }

  Atoms& atoms_;
  z3::context& context_;
  Type type_;
};

// The forms that a constant right operand brings within Z3's theories.
Result by_constant(Atoms& atoms, Term term, const Parts& a) {
  const Type type = term.type();
  Arithmetic arithmetic(atoms, type);
  if (term.is(Op::Divide) && !type.is_in(kFloats)) {
    const Value inverse =
        apply(Op::Divide, std::array{type, type}, std::array{number(type, 1), term[1].value()}, type);
    return arithmetic.binary(Op::Multiply, a, atoms.constant(inverse, type));
  }
  const std::optional<Integer> right = constant_integer(term[1]);
  if (!right) return std::nullopt;
  if (term.is(Op::Power)) return arithmetic.power(a, *right);
  if (!a[0].is_int() || type != Base::Int || right->sign() <= 0) return std::nullopt;
  if (term.is(Op::FloorDivide)) return one(a[0] / atoms.integer(*right, type)[0]);
  if (term.is(Op::Modulo)) return one(z3::mod(a[0], atoms.integer(*right, type)[0]));
  const bool is_mask = term.is(Op::BitAnd) && (*right & (*right + 1)).is_zero();
  return is_mask ? one(z3::mod(a[0], atoms.integer(*right + 1, type)[0])) : std::nullopt;
}

Result in_theory(Atoms& atoms, Term term, std::span<const Parts> operands) {
  if (term.is(Op::If)) return Arithmetic::choose(operands[0][0], operands[1], operands[2]);
  Arithmetic arithmetic(atoms, term[0].type());
  if (term.is(Op::Convert)) return arithmetic.converted(operands[0], term.type());
  if (operands.size() == 1) return arithmetic.unary(term.op(), operands[0]);
  if (term[1].is(Kind::Constant)) {
    if (Result simple = by_constant(atoms, term, operands[0])) return simple;
  }
  if (term.is(Op::Power)) return std::nullopt;
  if (describe(term.op()).form == Form::ByInteger)
    return arithmetic.shift(term.op(), operands[0][0], term[1], operands[1][0]);
  return arithmetic.binary(term.op(), operands[0], operands[1]);
}

}  // namespace

Parts operate(Atoms& atoms, Term term, std::span<const Parts> operands) {
  if (Result result = in_theory(atoms, term, operands)) return *result;
  std::string name = fmt::format("op{}.{}", static_cast<int>(term.op()), term.type().to_string());
  Parts arguments;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    name += "." + term[i].type().to_string();
    arguments.insert(arguments.end(), operands[i].begin(), operands[i].end());
  }
  return atoms.stand_in(name, arguments, term.type());
}

}  // namespace tiezip::smt
