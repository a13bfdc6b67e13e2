#include "prover/dependence/splitting.hpp"

#include <set>

#include <boost/range/adaptor/reversed.hpp>

namespace tiezip::loops {
namespace {

using Summand = Polynomial::Summand;
using Summands = std::vector<Summand>;

// A positive number times a product of symbols.
struct Stride {
  std::vector<Term> symbols;
  Integer number;
  friend auto operator<=>(const Stride&, const Stride&) = default;
};

Term sum_of(IndexSpace& space, Summands summands) {
  return Polynomial(Base::Int, std::move(summands)).to_term(space.store());
}

Summand summand_of(const Stride& stride) {
  return {{stride.symbols.begin(), stride.symbols.end()}, Value::of(stride.number)};
}

bool varies(const IndexSpace& space, const Summand& summand) {
  return !std::ranges::all_of(summand.monomial, [&](Term factor) { return space.is_symbol(factor); });
}

std::optional<Summand> quotient(const Summand& summand, const Stride& stride) {
  if (!floor_modulo(coefficient_of(summand), stride.number).is_zero() ||
      !std::ranges::includes(summand.monomial, stride.symbols)) {
    return std::nullopt;
  }
  Summand result{{}, Value::of(floor_divide(coefficient_of(summand), stride.number))};
  std::ranges::set_difference(summand.monomial, stride.symbols, std::back_inserter(result.monomial));
  return result;
}

// Of a number that has no factor in common with the modulus, by Euclid's algorithm.
Integer inverse_modulo(const Integer& number, const Integer& modulus) {
  std::pair<Integer, Integer> remainders(modulus, number);
  std::pair<Integer, Integer> multiples(0, 1);
  while (!remainders.second.is_zero()) {
    const Integer times = floor_divide(remainders.first, remainders.second);
    for (auto* pair : {&remainders, &multiples}) *pair = {pair->second, pair->first - times * pair->second};
  }
  return multiples.first;
}

std::set<Stride> strides_in(const IndexSpace& space, const Summands& summands) {
  std::set<Stride> strides;
  for (const Summand& summand : summands) {
    if (!varies(space, summand)) continue;
    Stride stride{.number = abs(coefficient_of(summand))};
    std::ranges::copy_if(summand.monomial, std::back_inserter(stride.symbols),
                         [&](Term factor) { return space.is_symbol(factor); });
    strides.insert(std::move(stride));
  }
  std::set<Stride> all = strides;
  std::optional<Stride> common;
  for (const Stride& stride : strides | boost::adaptors::reversed) {
    Stride next{.number = gcd(common.value_or(stride).number, stride.number)};
    std::ranges::set_intersection(common.value_or(stride).symbols, stride.symbols,
                                  std::back_inserter(next.symbols));
    all.insert({stride.symbols, 1});
    all.insert(*(common = std::move(next)));
  }
  all.erase({{}, 1});
  return all;
}

// The equation as stride * whole + scale * rest, where the stride must divide `rest` too.
struct Parts {
  Summands whole;
  Summands rest;
  Integer scale = 1;
};

// Where the rest's variables have a common factor that is coprime with the stride, takes it out.
void take_out_scale(Parts& parts, const Stride& stride) {
  Integer scale = 0;
  for (const Summand& summand : parts.rest) {
    if (!summand.monomial.empty()) scale = gcd(scale, coefficient_of(summand));
  }
  if (!stride.symbols.empty() || scale <= 1 || gcd(scale, stride.number) != 1) return;
  parts.scale = scale;
  for (Summand& summand : parts.rest) {
    const Integer old = coefficient_of(summand);
    const Integer scaled =
        summand.monomial.empty() ? old * inverse_modulo(scale, stride.number) : floor_divide(old, scale);
    parts.whole.push_back({summand.monomial, Value::of(floor_divide(old - scale * scaled, stride.number))});
    summand.coefficient = Value::of(scaled);
  }
}

std::optional<std::array<Term, 2>> split_at(IndexSpace& space, const Summands& summands,
                                            const Stride& stride) {
  Parts parts;
  for (const Summand& summand : summands) {
    const std::optional<Summand> divided = quotient(summand, stride);
    (divided ? parts.whole : parts.rest).push_back(divided.value_or(summand));
  }
  take_out_scale(parts, stride);
  TermStore& store = space.store();
  const Term step = sum_of(space, {summand_of(stride)});
  const Term rest = sum_of(space, parts.rest);
  // Whole strides may be moved from the rest to the other part, to bring it near 0.
  Integer nearest = 0;
  for (const Summand& summand : space.expand(space.at_start(rest)).summands()) {
    if (std::ranges::equal(summand.monomial, stride.symbols))
      nearest = floor_divide(coefficient_of(summand), stride.number);
  }
  for (const Integer& moved : {nearest, nearest + 1}) {
    const Term small =
        store.apply(Op::Subtract, {rest, store.apply(Op::Multiply, {space.constant(moved), step})});
    if (space.is_positive(store.apply(Op::Subtract, {step, small})) &&
        space.is_positive(store.apply(Op::Add, {step, small})))
      return std::array{
          small, store.apply(Op::Add, {sum_of(space, parts.whole), space.constant(moved * parts.scale)})};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Term> reduce_by_gcd(IndexSpace& space, Term left) {
  Summands summands = space.expand(left).summands();
  Stride common;
  for (const Summand& summand : summands) {
    if (!summand.monomial.empty()) common.number = gcd(common.number, coefficient_of(summand));
  }
  if (common.number.is_zero()) return summands.empty() ? std::optional(space.constant(0)) : std::nullopt;
  for (Summand& summand : summands) {
    const std::optional<Summand> divided = quotient(summand, common);
    if (!divided) return std::nullopt;
    summand = *divided;
  }
  return sum_of(space, std::move(summands));
}

bool is_out_of_bounds(IndexSpace& space, Term left) {
  return space.is_positive(left) || space.is_positive(space.store().apply(Op::Negate, {left}));
}

std::optional<std::array<Term, 2>> split_equation(IndexSpace& space, Term left) {
  const Summands summands = space.expand(left).summands();
  for (const Stride& stride : strides_in(space, summands)) {
    const auto is_divided = [&](const Summand& summand) {
      return varies(space, summand) && quotient(summand, stride);
    };
    if (std::ranges::none_of(summands, is_divided)) continue;
    if (auto parts = split_at(space, summands, stride)) return parts;
  }
  return std::nullopt;
}

}  // namespace tiezip::loops
