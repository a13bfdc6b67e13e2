#include "prover/export/coq/definitions.hpp"

#include <fmt/format.h>

#include "prover/export/coq/recursion.hpp"
#include "prover/export/function_groups.hpp"
#include "rewriter/terms/print.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::coq {
namespace {

int depth_of(const Branch& branch, int variable) {
  if (branch.cases.empty()) return 0;
  return std::max(depth_of(branch.cases[0], variable),
                  depth_of(branch.cases[1], variable) + (branch.variable == variable ? 1 : 0));
}

// Writes one group of functions.
//
// Below two matches, Coq does not see that `S n` is smaller than the level it started from. So the functions
// at that level are passed into the inner match as arguments, named by how many levels down they are.
class GroupWriter {
 public:
  GroupWriter(TermStore& store, Printer& printer) : store_(store), printer_(printer) {}

  std::string write(const std::vector<const Function*>& group) {
    std::vector<const Function*> recursive, plain;
    for (const Function* function : group)
      (is_recursive(group) && !level_variables(*function).empty() ? recursive : plain).push_back(function);
    std::string text;
    if (!recursive.empty()) recursion_ = structural_recursion(store_, recursive, plain);
    for (const Knot& knot : knots_of(recursion_, recursive)) {
      members_ = knot.is_recursive ? knot.functions : std::vector<const Function*>();
      const char* keyword = knot.is_recursive ? "Fixpoint " : "Definition ";
      for (const Function* function : knot.functions)
        text += (function == knot.functions[0] ? keyword : "\nwith ") +
                definition(*function, recursion_.bodies.at(function));
      text += ".\n";
    }
    members_.clear();
    for (const Function* function : plain)
      text += "Definition " + definition(*function, plain_body(store_, *function)) + ".\n";
    for (const Function* function : group) {
      for (std::size_t i = 0; i < function->clauses.size(); ++i) text += clause_lemma(*function, i);
    }
    return text;
  }

 private:
  // The falling one comes first.
  std::vector<int> levels_of(const Function& function) const {
    std::vector<int> levels = level_variables(function);
    if (const auto falling = recursion_.falling.find(&function); falling != recursion_.falling.end()) {
      if (std::erase(levels, falling->second) > 0) levels.insert(levels.begin(), falling->second);
    }
    return levels;
  }

  std::string type_at(const Function& function, std::span<const Term> parameters) {
    std::string text;
    for (const Term parameter : parameters) text += printer_.type(parameter.type()) + " -> ";
    return text + printer_.type(store_.call(function, parameters).type());
  }

  std::string definition(const Function& function, const Branch& body) {
    function_ = &function;
    falling_ = members_.empty() ? -1 : recursion_.falling.at(&function);
    std::string text = printer_.function(function);
    for (const int level : levels_of(function)) {
      text += fmt::format(" {{{} : nat}}", printer_.level_variable(level));
      deepest_ = std::max(deepest_, depth_of(body, level));
    }
    if (falling_ >= 0) text += fmt::format(" {{struct {}}}", printer_.level_variable(falling_));
    return fmt::format("{} : {} :=\n  {}", text, type_at(function, body.parameters), branch(body, 0, "\n  "));
  }

  std::string passed_name(const Function& member, int distance) {
    return printer_.names.of("passed", fmt::format("{}_below{}", printer_.function(member), distance));
  }

  // The member's type where its falling level is ours plus `offset`.
  std::string passed_type(const Function& member, int offset) {
    const std::vector<int> own = level_variables(*function_);
    const std::vector<int> levels = levels_of(member);
    Bindings bindings{.levels = {{levels[0], Level::of_variable(falling_, offset)}}};
    std::string text = "(";
    for (std::size_t i = 1; i < levels.size(); ++i) {
      const int unused = std::ranges::max(own) + static_cast<int>(i);
      bindings.levels.emplace_back(levels[i], Level::of_variable(unused));
      text += fmt::format("forall {} : nat, ", printer_.level_variable(unused));
    }
    for (const Type parameter : member.parameters)
      text += printer_.type(map_levels(parameter, bindings)) + " -> ";
    return text + printer_.type(map_levels(member.result, bindings)) + ")";
  }

  // `depth` counts the matches on the falling level so far.
  std::string branch(const Branch& body, int depth, const std::string& newline) {
    if (body.cases.empty()) return leaf(body, depth);
    const std::string level = printer_.level_variable(body.variable);
    const bool falls = body.variable == falling_;
    std::string types, parameters, arguments;
    for (int distance = 1; falls && distance <= depth; ++distance) {
      for (const Function* member : members_) {
        types += passed_type(*member, depth - distance) + " -> ";
        parameters += "fun " + passed_name(*member, distance) + " => ";
        arguments += " " + (distance < depth ? passed_name(*member, distance)
                                             : fmt::format("(@{} {})", printer_.function(*member), level));
      }
    }
    const std::string zero = branch(body.cases[0], depth, newline + "  ");
    const std::string successor = branch(body.cases[1], depth + (falls ? 1 : 0), newline + "  ");
    return fmt::format("match {0} return {1} with{2}| O => {3}{4}{2}| S {0} => {3}{5}{2}end{6}", level,
                       types + type_at(*function_, body.parameters), newline, parameters, zero, successor,
                       arguments);
  }

  std::string leaf(const Branch& body, int depth) {
    const CallHead head = [&](Term call) -> std::string {
      if (std::ranges::count(members_, &call.function()) == 0) return "";
      const int offset = level_in(call, recursion_.falling.at(&call.function())).offset;
      if (offset == 0) return "";
      std::string text = passed_name(call.function(), depth - offset);
      for (std::size_t i = 1; i < level_variables(call.function()).size(); ++i) text += " _";
      return text;
    };
    const std::string text = printer_.with_lets(body.body, body.names, head);
    return body.parameters.empty() ? text : "fun" + printer_.binders({}, body.parameters) + " => " + text;
  }

  // The definition may tell more levels apart than the clause does.
  std::string level_cases(Term call) {
    std::string tactic;
    for (const int variable : level_variables(call.function())) {
      const Level level = level_in(call, variable);
      for (int known = level.offset; !level.is_constant() && known < deepest_; ++known)
        tactic += fmt::format("try destruct {0} as [|{0}]; ", printer_.level_variable(level.variable));
    }
    return tactic;
  }

  std::string clause_lemma(const Function& function, std::size_t index) {
    const Clause& clause = function.clauses[index];
    const Rule rule = clause_rule(store_, function, clause);
    std::string proof = level_cases(rule.left) + "reflexivity";
    if (std::ranges::any_of(subterms(clause.patterns), [](Term part) { return part.is(Constructor::Zip); })) {
      proof = fmt::format("transitivity ({}); [{} | halves; reflexivity]",
                          printer_.with_lets(clause_body(store_, clause, clause.patterns), {}), proof);
    }
    return fmt::format("Lemma {}{} :\n  {} = ({}).\nProof. {}. Qed.\n",
                       clause_name(printer_, function, index), printer_.binders(rule.levels, rule.variables),
                       printer_.term(rule.left), printer_.with_lets(rule.right, clause.bindings), proof);
  }

  TermStore& store_;
  Printer& printer_;
  std::vector<const Function*> members_;  // of the Fixpoint being written
  Recursion recursion_;
  int deepest_ = 0;
  const Function* function_ = nullptr;  // the one being written
  int falling_ = -1;                    // its falling level variable, if it has one
};

std::string scalar_definition(Printer& printer, const Function& function) {
  if (function.is_opaque) {
    std::string signature;
    for (const Type parameter : function.parameters) signature += printer.type(parameter) + " -> ";
    return fmt::format("Variable {} : {}.\n", printer.function(function),
                       signature + printer.type(function.result));
  }
  const Clause& clause = function.clauses[0];
  return fmt::format("Definition {}{} : {} := {}.\n", printer.function(function),
                     printer.binders({}, clause.patterns), printer.type(function.result),
                     printer.with_lets(clause.body, clause.bindings));
}

}  // namespace

Rule clause_rule(TermStore& store, const Function& function, const Clause& clause) {
  return general_rule(function.name, store.call(function, clause.patterns), clause.body);
}

std::string clause_name(Printer& printer, const Function& function, std::size_t index) {
  return printer.names.of("clause", fmt::format("{}_clause{}", printer.function(function), index + 1));
}

std::string definitions(TermStore& store, Printer& printer) {
  std::string text;
  for (const auto& group : function_groups(printer.functions())) {
    text += "\n";
    for (const Function* function : group) {
      if (function->is_opaque) continue;
      const std::string spelling = to_source(*function, {});
      if (spelling != printer.function(*function))
        text += comment(printer.function(*function) + " is " + spelling) + "\n";
    }
    text += group[0]->is_scalar() ? scalar_definition(printer, *group[0])
                                  : GroupWriter(store, printer).write(group);
  }
  return text;
}

}  // namespace tiezip::coq
