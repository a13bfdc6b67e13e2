#include "prover/kernel/admission.hpp"

#include "prover/kernel/binding.hpp"
#include "prover/kernel/kernel.hpp"
#include "rewriter/base/components.hpp"
#include "rewriter/terms/level_match.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

void require(bool condition, const Function& function, const char* fault) {
  if (!condition) throw Rejected("the definition of " + function.name + " is not admitted: " + fault);
}

void collect_pattern(const Function& function, Term pattern, std::set<Term>& variables) {
  if (pattern.is(Kind::Variable)) {
    return require(!is_blank(pattern) && variables.insert(pattern).second, function,
                   "a pattern repeats a variable");
  }
  require(pattern.is(Kind::Single) || pattern.is(Kind::Join), function,
          "a pattern is not made of constructors");
  for (const Term part : pattern.operands()) collect_pattern(function, part, variables);
}

// The levels at which a clause applies: one Level for each level variable of the function.
std::vector<Level> reach_of(TermStore& store, const Function& function, const Clause& clause,
                            const std::set<int>& levels) {
  require(store.call(function, clause.patterns).type() == clause.body.type(), function,
          "a clause has the wrong type");
  LevelMatch match;
  FreeNames known;
  for (std::size_t i = 0; i < clause.patterns.size(); ++i) {
    require(match.match(function.parameters[i], clause.patterns[i].type()), function,
            "a pattern has the wrong type");
    collect_pattern(function, clause.patterns[i], known.variables);
    known.add(clause.patterns[i]);
  }
  const FreeNames used = free_names(clause.body);
  require(std::ranges::includes(known.variables, used.variables) &&
              std::ranges::includes(known.levels, used.levels),
          function, "a clause uses a variable that its patterns lack");
  std::vector<Level> reach;
  std::set<int> seen;
  for (const int level : levels) {
    const Level value = reach.emplace_back(match(Level::of_variable(level)));
    require(value.is_constant() || seen.insert(value.variable).second, function,
            "a clause ties two free levels together");
  }
  return reach;
}

// Whether exactly one of the clauses applies at all values of the level variables from `next` on.
bool is_partition(const std::vector<std::vector<Level>>& reaches, std::size_t next, Budget& budget) {
  budget.spend();
  if (reaches.empty() || next == reaches.front().size()) return reaches.size() == 1;
  int beyond = 0;
  for (const auto& reach : reaches)
    beyond = std::max(beyond, reach[next].offset + (reach[next].is_constant() ? 1 : 0));
  for (int value = 0; value <= beyond; ++value) {
    std::vector<std::vector<Level>> applying;
    std::ranges::copy_if(reaches, std::back_inserter(applying), [&](const auto& reach) {
      return reach[next].is_constant() ? value == reach[next].offset : value >= reach[next].offset;
    });
    if (!is_partition(applying, next + 1, budget)) return false;
  }
  return true;
}

void check_clauses(TermStore& store, const Function& function, Budget& budget) {
  if (function.is_opaque)
    return require(function.clauses.empty() && function.is_scalar(), function,
                   "it is no unknown scalar function");
  std::set<int> levels;
  for (const Type parameter : function.parameters) {
    require(parameter.is_list() || parameter.is_scalar(), function, "a parameter is a tuple of lists");
    if (!parameter.level().is_constant()) levels.insert(parameter.level().variable);
  }
  std::vector<std::vector<Level>> reaches;
  for (const Clause& clause : function.clauses) reaches.push_back(reach_of(store, function, clause, levels));
  require(is_partition(reaches, 0, budget), function, "at some level no clause applies, or more than one");
}

// A chain of calls, with what is known of its levels: arcs[{i, j}] says that the callee's operand j is no
// longer than the caller's parameter i, and is true if it is shorter.
struct Chain {
  std::size_t caller = 0;
  std::size_t callee = 0;
  std::map<std::pair<std::size_t, std::size_t>, bool> arcs;
  friend auto operator<=>(const Chain&, const Chain&) = default;
};

Chain chain_of(std::size_t caller, std::size_t callee, const Clause& clause, Term call) {
  Chain chain{caller, callee};
  for (std::size_t i = 0; i < clause.patterns.size(); ++i) {
    for (std::size_t j = 0; j < call.operands().size(); ++j) {
      if (!clause.patterns[i].type().is_list() || !call.function().parameters[j].is_list()) continue;
      const Level from = clause.patterns[i].level();
      const Level to = call[j].level();
      if ((to.is_constant() || to.variable == from.variable) && to.offset <= from.offset)
        chain.arcs[{i, j}] = to.offset < from.offset;
    }
  }
  return chain;
}

Chain operator*(const Chain& first, const Chain& second) {
  Chain chain{first.caller, second.callee};
  for (const auto& [a, a_descends] : first.arcs) {
    for (const auto& [b, b_descends] : second.arcs) {
      if (a.second == b.first) chain.arcs[{a.first, b.second}] |= a_descends || b_descends;
    }
  }
  return chain;
}

// The calls that lie on a cycle.
std::vector<Chain> recursive_calls(std::span<const Function* const> functions) {
  std::map<const Function*, std::size_t> indices;
  for (const Function* function : functions) indices.emplace(function, indices.size());
  std::vector<Chain> calls;
  std::vector<std::vector<std::size_t>> callees(functions.size());
  for (std::size_t caller = 0; caller < functions.size(); ++caller) {
    for (const Clause& clause : functions[caller]->clauses) {
      for (const Term call : subterms(clause.body)) {
        if (!call.is(Kind::Call) || !indices.contains(&call.function())) continue;
        calls.push_back(
            chain_of(caller, callees[caller].emplace_back(indices[&call.function()]), clause, call));
      }
    }
  }
  std::vector<std::size_t> leaders(functions.size());
  for (const auto& component : components_of(callees)) {
    for (const std::size_t member : component) leaders[member] = component.front();
  }
  std::erase_if(calls, [&](const Chain& call) { return leaders[call.caller] != leaders[call.callee]; });
  return calls;
}

// The size-change principle (Lee, Jones and Ben-Amram, 2001).
void check_descent(std::span<const Function* const> functions, Budget& budget) {
  const std::vector<Chain> calls = recursive_calls(functions);
  std::set<Chain> seen;
  for (std::vector<Chain> pending = calls; !pending.empty();) {
    const Chain chain = std::move(pending.back());
    pending.pop_back();
    if (!seen.insert(chain).second) continue;
    budget.spend(calls.size());
    const bool descends = std::ranges::any_of(
        chain.arcs, [](const auto& arc) { return arc.second && arc.first.first == arc.first.second; });
    require(chain.caller != chain.callee || descends || chain * chain != chain, *functions[chain.caller],
            "its recursion lowers no level");
    for (const Chain& call : calls) {
      if (call.caller == chain.callee) pending.push_back(chain * call);
    }
  }
}

}  // namespace

void admit(TermStore& store, std::span<const Function* const> functions, Budget& budget) {
  for (const Function* function : functions) check_clauses(store, *function, budget);
  check_descent(functions, budget);
}

}  // namespace tiezip
