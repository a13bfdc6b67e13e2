#include "prover/refute/world.hpp"

#include <fmt/format.h>

#include "rewriter/terms/print.hpp"

namespace tiezip {
namespace {

constexpr std::size_t kMostListed = 4096;

// That `term` is the same() as `value`, but for the sign of a complex float's zero.
Term is_exactly(TermStore& store, Term term, const Value& value) {
  const Type type = term.type();
  if (type.is_tuple()) {
    Term all = is_exactly(store, store.field(term, 0), value.items()[0]);
    for (std::size_t i = 1; i < type.parts().size(); ++i)
      all = store.apply(Op::And, {all, is_exactly(store, store.field(term, i), value.items()[i])});
    return all;
  }
  const bool is_nan =
      !apply(Op::Equal, std::array{type, type}, std::array{value, value}, Base::Bool).as<bool>();
  return is_nan ? store.apply(Op::NotEqual, {term, term})
                : store.apply(Op::Equal, {term, store.constant(value, type)});
}

Abstraction definition_from(TermStore& store, const Function& function, const std::map<Term, Value>& model) {
  Abstraction definition{parameters_for(store, function),
                         store.constant(Value::zero(function.result), function.result)};
  const Term otherwise = definition.body;
  std::unordered_set<Term> tests;
  for (const auto& [call, value] : model) {
    if (!call.is(Kind::Call) || &call.function() != &function ||
        store.constant(value, function.result) == otherwise)
      continue;
    if (!std::ranges::all_of(call.operands(), [&](Term operand) { return model.contains(operand); }))
      continue;
    Term test;
    for (std::size_t i = 0; i < call.operands().size(); ++i) {
      const Term part = is_exactly(store, definition.parameters[i], model.at(call[i]));
      test = test ? store.apply(Op::And, {test, part}) : part;
    }
    if (tests.insert(test).second)
      definition.body = store.apply(Op::If, {test, store.constant(value, function.result), definition.body});
  }
  return definition;
}

std::size_t labels_in(const Value& value, Type scalar) {
  if (scalar.base() == Base::Abstract) return value.as<Integer>().low_bits() + 1;
  std::size_t most = 1;
  for (std::size_t i = 0; i < scalar.parts().size(); ++i)
    most = std::max(most, labels_in(value.items()[i], scalar.parts()[i]));
  return most;
}

// The variable of which a symbolic scalar is made.
Term variable_behind(const Value& element) {
  if (!element.term()) return variable_behind(element.items()[0]);
  Term term(element.term());
  while (term.is(Kind::Field)) term = term[0];
  return term;
}

}  // namespace

std::size_t Carrier::count(Type scalar) const {
  if (scalar == Base::Bool) return 2;
  if (scalar.is_in(Base::Abstract)) return size_;
  if (!scalar.is_tuple()) return 0;
  std::size_t product = 1;
  for (const Type part : scalar.parts()) {
    product *= count(part);
    if (product > kMostListed) return 0;
  }
  return product;
}

Value Carrier::at(Type scalar, std::size_t index) const {
  if (scalar.is_atom()) return scalar == Base::Bool ? Value::of(index != 0) : Value::of(Integer(index));
  std::vector<Value> parts(scalar.parts().size());
  for (std::size_t i = parts.size(); i-- > 0; index /= count(scalar.parts()[i]))
    parts[i] = at(scalar.parts()[i], index % count(scalar.parts()[i]));
  return Value::of_items(std::move(parts));
}

std::optional<std::size_t> Carrier::index_of(Type scalar, const Value& value) const {
  if (value.term()) return std::nullopt;
  if (scalar.is_atom())
    return scalar == Base::Bool ? std::size_t{value.as<bool>()} : value.as<Integer>().low_bits();
  std::size_t index = 0;
  for (std::size_t i = 0; i < scalar.parts().size(); ++i) {
    const std::optional<std::size_t> digit = index_of(scalar.parts()[i], value.items()[i]);
    if (!digit) return std::nullopt;
    index = index * count(scalar.parts()[i]) + *digit;
  }
  return index;
}

std::vector<Term> parameters_for(TermStore& store, const Function& function) {
  std::vector<Term> parameters;
  for (const Type type : function.parameters) {
    const std::size_t i = parameters.size();
    parameters.push_back(store.variable(i < 3 ? std::string(1, "xyz"[i]) : fmt::format("x{}", i), type));
  }
  return parameters;
}

std::string to_source(const Function& function, const Meaning& meaning, const Carrier& carrier) {
  std::string text = function.name;
  if (meaning.table.empty()) {
    for (const Term parameter : meaning.definition.parameters) text += " " + parameter.name();
    return text + " = " + to_source(meaning.definition.body);
  }
  const Type arguments = Type::tuple(function.parameters);
  for (std::size_t row = 0; row < meaning.table.size(); ++row) {
    if (row > 0) text += "\n" + function.name;
    const Value values = carrier.at(arguments, row);
    // The last row takes whatever is left, so that the clauses are a definition.
    for (std::size_t i = 0; i < function.parameters.size(); ++i)
      text += " " +
              (row + 1 == meaning.table.size() ? "_" : to_source(values.items()[i], function.parameters[i]));
    text += " = " + to_source(meaning.table[row], function.result);
  }
  return text;
}

World world_of_model(TermStore& store, const Statement& statement, const Assignment& lists,
                     const Assignment& model, Budget& budget) {
  budget.spend(model.size());
  std::size_t labels = 1;
  for (const auto& [term, value] : model) labels = std::max(labels, labels_in(value, term.type()));
  World world{Carrier(labels)};
  const auto value_of = [&](Term variable) {
    return model.contains(variable) ? model.at(variable) : Value::zero(variable.type());
  };
  for (const Term variable : statement.variables) {
    if (!variable.type().is_list()) {
      world.variables[variable] = value_of(variable);
      continue;
    }
    std::vector<Value> items;
    for (const Value& element : lists.at(variable).items())
      items.push_back(value_of(variable_behind(element)));
    world.variables[variable] = Value::of_items(std::move(items));
  }
  const std::map<Term, Value> ordered(model.begin(), model.end());
  for (const Function* function : statement.functions)
    world.functions[function] = {definition_from(store, *function, ordered)};
  return world;
}

}  // namespace tiezip
