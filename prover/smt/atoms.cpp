#include "prover/smt/atoms.hpp"

#include <bit>

#include <fmt/core.h>

namespace tiezip::smt {
namespace {

Integer integer_from(std::string_view digits) {
  return digits.starts_with('-') ? -Integer::from_digits(digits.substr(1)) : Integer::from_digits(digits);
}

std::optional<Rational> rational_from(const z3::expr& value) {
  std::string text;
  if (value.is_algebraic() || !value.is_numeral(text)) return std::nullopt;
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) return integer_from(text);
  return Rational(integer_from(text.substr(0, slash)), integer_from(text.substr(slash + 1)));
}

std::optional<Value> float_from(const z3::model& model, const z3::expr& part, Type atom) {
  if (model.eval(part.mk_is_nan(), true).is_true()) {
    return convert(Value::of(std::numeric_limits<double>::quiet_NaN()), Base::F64, atom);
  }
  std::uint64_t bits = 0;
  if (!model.eval(part.mk_to_ieee_bv(), true).is_numeral_u64(bits)) return std::nullopt;
  if (atom == Base::F32) return Value::of(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  return Value::of(std::bit_cast<double>(bits));
}

// From its bits, so that a subnormal number and the sign of a zero are kept.
template <std::floating_point T>
z3::expr float_constant(z3::context& context, T value, const z3::sort& sort) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const z3::expr bits = context.bv_val(static_cast<std::uint64_t>(std::bit_cast<Bits>(value)), sizeof(T) * 8);
  return bits.mk_from_ieee_bv(sort);
}

}  // namespace

std::string symbol_for(std::string_view name) {
  std::string symbol;
  for (const unsigned char byte : name) {
    const bool is_plain = byte < 0x80 && (std::isalnum(byte) != 0 || byte == '_' || byte == '@') &&
                          (!symbol.empty() || byte != '@');
    symbol += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02x}", byte);
  }
  return symbol;
}

std::vector<Type> Atoms::atoms_of(Type scalar) const {
  std::vector<Type> atoms;
  for (const Type leaf : scalar.leaves())
    atoms.insert(atoms.end(), leaf == Base::Complex ? degree() : (leaf.is_in(kComplexFloats) ? 2 : 1), leaf);
  return atoms;
}

z3::sort Atoms::part_sort(Type atom) const {
  if (is_word(atom)) return context_.bv_sort(width(atom));
  switch (real_base(atom.base())) {
    case Base::Bool: return context_.bool_sort();
    case Base::Int:
    case Base::Mod: return context_.int_sort();
    case Base::Rat:
    case Base::Complex: return context_.real_sort();
    case Base::F32: return context_.fpa_sort(8, 24);
    case Base::F64: return context_.fpa_sort(11, 53);
    default: return context_.uninterpreted_sort(("Type." + symbol_for(atom.to_string())).c_str());
  }
}

Parts Atoms::constant(const Value& value, Type atom) {
  const z3::sort sort = part_sort(atom);
  switch (atom.base()) {
    case Base::Bool: return {context_.bool_val(value.as<bool>())};
    case Base::Rat: return {real(value.as<Rational>())};
    case Base::Complex: return cyclotomic(value.as<Cyclotomic>());
    case Base::F32: return {float_constant(context_, value.as<float>(), sort)};
    case Base::F64: return {float_constant(context_, value.as<double>(), sort)};
    case Base::C64:
    case Base::C128: {
      const Type part = real_base(atom.base());
      return {constant(apply(Op::Re, {&atom, 1}, {&value, 1}, part), part)[0],
              constant(apply(Op::Im, {&atom, 1}, {&value, 1}, part), part)[0]};
    }
    case Base::Abstract:
      return stand_in(symbol_for("label_" + atom.to_string() + to_source(value, atom)), {}, atom);
    default: break;
  }
  auto whole = convert(value, atom, Base::Int).as<Integer>();
  if (is_word(atom)) whole = floor_modulo(whole, shift_left(Integer(1), width(atom)));
  return {checked(context_, Z3_mk_numeral(context_, whole.to_string().c_str(), sort))};
}

Parts Atoms::cyclotomic(const Cyclotomic& value) {
  const std::uint64_t step = Cyclotomic::kHalfTurn / degree();
  Parts parts(degree(), real(0));
  for (const auto& [angle, coefficient] : value.summands()) {
    if (angle % step == 0) parts[angle / step] = real(coefficient);
  }
  for (const auto& [angle, coefficient] : value.summands()) {
    if (angle % step == 0) continue;
    const Parts root = stand_in(fmt::format("root{}", angle), {}, Base::Complex);
    for (unsigned k = 0; k < degree(); ++k) parts[k] = parts[k] + real(coefficient) * root[k];
  }
  return parts;
}

Parts Atoms::unknown(const std::string& name, const Parts& operands, Type result) const {
  z3::sort_vector domain(context_);
  z3::expr_vector arguments(context_);
  for (const z3::expr& operand : operands) {
    domain.push_back(operand.get_sort());
    arguments.push_back(operand);
  }
  Parts parts;
  for (const Type atom : atoms_of(result)) {
    const std::string symbol = fmt::format("{}.{}", name, parts.size());
    const z3::expr part = context_.function(symbol.c_str(), domain, part_sort(atom))(arguments);
    parts.push_back(atom.base() == Base::Mod && !operands.empty() ? z3::mod(part, modulus(atom)) : part);
  }
  return parts;
}

Parts Atoms::stand_in(const std::string& name, const Parts& operands, Type result) {
  mark_inexact();
  return unknown(name, operands, result);
}

std::optional<Value> Atoms::read_atom(const z3::model& model, const z3::expr& part, Type atom) {
  if (atom.is_in(kRealFloats)) return float_from(model, part, atom);
  const z3::expr value = model.eval(part, true);
  if (atom == Base::Bool) return Value::of(value.is_true());
  if (atom.base() == Base::Abstract) {
    const auto is_it = [&](const z3::expr& known) { return z3::eq(known, value); };
    if (std::ranges::none_of(labelled_, is_it)) labelled_.push_back(value);
    return number(atom, std::ranges::find_if(labelled_, is_it) - labelled_.begin());
  }
  std::optional<Rational> exact = rational_from(value);
  if (!exact) return std::nullopt;
  if (is_word(atom) && atom == Base::Int && exact->numerator().bit_length() == width(atom))
    exact = *exact - shift_left(Integer(1), width(atom));
  return number(atom, *exact);
}

std::optional<Value> Atoms::read(const z3::model& model, std::span<const z3::expr> parts, Type scalar) {
  if (scalar.is_tuple()) {
    std::vector<Value> items;
    for (const Type type : scalar.parts()) {
      const std::size_t count = atoms_of(type).size();
      const std::optional<Value> item = read(model, parts.first(count), type);
      if (!item) return std::nullopt;
      items.push_back(*item);
      parts = parts.subspan(count);
    }
    return Value::of_items(std::move(items));
  }
  if (!scalar.is_in(kComplexes)) return read_atom(model, parts[0], scalar);
  const Type part = scalar == Base::Complex ? Base::Rat : real_base(scalar.base());
  const std::optional<Value> first = read_atom(model, parts[0], part);
  const std::optional<Value> second = read_atom(model, parts[1], part);
  if (!first || !second || parts.size() > 2) return std::nullopt;
  if (scalar == Base::C64) return Value::of(std::complex(first->as<float>(), second->as<float>()));
  if (scalar == Base::C128) return Value::of(std::complex(first->as<double>(), second->as<double>()));
  // At degree 2, w is -i.
  return number(scalar, first->as<Rational>(), -second->as<Rational>());
}

}  // namespace tiezip::smt
