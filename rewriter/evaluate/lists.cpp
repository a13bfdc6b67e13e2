#include "rewriter/evaluate/lists.hpp"

#include <bit>

#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/values/roots.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {

int level_of(const Value& list) { return std::countr_zero(list.items().size()); }

Value join_lists(Constructor constructor, const Value& left, const Value& right) {
  if (level_of(left) >= limits::kEvaluatedLevel) {
    throw Error(
        fmt::format("a list grows past the evaluator's limit of 2^{} elements", limits::kEvaluatedLevel));
  }
  const std::size_t half = left.items().size();
  std::vector<Value> items;
  items.reserve(2 * half);
  for (std::size_t i = 0; i < 2 * half; ++i) {
    if (constructor == Constructor::Tie) {
      items.push_back(i < half ? left.items()[i] : right.items()[i - half]);
    } else {
      items.push_back((i % 2 == 0 ? left : right).items()[i / 2]);
    }
  }
  return Value::of_items(std::move(items));
}

Value half_of_list(Constructor constructor, std::size_t side, const Value& list) {
  const std::size_t half = list.items().size() / 2;
  std::vector<Value> items;
  items.reserve(half);
  for (std::size_t i = 0; i < half; ++i) {
    items.push_back(list.items()[constructor == Constructor::Tie ? side * half + i : 2 * i + side]);
  }
  return Value::of_items(std::move(items));
}

Value invert_list(const Value& list) {
  const int level = level_of(list);
  std::vector<Value> items(list.items().size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    std::size_t reversed = 0;
    for (int bit = 0; bit < level; ++bit) reversed = 2 * reversed + (i >> bit & 1);
    items[i] = list.items()[reversed];
  }
  return Value::of_items(std::move(items));
}

Value positions(Kind kind, int level, Type atom) {
  std::vector<Value> items(std::size_t{1} << level);
  if (kind == Kind::Iota) {
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = convert(Value::of(i), Base::U64, atom);
    return Value::of_items(std::move(items));
  }
  visit_storage(atom, [&]<class S>(S) {
    const auto powers = std::make_unique<typename S::Element[]>(items.size());
    fill_roots(atom, kind == Kind::Twiddles ? level + 1 : level, powers.get(), items.size());
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = Value::of(std::move(powers[i]));
  });
  return Value::of_items(std::move(items));
}

}  // namespace tiezip
