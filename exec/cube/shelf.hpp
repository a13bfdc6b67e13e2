#pragma once

#include <map>
#include <span>

#include "exec/cube/labels.hpp"
#include "exec/data/column.hpp"

namespace tiezip {

// Columns of one length, made when first asked for. An atom's place follows from its type and from how many
// of that type come before it, so elements of different types can share a shelf.
class Shelf {
 public:
  explicit Shelf(std::size_t length) : length_(length) {}

  // A column for each atom.
  std::vector<Column*> columns(std::span<const Type> atoms);
  void clear() { columns_.clear(); }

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
// Moves the atom of each node to the place of its neighbour across `bit`.
void move_across(Column& from, Nodes nodes, Label bit, Column& to);

}  // namespace tiezip
