#include "prover/smt/encoding.hpp"

#include <bit>

#include "rewriter/terms/traversal.hpp"

namespace tiezip::smt {
namespace {

constexpr std::size_t kWidestInt = 4096;
constexpr unsigned kHighestDegree = 256;

using Magnitudes = std::unordered_map<Term, Integer>;

std::optional<Integer> magnitude_of(Term term, const Magnitudes& known) {
  if (term.is(Kind::Constant)) return abs(term.value().as<Integer>());
  if (!term.is(Kind::Apply)) return std::nullopt;
  const auto operand = [&](std::size_t i) { return known.at(term[i]); };
  switch (term.op()) {
    case Op::If: return std::max(operand(1), operand(2));
    case Op::Add:
    case Op::Subtract: return operand(0) + operand(1);
    case Op::Multiply: return operand(0) * operand(1);
    case Op::Negate:
    case Op::Abs:
    case Op::FloorDivide:
    case Op::ShiftRight: return operand(0);
    case Op::Larger:
    case Op::Smaller:
    case Op::Modulo: return std::max(operand(0), operand(1));
    case Op::Xor:
    case Op::BitAnd:
    case Op::BitOr: return 2 * std::max(operand(0), operand(1));
    case Op::ShiftLeft:
      if (!term[1].is(Kind::Constant) || term[1].type() != Base::Int || operand(1) > kWidestInt) break;
      return shift_left(operand(0), operand(1));
    case Op::Convert:
      if (term[0].type() == Base::Bool) return 1;
      if (term[0].type().is_in(kMachineIntegers)) return shift_left(Integer(1), term[0].type().width());
      break;
    default: break;
  }
  return std::nullopt;
}

bool is_complex(Term term) { return term.type() == Base::Complex; }

bool needs_a_field(Term term) {
  if (!term.is(Kind::Apply) || !is_complex(term[0])) return false;
  if (term.is(Op::Divide)) return !term[1].is(Kind::Constant);
  if (term.is(Op::Power)) {
    return !term[1].is(Kind::Constant) ||
           convert(term[1].value(), term[1].type(), Base::Int).as<Integer>() < 0;
  }
  return !is_complex(term) || term.is(Op::Abs);
}

}  // namespace

unsigned int_width_for(std::span<const Term> terms) {
  Magnitudes known;
  std::size_t bits = 0;
  for (const Term term : terms) {
    // A word for an integer is no help where it must become a number of another kind.
    if (term.is(Op::Convert) && term[0].type() == Base::Int && !term.type().is_in({Base::Bool, kIntegers}))
      return 0;
    if (term.type() != Base::Int) {
      if (term.type().is_tuple() && std::ranges::count(term.type().leaves(), Type(Base::Int)) > 0 &&
          !term.is(Kind::Tuple))
        return 0;
      continue;
    }
    const std::optional<Integer> magnitude = magnitude_of(term, known);
    if (!magnitude || magnitude->bit_length() > kWidestInt) return 0;
    known[term] = *magnitude;
    bits = std::max(bits, magnitude->bit_length() + 1);
  }
  return known.empty() ? 0 : static_cast<unsigned>(std::max<std::size_t>(bits, 8));
}

unsigned degree_for(const ScalarFormula& formula) {
  for (const ScalarFormula& premise : formula.premises) {
    if (std::ranges::any_of(subterms(sides_of(premise)), is_complex)) return 2;
  }
  std::uint64_t angles = Cyclotomic::kQuarterTurn;
  for (const Term term : subterms(sides_of(formula))) {
    if (needs_a_field(term)) return 2;
    if (!term.is(Kind::Constant) || !is_complex(term)) continue;
    const auto constant = term.value().as<Cyclotomic>();
    for (const Cyclotomic::Summand& summand : constant.summands()) angles |= summand.angle;
  }
  const std::uint64_t degree = Cyclotomic::kHalfTurn >> std::countr_zero(angles);
  return degree <= kHighestDegree ? static_cast<unsigned>(degree) : 2;
}

}  // namespace tiezip::smt
