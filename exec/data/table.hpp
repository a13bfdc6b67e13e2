#pragma once

#include <vector>

#include "exec/data/column.hpp"

namespace tiezip {

// Lists of one type and length, one after another, with a column for each atom of an element.
struct Series {
  Type element;
  std::size_t length = 0;
  std::vector<Column> columns;

  // Filled with zeros.
  static Series of_size(Type element, std::size_t length, std::size_t lists);

  // `index` counts through all the lists.
  Value get(std::size_t index) const;
  void set(std::size_t index, const Value& value);
};

// What a function gives for each list of its input. A scalar is a list of one element. A tuple of lists of
// one length is a list of tuples, and any other tuple has several parts.
struct Table {
  std::vector<Series> parts;
  std::size_t lists = 1;
  bool is_matrix = false;  // the input had two dimensions
};

// The value whose atoms stand at `index` in the first of `columns`.
Value element_at(Type scalar, std::span<const Column> columns, std::size_t index);

// Between columns of one type.
void copy_atoms(const Column& from, std::size_t first, Column& to, std::size_t place, std::size_t count);

// Of one element, in its columns.
std::size_t element_bytes(Type scalar);

}  // namespace tiezip
