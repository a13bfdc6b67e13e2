#include "rewriter/fp/flow.hpp"

#include <algorithm>

#include "rewriter/base/components.hpp"
#include "rewriter/fp/print.hpp"

namespace tiezip::fp {

using flow::Role;

Flow::Flow(const Program& program) : graphs_(program.definitions.size() + 1), traits_(graphs_.size()) {
  for (std::size_t i = 0; i < program.definitions.size(); ++i) {
    graphs_[i].name = program.definitions[i].name;
    build(i, program.definitions[i].body);
  }
  build(program.definitions.size(), program.main);

  const std::vector<flow::Facts> facts = flow::facts_of(graphs_);
  std::vector<std::vector<std::size_t>> callees(graphs_.size());
  for (std::size_t i = 0; i < graphs_.size(); ++i) {
    for (const flow::Node& node : graphs_[i].nodes) {
      if (node.role == Role::Call) callees[i].push_back(node.callee);
    }
  }
  for (const std::vector<std::size_t>& cycle : components_of(callees)) {
    for (const std::size_t member : cycle) {
      Traits& traits = traits_[member];
      traits.grain = facts[member].grain;
      traits.may_repeat = !facts[member].groups.empty();
      for (const std::size_t callee : callees[member]) {
        traits.visits_items |= traits_[callee].visits_items;
        traits.may_repeat |= traits_[callee].may_repeat;
      }
    }
  }
}

Flow::Traits Flow::traits_of(const Expr& function) const {
  if (function.form == Form::Call) return traits_[function.index];
  return function.parts.empty() ? Traits() : traits_[numbers_.at(&function)];
}

std::size_t Flow::add(std::size_t number, flow::Node node) {
  graphs_[number].nodes.push_back(std::move(node));
  return graphs_[number].nodes.size() - 1;
}

// A constant too is an operation on its argument, for it passes on ⊥.
std::size_t Flow::add_use(std::size_t number, const Expr& function, std::size_t argument) {
  if (function.form == Form::Call)
    return add(number, {Role::Call, function.name, {argument}, function.index});
  if (function.parts.empty()) {
    const std::string label =
        function.form == Form::Constant ? abridged(function.constant) : to_source(function);
    return add(number, {Role::Operation, label, {argument}});
  }
  const std::size_t callee = graphs_.size();
  graphs_.emplace_back();
  traits_.emplace_back();
  build(callee, function);
  return add(number, {Role::Call, "", {argument}, callee});
}

void Flow::build(std::size_t number, const Expr& function) {
  numbers_[&function] = number;
  graphs_[number].parameters = 1;
  std::size_t value = add(number, {Role::Parameter});
  std::vector<std::size_t> uses;
  const std::vector<Expr>& parts = function.parts;
  if (function.form != Form::Compose) {
    for (const Expr& part : parts) uses.push_back(add_use(number, part, value));
  }
  switch (function.form) {
    case Form::Compose:
      for (std::size_t i = parts.size(); i-- > 0;) value = add_use(number, parts[i], value);
      break;
    case Form::Construct: value = add(number, {Role::Operation, "[ ]", uses}); break;
    case Form::Condition: value = add(number, {Role::Branch, "->", uses}); break;
    case Form::While:
      value = add(number, {Role::Call, "while", {uses[1]}, number});
      value = add(number, {Role::Branch, "->", {uses[0], value, 0}});
      break;
    case Form::Insert:
    case Form::ApplyToAll:
      traits_[number].visits_items = true;
      value = uses[0];
      break;
    default: value = add_use(number, function, value);
  }
  graphs_[number].result = value;
}

}  // namespace tiezip::fp
