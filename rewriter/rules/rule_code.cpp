#include "rewriter/rules/rule_code.hpp"

#include "rewriter/terms/traversal.hpp"

namespace tiezip {

std::optional<RuleCode> RuleCode::of(const Rule& rule) {
  RuleCode code;
  std::vector<Term> patterns;
  std::unordered_map<Term, std::uint32_t> slots;
  const auto add_operands = [&](Term parent, std::uint32_t slot) {
    for (std::uint32_t i = 0; i < parent.operands().size(); ++i) {
      code.tests_.push_back({slot, i, parent[i].kind(), parent[i].constructor(), parent[i].level()});
      patterns.push_back(parent[i]);
    }
  };
  add_operands(rule.left, kHead);
  for (const Test& test : code.tests_) {
    if (code.first_.kind == Kind::Variable) code.first_ = test;
  }
  for (std::uint32_t slot = 0; slot < patterns.size(); ++slot) {
    const Term pattern = patterns[slot];
    const bool is_plain = pattern.is(Kind::Join) || pattern.is(Kind::Single) || rule.binds(pattern);
    if (!is_plain || !slots.emplace(pattern, slot).second) return std::nullopt;
    add_operands(pattern, slot);
  }
  for (const Term term : subterms(rule.right, [&](Term part) { return !slots.contains(part); })) {
    if (slots.contains(term)) continue;
    if (term.is(Kind::Variable)) return std::nullopt;
    slots.emplace(term, patterns.size() + code.makes_.size());
    Make& make = code.makes_.emplace_back(Make{term});
    for (const Term operand : term.operands()) make.operands.push_back(slots.at(operand));
  }
  code.size_ = code.tests_.size() + code.makes_.size();
  code.result_ = slots.at(rule.right);
  return code;
}

}  // namespace tiezip
