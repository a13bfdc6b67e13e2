#include "rewriter/specialise/statement_maker.hpp"

#include <fmt/core.h>

#include "rewriter/specialise/elaborator.hpp"
#include "rewriter/specialise/list_search.hpp"
#include "rewriter/specialise/parameters.hpp"

namespace tiezip {
namespace {

using ast::TypeExpr;

void collect_annotated_lists(const TypeExpr& type, ListPlace place, ListPlaces& lists) {
  if (type.form == TypeExpr::Form::List) lists.insert(place);
  if (type.form == TypeExpr::Form::List || type.form == TypeExpr::Form::Name) return;
  place.push_back(0);
  for (const TypeExpr& part : type.parts) {
    collect_annotated_lists(part, place, lists);
    ++place.back();
  }
}

// One try at a query's terms, with these parts of its variables as lists. It is drafted as one clause: the
// variables are its patterns, and each term of the statement is a binding.
class Attempt {
 public:
  Attempt(Instances& instances, const Query& query, const TypeScope& types,
          std::span<const std::string> names, std::span<const Operand> functions, const ListPlaces& lists)
      : instances_(instances),
        query_(query),
        elaborator_(instances, types, query.root().span),
        lists_(lists) {
    for (const std::string& name : names) names_.reserve(name);
    for (std::size_t i = 0; i < query.variables().size(); ++i) {
      const Query::Variable& variable = query.variables()[i];
      first_leaves_.push_back(patterns_.size());
      Operand& value = values_.emplace_back(functions[i]);
      value.span = variable.span;
      if (value.closure) continue;
      value.term = declare(names[i], types.settle(variable.type).result, {i});
      collect_declared(variable.annotation, value.term.type(), declared_);
    }
    first_leaves_.push_back(patterns_.size());
  }

  void run() {
    Function& holder = instances_.store().add_function({.name = "this claim"});
    for (const Term pattern : patterns_) holder.parameters.push_back(pattern.type());
    instances_.specialise([&] {
      draft(query_.root());
      DraftCase only{.clause = {patterns_, instances_.store().boolean(true), sides_, query_.root().span},
                     .demands = elaborator_.builder().take_demands()};
      return Draft{
          .function = &holder, .span = query_.root().span, .cases = {std::move(only)}, .declared = declared_};
    });
    patterns_ = holder.clauses[0].patterns;
    sides_ = holder.clauses[0].bindings;
  }

  // The places in the query's variables that the misfit wants as lists.
  std::vector<ListPlace> wanted_by(const Misfit& misfit) const {
    std::vector<ListPlace> wanted;
    for (const Origin& origin : origins_of(misfit.wanted_as_lists())) {
      const auto known = places_.find(origin.variable);
      if (known == places_.end() || !query_.variables()[known->second[0]].may_be_list) continue;
      wanted.push_back(known->second);
      wanted.back().insert(wanted.back().end(), origin.path.begin(), origin.path.end());
    }
    return wanted;
  }

  Statement statement() {
    Statement statement;
    const Query::Proposition& root = query_.root();
    add_variables(root.bound, statement.variables);
    for (const Query::Proposition& premise : root.premises) collect(premise, statement.hypotheses);
    for (const Query::Conclusion& conclusion : root.conclusions) {
      add_variables(conclusion.inputs, statement.variables);
      statement.goals.push_back(next_equation(conclusion, root.span));
    }
    return statement;
  }

 private:
  Term declare(const std::string& name, Type type, ListPlace place) {
    const auto inner = lists_.lower_bound(place);
    const bool is_list = inner != lists_.end() && *inner == place;
    if (is_list || inner == lists_.end() || inner->size() < place.size() ||
        !std::equal(place.begin(), place.end(), inner->begin())) {
      const Term variable =
          instances_.store().variable(name, is_list ? Type::list(type, Level::unsolved()) : type);
      places_[variable] = place;
      return patterns_.emplace_back(variable);
    }
    std::vector<Term> parts;
    place.push_back(0);
    for (const Type part : type.parts()) {
      parts.push_back(declare(names_.fresh(fmt::format("{}_{}", name, place.back() + 1)), part, place));
      ++place.back();
    }
    return elaborator_.builder().tuple(parts, query_.root().span);
  }

  void draft(const Query::Proposition& proposition) {
    const auto outer = elaborator_.locals();
    for (const std::size_t index : proposition.bound)
      elaborator_.locals()[query_.variables()[index].name] = values_[index];
    for (const Query::Proposition& premise : proposition.premises) draft(premise);
    for (const Query::Conclusion& conclusion : proposition.conclusions) {
      std::vector<Operand> inputs;
      for (const std::size_t index : conclusion.inputs) inputs.push_back(values_[index]);
      for (const ast::Expr& side : *conclusion.sides) {
        sides_.push_back({"", elaborator_.apply(elaborator_.elaborate(side), inputs, side.span).term});
      }
      if (conclusion.sides->size() == 1) continue;
      elaborator_.builder().require_alike("the two sides", sides_[sides_.size() - 2].term, sides_.back().term,
                                          conclusion.sides->front().span.to(conclusion.sides->back().span));
    }
    elaborator_.locals() = outer;
  }

  void add_variables(std::span<const std::size_t> indices, std::vector<Term>& variables) const {
    for (const std::size_t index : indices) {
      for (std::size_t leaf = first_leaves_[index]; leaf < first_leaves_[index + 1]; ++leaf)
        variables.push_back(patterns_[leaf]);
    }
  }

  Proposition next_equation(const Query::Conclusion& conclusion, const Span& span) {
    Proposition equation{.left = sides_[next_side_++].term, .text = std::string(span.text())};
    if (conclusion.sides->size() == 2) equation.right = sides_[next_side_++].term;
    return equation;
  }

  void collect(const Query::Proposition& proposition, std::vector<Proposition>& all) {
    std::vector<Proposition> premises;
    for (const Query::Proposition& premise : proposition.premises) collect(premise, premises);
    for (const Query::Conclusion& conclusion : proposition.conclusions) {
      Proposition& made = all.emplace_back(next_equation(conclusion, proposition.span));
      made.premises = premises;
      add_variables(proposition.bound, made.bound);
      add_variables(conclusion.inputs, made.bound);
    }
  }

  Instances& instances_;
  const Query& query_;
  Elaborator elaborator_;
  const ListPlaces& lists_;
  NameSupply names_;                       // two variables with one name and type would be one term
  std::vector<Operand> values_;            // of each variable of the query
  std::vector<std::size_t> first_leaves_;  // and where its terms start in patterns_
  std::vector<Term> patterns_;
  std::unordered_map<Term, ListPlace> places_;
  std::vector<std::optional<ast::LevelExpr>> declared_;
  std::vector<Binding> sides_;
  std::size_t next_side_ = 0;
};

const Function& opaque_function(TermStore& store, OpaqueFunctions& known, const TypeScope& types,
                                const Query::Variable& variable, const std::string& name) {
  Function function{.name = name,
                    .spelling = {.form = Spelling::Form::Application, .parts = {{.text = name}}},
                    .is_opaque = true};
  ListPlaces annotated;
  if (variable.annotation) collect_annotated_lists(*variable.annotation, {}, annotated);
  for (Ty* type : spine_of(variable.type)) {
    if (types.settle(type).arity > 0 || !annotated.empty()) {
      throw NotScalar(
          variable.span,
          fmt::format("`{}` is quantified, so it is a scalar function: it takes no function and no list",
                      name),
          "state the theorem for a function that is defined");
    }
    function.parameters.push_back(types.settle(type).result);
  }
  const Function*& shared = known[{name, function.parameters}];
  if (shared) return *shared;
  function.result = function.parameters.back();
  function.parameters.pop_back();
  function.spelling.parts.resize(function.parameters.size() + 1, {.form = Spelling::Form::Hole});
  shared = &store.add_function(std::move(function));
  return *shared;
}

// The theorem's own names come first, so that they stay as they are written.
std::vector<std::string> distinct_names(const Query& query) {
  NameSupply supply;
  std::vector<std::string> names;
  for (const Query::Variable& variable : query.variables()) names.push_back(supply.fresh(variable.name));
  return names;
}

Type element_named_by(const Statement& statement) {
  const auto list =
      std::ranges::find_if(statement.variables, [](Term variable) { return variable.type().is_list(); });
  if (list != statement.variables.end()) return list->type().element();
  if (!statement.variables.empty()) return statement.variables[0].type();
  const Type result = statement.goals[0].left.type();
  return result.is_scalar() ? result : result.leaves()[0].element();
}

}  // namespace

Statement make_statement(Instances& instances, OpaqueFunctions& known_functions, const Query& query,
                         Purpose purpose, bool inputs_are_lists) {
  const TypeScope types(query.typing(), purpose);
  const std::vector<std::string> names = distinct_names(query);
  std::vector<Operand> functions(names.size());
  std::vector<const Function*> opaque;
  ListPlaces known;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Query::Variable& variable = query.variables()[i];
    if (const Settled type = types.settle(variable.type); type.arity > 0) {
      opaque.push_back(&opaque_function(instances.store(), known_functions, types, variable, names[i]));
      functions[i].closure = std::make_shared<Closure>(Closure{.opaque = opaque.back(), .type = type});
    } else if (variable.annotation) {
      collect_annotated_lists(*variable.annotation, {i}, known);
    } else if (variable.is_input && inputs_are_lists) {
      known.insert({i});
    }
  }
  std::map<ListPlaces, Statement> made;
  const ListPlaces lists = search_lists(known, [&](const ListPlaces& tried, std::vector<ListPlace>& wanted) {
    Attempt attempt(instances, query, types, names, functions, tried);
    try {
      attempt.run();
    } catch (const Misfit& misfit) {
      wanted = attempt.wanted_by(misfit);
      throw;
    }
    made[tried] = attempt.statement();
  });
  Statement statement = std::move(made.at(lists));
  statement.functions = opaque;
  statement.element = element_named_by(statement);
  return statement;
}

}  // namespace tiezip
