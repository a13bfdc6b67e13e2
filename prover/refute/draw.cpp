#include "prover/refute/draw.hpp"

#include <cmath>

#include "prover/smt/formula.hpp"

namespace tiezip {
namespace {

template <std::floating_point T>
void add_float_edges(Type atom, std::vector<Value>& edges) {
  using Limits = std::numeric_limits<T>;
  for (const T edge :
       {-T{0}, T{0.5}, T{0.1F}, T{-2.5}, Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(),
        Limits::max(), Limits::lowest(), Limits::denorm_min(), Limits::epsilon(), 2 / Limits::epsilon()}) {
    edges.push_back(convert(Value::of(edge), real_base(atom.base()), atom));
  }
}

bool is_less(const Value& a, const Value& b, Type atom) {
  return apply(Op::Less, std::array{atom, atom}, std::array{a, b}, Base::Bool).as<bool>();
}

}  // namespace

std::vector<Value> edge_values(Type atom) {
  if (atom == Base::Bool) return {Value::of(false), Value::of(true)};
  std::vector<Value> edges;
  for (const int small : {0, 1, -1, 2, -2, 3, 7}) edges.push_back(number(atom, small));
  if (atom.is_in(kMachineIntegers)) {
    const Integer half = shift_left(Integer(1), atom.width() - 1);
    for (const Integer& edge : {half, half - 1, half + 1, Integer(atom.width()), Integer(atom.width() - 1)})
      edges.push_back(number(atom, edge));
  }
  if (atom.is_in({Base::Rat, Base::Mod, Base::Complex}))
    edges.insert(edges.end(), {number(atom, {1, 2}), number(atom, {-7, 3})});
  if (atom.is_in(kComplexes)) edges.insert(edges.end(), {number(atom, 0, 1), number(atom, 3, -4)});
  if (atom.is_in({Base::F32, Base::C64})) add_float_edges<float>(atom, edges);
  if (atom.is_in({Base::F64, Base::C128})) add_float_edges<double>(atom, edges);
  return edges;
}

ValueDraw::ValueDraw(const Statement& statement, Dice& dice)
    : dice_(dice), constants_(terms_behind(statement)) {
  std::erase_if(constants_,
                [](Term term) { return !term.is(Kind::Constant) || !term.type().is_in(kNumbers); });
}

const std::vector<Value>& ValueDraw::edges(Type atom) {
  const auto [known, is_new] = edges_.try_emplace(atom);
  if (!is_new) return known->second;
  std::vector<Value>& edges = known->second = edge_values(atom);
  for (const Term constant : constants_) {
    if (!constant.type().is_in(convertible_to(atom.base()))) continue;
    const Value value = convert(constant.value(), constant.type(), atom);
    for (const int step : {0, 1, -1})
      edges.push_back(apply(Op::Add, std::array{atom, atom}, std::array{value, number(atom, step)}, atom));
  }
  return edges;
}

ValueDraw::Range ValueDraw::any_range() {
  return static_cast<Range>(dice_.below(static_cast<std::size_t>(Range::Distinct) + 1));
}

Value ValueDraw::wide(Type atom) {
  const auto between = [&](int reach) { return static_cast<int>(dice_.below(2 * reach + 1)) - reach; };
  if (atom.is_in({kMachineIntegers, Base::Mod})) return number(atom, dice_.bits());
  if (atom == Base::Int) return number(atom, between(1000));
  const auto part = [&] {
    const int numerator = between(100);
    return Rational(numerator, atom.is_in(kFloats) ? 10 : static_cast<int>(1 + dice_.below(4)));
  };
  const Rational real = part();
  return number(atom, real, atom.is_in(kComplexes) ? part() : Rational());
}

Value ValueDraw::scalar(Type type, const Carrier& carrier, Range range) {
  if (type.is_tuple()) {
    std::vector<Value> parts;
    for (const Type part : type.parts()) parts.push_back(scalar(part, carrier, range));
    return Value::of_items(std::move(parts));
  }
  if (const std::size_t count = carrier.count(type); count > 0) return carrier.at(type, dice_.below(count));
  if (range == Range::Distinct) return number(type, ++next_distinct_);
  if (range == Range::Bits || range == Range::Small)
    return number(type, dice_.below(range == Range::Bits ? 2 : 4));
  if (type.is_in(Base::Abstract)) return number(type, dice_.below(1000));
  if (range == Range::Signed) return number(type, static_cast<int>(dice_.below(19)) - 9);
  return range == Range::Wide ? wide(type) : dice_.one_of(edges(type));
}

Value ValueDraw::scalar(Type type, const Carrier& carrier) {
  return scalar(type, carrier, is_distinct_ ? Range::Distinct : any_range());
}

Value ValueDraw::list(Type element, int level, const Carrier& carrier) {
  const Range range = is_distinct_ ? Range::Distinct : any_range();
  std::vector<Value> items(std::size_t{1} << level);
  for (Value& item : items) item = scalar(element, carrier, range);
  if (range == Range::Distinct) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[dice_.below(i)]);
  }
  if (!is_distinct_) arrange(items, element);
  return Value::of_items(std::move(items));
}

// Gives some lists the shapes that hypotheses ask for, and that long carries and rare branches need.
void ValueDraw::arrange(std::vector<Value>& items, Type element) {
  enum Shape { Rising, RisingToo, Falling, Bitonic, Mirrored, Constant, NearlyConstant, Sparse, Shapes = 14 };
  const auto shape = static_cast<Shape>(dice_.below(Shapes));
  const auto middle = items.begin() + std::ssize(items) / 2;
  const auto sort = [&](const auto& first, const auto& last) {
    std::sort(first, last, [&](const Value& a, const Value& b) { return is_less(a, b, element); });
  };
  if (shape <= Bitonic && element.is_in(kOrdered)) {
    if (element.is_in(kFloats))
      std::ranges::replace_if(
          items, [&](const Value& a) { return std::isnan(convert(a, element, Base::F64).as<double>()); },
          Value::zero(element));
    sort(items.begin(), shape == Bitonic ? middle : items.end());
    if (shape == Bitonic) sort(items.rbegin(), std::reverse_iterator(middle));
    if (shape == Falling) std::ranges::reverse(items);
  } else if (shape == Mirrored) {
    std::copy(items.begin(), middle, items.rbegin());
  } else if (shape >= Constant && shape <= Sparse) {
    std::vector<Value> plain(items.size(), shape == Sparse ? Value::zero(element) : items[0]);
    for (std::size_t left = shape == Constant ? 0 : 1 + dice_.below(3); left > 0; --left) {
      const std::size_t place = dice_.below(items.size());
      plain[place] = items[place];
    }
    items = std::move(plain);
  }
}

}  // namespace tiezip
