#include "rewriter/terms/term_table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "rewriter/base/huge_pages.hpp"
#include "rewriter/base/limits.hpp"

namespace tiezip {
namespace {

// What stands in front of each node. The terms that have the same newest operand form a search tree, which
// hangs from that operand and branches on the bits of their hashes. Most such trees are tiny, so most terms
// are found, or known to be new, in memory that was just touched.
struct Links {
  const TermNode* parents = nullptr;
  std::array<const TermNode*, 2> siblings{};
};

Links& links_of(const TermNode* node) { return reinterpret_cast<Links*>(const_cast<TermNode*>(node))[-1]; }

constexpr std::size_t kLongestProbe = 24;

std::uint32_t mix(std::uint64_t hash, std::span<const Term> operands) {
  constexpr std::uint64_t kMultiplier = 0x9E3779B97F4A7C15;
  for (const Term operand : operands) hash = (hash ^ hash >> 32) * kMultiplier + operand.id();
  return (hash ^ hash >> 32) * kMultiplier >> 32;
}

std::uint64_t hash_of(const TermNode& head) {
  return reinterpret_cast<std::uint64_t>(head.payload) * 31 + head.type.hash() +
         (std::uint64_t{head.index} << 16) + (static_cast<unsigned>(head.kind) << 8) + head.detail;
}

bool equal_heads(const TermNode& a, const TermNode& b) {
  return a.kind == b.kind && a.detail == b.detail && a.index == b.index && a.payload == b.payload &&
         a.type == b.type;
}

// Where the term that `is_wanted` accepts is, or belongs, among the parents of `newest`.
template <class Test>
const TermNode** place_among_parents(Term newest, std::uint32_t hash, Test is_wanted) {
  const TermNode** place = &links_of(newest.node()).parents;
  for (; *place && !is_wanted(Term(*place)); hash = std::rotl(hash, 1))
    place = &links_of(*place).siblings[hash >> 31];
  return place;
}

[[noreturn]] void refuse_depth() {
  throw Error(fmt::format("a term nests deeper than the limit of {}", limits::kTermDepth));
}

// Fills in what follows from a new node's operands, and puts them behind it.
template <std::size_t kArity>
void complete(TermNode& node, std::span<const Term, kArity> operands) {
  std::uint32_t depth = 0;
  bool has_variables = node.kind == Kind::Variable;
  bool is_literal = node.kind == Kind::Constant || node.kind == Kind::Single || node.kind == Kind::Join;
  auto* copy = reinterpret_cast<Term*>(&node + 1);
  for (const Term operand : operands) {
    depth = std::max(depth, operand.depth());
    has_variables |= operand.has_variables();
    is_literal &= operand.is_literal();
    std::construct_at(copy++, operand);
  }
  if (depth >= limits::kTermDepth) refuse_depth();
  node.arity = operands.size();
  node.depth = depth + 1;
  node.has_variables = has_variables;
  node.is_literal = is_literal;
}

}  // namespace

TermTable::TermTable() : arena_(huge_pages()) {}

Term TermTable::intern(const TermNode& head, std::span<const Term> operands) {
  const auto is_wanted = [&](Term term) {
    return equal_heads(*term.node(), head) && std::ranges::equal(term.operands(), operands);
  };
  const TermNode** place = operands.empty() ? place_of_leaf(head)
                                            : place_among_parents(std::ranges::max(operands),
                                                                  mix(hash_of(head), operands), is_wanted);
  if (*place) return Term(*place);
  auto* node = new (allocate(operands.size())) TermNode(head);
  complete(*node, operands);
  return add(*node, place);
}

Term TermTable::intern_join(Constructor constructor, Term left, Term right, Level level) {
  const std::array operands{left, right};
  const auto detail = static_cast<std::uint8_t>(constructor);
  const TermNode** place = place_among_parents(std::max(left, right), mix(detail, operands), [&](Term term) {
    return term.is(constructor) && term[0] == left && term[1] == right;
  });
  if (*place) return Term(*place);
  auto* node = new (allocate(operands.size()))
      TermNode{.kind = Kind::Join, .detail = detail, .type = Type::list(left.type().element(), level)};
  complete(*node, std::span(operands));
  return add(*node, place);
}

inline void* TermTable::allocate(std::size_t arity) {
  const std::size_t bytes = sizeof(Links) + sizeof(TermNode) + arity * sizeof(Term);
  auto* links = new (arena_.allocate(bytes, alignof(TermNode))) Links;
  return links + 1;
}

inline Term TermTable::add(TermNode& node, const TermNode** place) {
  node.id = size_++;
  *place = &node;
  return Term(&node);
}

const TermNode** TermTable::place_of_leaf(const TermNode& head) {
  const std::uint32_t hash = mix(hash_of(head), {});
  for (std::size_t probes = 0;; ++probes) {
    if (probes > kLongestProbe && size_ * 4 > slots_.size()) {
      grow();
      probes = 0;
    }
    const TermNode*& slot = slots_[(hash + probes) & (slots_.size() - 1)];
    if (!slot || equal_heads(*slot, head)) return &slot;
  }
}

void TermTable::grow() {
  std::vector<const TermNode*> wider(slots_.size() * 4);
  const std::size_t mask = wider.size() - 1;
  for (const TermNode* node : slots_) {
    if (!node) continue;
    std::size_t slot = mix(hash_of(*node), {}) & mask;
    while (wider[slot]) slot = (slot + 1) & mask;
    wider[slot] = node;
  }
  slots_ = std::move(wider);
}

}  // namespace tiezip
