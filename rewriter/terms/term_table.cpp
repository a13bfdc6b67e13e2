#include "rewriter/terms/term_table.hpp"

#include <algorithm>
#include <memory>

#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "rewriter/base/limits.hpp"

namespace tiezip {
namespace {

std::uint32_t hash_of(const TermNode& head, std::span<const Term> operands) {
  constexpr std::uint64_t kMultiplier = 0x9E3779B97F4A7C15;
  std::uint64_t hash = reinterpret_cast<std::uint64_t>(head.payload) * 31 + head.type.hash();
  hash += (std::uint64_t{head.index} << 16) + (static_cast<unsigned>(head.kind) << 8) + head.detail;
  for (const Term operand : operands) hash = (hash ^ hash >> 32) * kMultiplier + operand.id();
  return (hash ^ hash >> 32) * kMultiplier >> 32;
}

// The first terms to have a node as their newest operand are listed in front of it, and not in the table.
// Most nodes have no more parents than that, so most terms are found, or known to be new, in memory that was
// just touched.
using Parents = std::array<const TermNode*, 2>;
constexpr std::size_t kLongestProbe = 24;

Parents& parents_of(Term term) { return reinterpret_cast<Parents*>(const_cast<TermNode*>(term.node()))[-1]; }

bool equal(const TermNode& node, const TermNode& head, std::span<const Term> operands) {
  return node.hash == head.hash && node.kind == head.kind && node.detail == head.detail &&
         node.index == head.index && node.payload == head.payload && node.type == head.type &&
         std::ranges::equal(Term(&node).operands(), operands);
}

}  // namespace

Term TermTable::intern(TermNode head, std::span<const Term> operands) {
  head.hash = hash_of(head, operands);
  const TermNode** place = nullptr;
  if (!operands.empty()) {
    for (const TermNode*& parent : parents_of(std::ranges::max(operands))) {
      if (parent && equal(*parent, head, operands)) return Term(parent);
      if (!parent && !place) place = &parent;
    }
  }
  for (std::size_t probes = 0; !place; ++probes) {
    if (probes > kLongestProbe && size_ * 4 > slots_.size()) {
      grow();
      probes = 0;
    }
    const TermNode*& slot = slots_[(head.hash + probes) & (slots_.size() - 1)];
    if (slot && equal(*slot, head, operands)) return Term(slot);
    if (!slot) place = &slot;
  }

  head.id = size_;
  head.arity = operands.size();
  head.depth = 1;
  head.has_variables = head.kind == Kind::Variable;
  for (const Term operand : operands) {
    head.depth = std::max(head.depth, operand.depth() + 1);
    head.has_variables = head.has_variables || operand.has_variables();
  }
  if (head.depth > limits::kTermDepth) {
    throw Error(fmt::format("a term nests deeper than the limit of {}", limits::kTermDepth));
  }
  auto* parents =
      new (arena_.allocate(sizeof(Parents) + sizeof(TermNode) + operands.size_bytes(), alignof(TermNode)))
          Parents{};
  auto* node = new (parents + 1) TermNode(head);
  std::uninitialized_copy(operands.begin(), operands.end(), reinterpret_cast<Term*>(node + 1));
  *place = node;
  ++size_;
  return Term(node);
}

void TermTable::grow() {
  std::vector<const TermNode*> wider(slots_.size() * 4);
  const std::size_t mask = wider.size() - 1;
  for (const TermNode* node : slots_) {
    if (!node) continue;
    std::size_t slot = node->hash & mask;
    while (wider[slot]) slot = (slot + 1) & mask;
    wider[slot] = node;
  }
  slots_ = std::move(wider);
}

}  // namespace tiezip
