#include "rewriter/rules/rule_book.hpp"

#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

void add_clauses(TermStore& store, const Function& function, std::vector<BuiltInRule>& rules) {
  for (const Clause& clause : function.clauses)
    rules.push_back({general_rule(function.name, store.call(function, clause.patterns), clause.body),
                     Reason::Definition});
}

std::uintptr_t shape_of(Type type) { return type.element().hash() + (type.is_list() ? 1 : 0); }

}  // namespace

std::span<const BuiltInRule> RuleBook::rules_for(Term term) {
  auto& recent = recent_[term.id() % recent_.size()];
  if (recent.first != term) recent = {term, look_up(term)};
  return recent.second;
}

std::span<const BuiltInRule> RuleBook::look_up(Term term) {
  if (term.is(Kind::Variable) || term.is(Kind::Constant)) return {};
  const TermNode& node = *term.node();
  Key key{std::uintptr_t{node.index} << 16 | static_cast<unsigned>(node.kind) << 8 | node.detail,
          reinterpret_cast<std::uintptr_t>(node.payload), shape_of(node.type)};
  for (const Term operand : term.operands()) key.push_back(shape_of(operand.type()));
  if (const auto known = rules_.find(key); known != rules_.end()) return known->second;
  std::vector<BuiltInRule> rules = axioms_for(store_, term);
  if (term.is(Kind::Call)) add_clauses(store_, term.function(), rules);
  return rules_[key] = std::move(rules);
}

std::vector<Step> RuleBook::steps_at(Term term, const Position& position, std::span<const Rule> facts) {
  const Term from = subterm_at(term, position);
  std::vector<Step> steps;
  if (!from) return steps;
  const auto offer = [&](Reason reason, const std::string& name, Direction direction, Term to) {
    const bool is_new =
        std::ranges::none_of(steps, [&](const Step& step) { return step.to == to && step.rule == name; });
    if (to && to != from && is_new) steps.push_back({reason, name, direction, position, from, to});
  };

  // A rule that is used backwards has the head of its left side somewhere in its right side.
  std::vector<Term> heads{from};
  heads.insert(heads.end(), from.operands().begin(), from.operands().end());
  if (from.type().is_list()) heads.push_back(store_.join(Constructor::Tie, from, from));
  for (const Function* function : functions_of({&term, 1})) {
    if (!function->clauses.empty())
      heads.push_back(store_.call(*function, function->clauses.front().patterns));
  }
  offer(Reason::Arithmetic, "", Direction::Forward, compute(store_, from));
  for (const Direction direction : {Direction::Forward, Direction::Backward}) {
    for (const Term head : heads) {
      for (const auto& [rule, reason, role] : rules_for(head))
        offer(reason, rule.name, direction, rewrite(store_, rule, direction, from));
    }
    for (const Rule& fact : facts)
      offer(Reason::Fact, fact.name, direction, rewrite(store_, fact, direction, from));
  }
  return steps;
}

}  // namespace tiezip
