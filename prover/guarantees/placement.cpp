#include "prover/guarantees/placement.hpp"

#include <algorithm>
#include <limits>

namespace tiezip::placement {
namespace {

using Address = Placement::Address;
using Form = Placement::Form;

template <class Change>
Placement with_each_moved(Placement whole, const Change& change) {
  for (Placement& part : whole.parts) part = with_each_moved(std::move(part), change);
  if (whole.form == Form::Moved) change(whole);
  return whole;
}

}  // namespace

Placement half(Constructor constructor, std::size_t side, Placement list) {
  return with_each_moved(std::move(list), [&](Placement& moved) {
    const auto stride = constructor == Constructor::Tie ? moved.strides.end() - 1 : moved.strides.begin();
    if (side == 1) moved.origin ^= *stride;
    moved.strides.erase(stride);
  });
}

Placement join(Constructor constructor, Placement low, const Placement& high) {
  if (low.form != high.form || low.constant != high.constant || low.strides != high.strides) return {};
  for (std::size_t i = 0; i < low.parts.size(); ++i)
    low.parts[i] = join(constructor, std::move(low.parts[i]), high.parts[i]);
  if (low.form == Form::Moved)
    low.strides.insert(constructor == Constructor::Tie ? low.strides.end() : low.strides.begin(),
                       low.origin ^ high.origin);
  return low;
}

Placement inv(Placement list) {
  return with_each_moved(std::move(list), [](Placement& moved) { std::ranges::reverse(moved.strides); });
}

Placement end(std::size_t side, Placement list) {
  return with_each_moved(std::move(list), [&](Placement& moved) {
    for (const Address stride : moved.strides) moved.origin ^= side * stride;
    moved.strides.clear();
  });
}

// In a lifted call the scalar stands for each element of a list, and makes a list of its own for each.
Placement single(Placement scalar) {
  return with_each_moved(std::move(scalar), [](Placement& moved) {
    if (!moved.strides.empty()) moved = {};
  });
}

Placement repeated(Placement scalar) {
  return with_each_moved(std::move(scalar), [](Placement& moved) { moved = {}; });
}

Placement Renaming::apply(Placement argument) {
  return with_each_moved(std::move(argument), [&](Placement& moved) {
    bool is_named = true;
    const auto rename = [&](Address difference) {
      const std::optional<Address> name = name_of(difference);
      is_named = is_named && name;
      return name.value_or(0);
    };
    base_ = base_.value_or(moved.origin);
    moved.origin = rename(moved.origin ^ *base_);
    for (Address& stride : moved.strides) stride = rename(stride);
    if (!is_named) moved = {};
  });
}

Placement Renaming::undo(Placement result) const {
  return with_each_moved(std::move(result), [&](Placement& moved) {
    moved.origin = base_.value_or(0) ^ meaning_of(moved.origin);
    for (Address& stride : moved.strides) stride = meaning_of(stride);
  });
}

std::optional<Address> Renaming::name_of(Address difference) {
  if (difference == 0) return 0;
  const auto bit = std::ranges::find(meanings_, difference) - meanings_.begin();
  if (bit == std::numeric_limits<Address>::digits) return std::nullopt;
  if (bit == std::ssize(meanings_)) meanings_.push_back(difference);
  return Address{1} << bit;
}

Address Renaming::meaning_of(Address name) const {
  Address meaning = 0;
  for (std::size_t bit = 0; bit < meanings_.size(); ++bit) meaning ^= (name >> bit & 1) * meanings_[bit];
  return meaning;
}

}  // namespace tiezip::placement
