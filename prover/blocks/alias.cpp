#include "prover/blocks/alias.hpp"

#include "rewriter/templates/opener.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

// The instance to which `function` hands all its operands as they are, or null.
const Function* handed_to(const Function& function) {
  if (function.clauses.size() != 1 || !function.clauses[0].body.is(Kind::Call)) return nullptr;
  const Clause& clause = function.clauses[0];
  const Function& callee = clause.body.function();
  const bool hands_on = is_template_instance(callee) && callee.parameters == function.parameters &&
                        std::ranges::equal(clause.body.operands(), clause.patterns);
  return hands_on ? &callee : nullptr;
}

}  // namespace

const Function* alias_of(const Function& function) {
  if (!function.is_recursive || !is_template_instance(function)) return nullptr;
  std::vector<Term> bodies;
  for (const Clause& clause : function.clauses) bodies.push_back(clause.body);
  for (const Function* callee : functions_of(bodies)) {
    if (handed_to(*callee) == &function) return callee;
  }
  return nullptr;
}

const Function* instance_behind(const Function& function) {
  const Function* const instance = handed_to(function);
  return instance && alias_of(*instance) == &function ? instance : nullptr;
}

bool has_alias(std::span<const Term> terms) {
  return std::ranges::any_of(functions_of(terms),
                             [](const Function* callee) { return instance_behind(*callee) != nullptr; });
}

Term with_aliases(TermStore& store, Term term) {
  Substitution known;
  const std::function<Term(Term)> renamed = [&](Term part) {
    if (part.operands().empty()) return part;
    if (const auto found = known.find(part); found != known.end()) return found->second;
    std::vector<Term> operands;
    for (const Term operand : part.operands()) operands.push_back(renamed(operand));
    const Function* const alias = part.is(Kind::Call) ? alias_of(part.function()) : nullptr;
    return known[part] = alias ? store.call(*alias, operands) : store.rebuild(part, operands);
  };
  return renamed(term);
}

const std::string& shown_rule(const Step& step) {
  if (step.reason != Reason::Definition) return step.rule;
  const Term call = step.direction == Direction::Forward ? step.from : step.to;
  const Function* const alias = call.is(Kind::Call) ? alias_of(call.function()) : nullptr;
  return alias ? alias->name : step.rule;
}

}  // namespace tiezip
