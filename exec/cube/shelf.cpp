#include "exec/cube/shelf.hpp"

#include <algorithm>

#include "rewriter/values/storage.hpp"

namespace tiezip {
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

void move_across(Column& from, Nodes nodes, Label bit, Column& to) {
  with_atoms(from, to, [nodes, bit](auto* senders, auto* receivers) {
    for (const Label label : nodes.labels)
      receivers[(nodes.side ^ bit) + label] = std::move(senders[nodes.side + label]);
  });
}

}  // namespace tiezip
