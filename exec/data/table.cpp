#include "exec/data/table.hpp"

#include <algorithm>

#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

Value assemble(Type scalar, const Column*& column, std::size_t index) {
  if (scalar.is_atom()) return (column++)->get(index);
  std::vector<Value> parts;
  for (const Type part : scalar.parts()) parts.push_back(assemble(part, column, index));
  return Value::of_items(std::move(parts));
}

void take_apart(const Value& value, Column*& column, std::size_t index) {
  if (value.has_items()) {
    for (const Value& part : value.items()) take_apart(part, column, index);
  } else {
    (column++)->set(index, value);
  }
}

}  // namespace

Series Series::of_size(Type element, std::size_t length, std::size_t lists) {
  Series series{element, length};
  for (const Type atom : element.leaves()) series.columns.emplace_back(atom, length * lists);
  return series;
}

Value element_at(Type scalar, std::span<const Column> columns, std::size_t index) {
  const Column* column = columns.data();
  return assemble(scalar, column, index);
}

Value Series::get(std::size_t index) const { return element_at(element, columns, index); }

void Series::set(std::size_t index, const Value& value) {
  Column* column = columns.data();
  take_apart(value, column, index);
}

void copy_atoms(const Column& from, std::size_t first, Column& to, std::size_t place, std::size_t count) {
  visit_storage(from.type(), [&]<class S>(S) {
    using Atom = typename S::Element;
    std::copy_n(static_cast<const Atom*>(from.data(first)), count, static_cast<Atom*>(to.data(place)));
  });
}

std::size_t element_bytes(Type scalar) {
  std::size_t bytes = 0;
  for (const Type atom : scalar.leaves()) bytes += storage_bytes(atom);
  return bytes;
}

}  // namespace tiezip
