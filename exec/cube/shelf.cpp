#include "exec/cube/shelf.hpp"

#include <algorithm>
#include <array>

#include "exec/data/table.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip::cube {
namespace {

// Calls `work` with the atoms of both columns, which have one type.
template <class From, class Work>
void with_atoms(From& from, Column& to, Work work) {
  visit_storage(from.type(), [&]<class S>(S) {
    using Atom = typename S::Element;
    using Source = std::conditional_t<std::is_const_v<From>, const Atom, Atom>;
    work(static_cast<Source*>(from.data()), static_cast<Atom*>(to.data()));
  });
}

constexpr std::size_t kTile = 64;

using Offsets = std::array<Label, kTile>;

Offsets offsets_of(const Affine& indices, std::size_t count) {
  Offsets offsets;
  offsets[0] = 0;
  for (std::size_t i = 1; i < count; ++i)
    offsets[i] = offsets[i & (i - 1)] ^ indices.steps[std::countr_zero(i)];
  return offsets;
}

bool is_straight(const Lane& lane) {
  if (lane.indices.origin != 0 || lane.indices.level() != lane.level) return false;
  for (int bit = 0; bit < lane.level; ++bit) {
    if (lane.indices.steps[bit] != Label{1} << bit) return false;
  }
  return true;
}

}  // namespace

std::vector<Column*> Shelf::columns(std::span<const Type> atoms) {
  std::map<Type, std::size_t> seen;
  std::vector<Column*> found;
  found.reserve(atoms.size());
  for (const Type atom : atoms)
    found.push_back(&columns_.try_emplace({atom, seen[atom]++}, atom, length_).first->second);
  return found;
}

void gather(const Column& whole, Nodes nodes, Column& block) {
  with_atoms(whole, block, [nodes](const auto* from, auto* to) {
    if (nodes.is_run) {
      std::copy_n(from + nodes.side + nodes.labels.front(), nodes.labels.size(), to);
    } else {
      for (const Label label : nodes.labels) *to++ = from[nodes.side + label];
    }
  });
}

void scatter(const Column& block, Nodes nodes, Column& whole) {
  with_atoms(block, whole, [nodes](const auto* from, auto* to) {
    if (nodes.is_run) {
      std::copy_n(from, nodes.labels.size(), to + nodes.side + nodes.labels.front());
    } else {
      for (const Label label : nodes.labels) to[nodes.side + label] = *from++;
    }
  });
}

void swap_across(Column& whole, std::span<const Label> labels, Label bit) {
  with_atoms(whole, whole, [labels, bit](auto* low, auto* high) {
    for (const Label label : labels) std::swap(low[label], high[label | bit]);
  });
}

void copy_along(const Column& from, const Lane& source, Column& to, const Lane& target, std::size_t begin,
                std::size_t end) {
  if (is_straight(source) && is_straight(target)) {
    copy_atoms(from, source.first + begin, to, target.first + begin, end - begin);
    return;
  }
  const int level = source.indices.level();
  const std::size_t tile = std::min(kTile, source.indices.size());
  const Offsets reads = offsets_of(source.indices, tile);
  const Offsets writes = offsets_of(target.indices, tile);
  with_atoms(from, to, [&](const auto* atoms, auto* copies) {
    for (std::size_t next = begin; next < end; next += tile) {
      const std::size_t list = next >> level;
      const auto* old_list = atoms + source.first + (list << source.level);
      auto* new_list = copies + target.first + (list << target.level);
      const Label read = source.indices(next & low_bits(level));
      const Label write = target.indices(next & low_bits(level));
      for (std::size_t i = 0; i < tile; ++i) new_list[write ^ writes[i]] = old_list[read ^ reads[i]];
    }
  });
}

}  // namespace tiezip::cube
