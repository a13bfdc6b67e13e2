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

bool equal(const TermNode& node, const TermNode& head, std::span<const Term> operands) {
  return node.hash == head.hash && node.kind == head.kind && node.detail == head.detail &&
         node.index == head.index && node.payload == head.payload && node.type == head.type &&
         std::ranges::equal(Term(&node).operands(), operands);
}

}  // namespace

Term TermTable::intern(TermNode head, std::span<const Term> operands) {
  head.hash = hash_of(head, operands);
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = head.hash & mask;
  for (; slots_[slot]; slot = (slot + 1) & mask) {
    if (equal(*slots_[slot], head, operands)) return Term(slots_[slot]);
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
  auto* node =
      new (arena_.allocate(sizeof(TermNode) + operands.size_bytes(), alignof(TermNode))) TermNode(head);
  std::uninitialized_copy(operands.begin(), operands.end(), reinterpret_cast<Term*>(node + 1));
  slots_[slot] = node;
  if (++size_ * 2 > slots_.size()) grow();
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
