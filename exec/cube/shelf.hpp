#pragma once

#include <map>
#include <span>

#include "exec/cube/affine.hpp"
#include "exec/data/column.hpp"

namespace tiezip::cube {

// Columns of one length, made when first asked for. An atom's place follows from its type and from how many
// of that type come before it, so elements of different types can share a shelf.
class Shelf {
 public:
  explicit Shelf(std::size_t length) : length_(length) {}

  // A column for each atom.
  std::vector<Column*> columns(std::span<const Type> atoms);

 private:
  std::size_t length_;
  std::map<std::pair<Type, std::size_t>, Column> columns_;
};

// Some nodes: each of `labels` with the bits of `side` set.
struct Nodes {
  std::span<const Label> labels;
  Label side = 0;
  bool is_run = false;  // the labels count up in ones
};

// Between the nodes' places in a whole column and the start of a block.
void gather(const Column& whole, Nodes nodes, Column& block);
void scatter(const Column& block, Nodes nodes, Column& whole);
// Each node changes atoms with its neighbour across `bit`.
void swap_across(Column& whole, std::span<const Label> labels, Label bit);

// A way through lists of one level that stand one after another in a column, from `first` on.
struct Lane {
  const Affine& indices;  // within each list
  int level = 0;
  std::size_t first = 0;
};

// Copies the atoms from `begin` up to `end` along two lanes that visit equally many in each list. Both are
// multiples of that number, or of 64.
void copy_along(const Column& from, const Lane& source, Column& to, const Lane& target, std::size_t begin,
                std::size_t end);

}  // namespace tiezip::cube
