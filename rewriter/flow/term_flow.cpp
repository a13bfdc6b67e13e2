#include "rewriter/flow/term_flow.hpp"

#include <fmt/core.h>

#include "rewriter/terms/print.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

using flow::Role;

std::string brief(Term term) { return to_source(term, {.limit = 40}); }

std::string name_of(const Function& function) { return to_source(function, {}, {.limit = 40}); }

const char* symbol_of(Constructor constructor) { return constructor == Constructor::Tie ? "|" : "><"; }

std::string label_of(Term term) {
  switch (term.kind()) {
    case Kind::Apply:
      return term.is(Op::Convert) ? term.type().element().to_string() : std::string(describe(term.op()).name);
    case Kind::Call: return name_of(term.function());
    case Kind::Tuple: return "( , )";
    case Kind::Field: return fmt::format("part {}", term.index() + 1);
    case Kind::Single: return "[ ]";
    case Kind::Join: return symbol_of(term.constructor());
    case Kind::Half:
      return fmt::format("{} of {}", term.index() == 0 ? "left" : "right", symbol_of(term.constructor()));
    case Kind::Fill: return "repeat";
    case Kind::Inv: return "inv";
    case Kind::First: return "first";
    case Kind::Last: return "last";
    case Kind::Len: return "len";
    case Kind::Iota: return "iota";
    case Kind::Roots: return "roots";
    case Kind::Twiddles: return "twiddles";
    case Kind::Variable:
    case Kind::Constant: break;
  }
  return brief(term);
}

class GraphBuilder {
 public:
  explicit GraphBuilder(const std::unordered_map<const Function*, std::size_t>& numbers)
      : numbers_(numbers) {}

  // Clauses become branches on the levels of the lists.
  flow::Graph build(std::string name, std::span<const Clause> clauses) {
    graph_ = {.name = std::move(name), .parameters = clauses.back().patterns.size()};
    std::vector<std::size_t> lists;
    for (const Term pattern : clauses.back().patterns) {
      const std::size_t parameter = add({Role::Parameter, brief(pattern)});
      if (pattern.type().is_list()) lists.push_back(parameter);
    }
    graph_.result = add_clause(clauses.back());
    for (std::size_t i = clauses.size() - 1; i-- > 0;) {
      std::string label = "matches";
      for (const std::size_t list : lists) label += " " + brief(clauses[i].patterns[list]);
      const std::size_t test = add({Role::Operation, label, lists});
      graph_.result = add({Role::Branch, "if", {test, add_clause(clauses[i]), graph_.result}});
    }
    return std::move(graph_);
  }

 private:
  std::size_t add(flow::Node node) {
    graph_.nodes.push_back(std::move(node));
    return graph_.nodes.size() - 1;
  }

  void add_pattern(Term pattern, std::size_t node) {
    nodes_[pattern] = node;
    for (const Term part : pattern.operands()) add_pattern(part, add({Role::Operation, brief(part), {node}}));
  }

  std::size_t add_clause(const Clause& clause) {
    nodes_.clear();
    for (std::size_t i = 0; i < clause.patterns.size(); ++i) add_pattern(clause.patterns[i], i);
    for (const Term term : subterms(clause.body, [](Term part) { return !part.is_literal(); })) {
      if (!nodes_.contains(term)) nodes_.emplace(term, add(node_of(term)));
    }
    return nodes_.at(clause.body);
  }

  flow::Node node_of(Term term) const {
    if (term.is_literal()) return {Role::Constant, brief(term)};
    flow::Node node{is_branch(term) ? Role::Branch : Role::Operation, label_of(term)};
    for (const Term operand : term.operands()) node.operands.push_back(nodes_.at(operand));
    if (term.is(Kind::Call) && !term.function().is_quantified()) {
      node.role = Role::Call;
      node.callee = numbers_.at(&term.function());
    }
    return node;
  }

  const std::unordered_map<const Function*, std::size_t>& numbers_;
  flow::Graph graph_;
  std::unordered_map<Term, std::size_t> nodes_;
};

}  // namespace

TermFlow::TermFlow(const Abstraction& root) {
  std::vector<const Function*> functions = functions_run_by({&root.body, 1});
  std::erase_if(functions, [](const Function* function) { return function->is_quantified(); });
  for (const Function* function : functions) numbers_.emplace(function, numbers_.size() + 1);
  GraphBuilder builder(numbers_);
  const Clause whole{root.parameters, root.body};
  program_.push_back(builder.build(brief(root.body), {&whole, 1}));
  for (const Function* function : functions)
    program_.push_back(builder.build(name_of(*function), function->equations()));
  facts_ = flow::facts_of(program_);
}

}  // namespace tiezip
