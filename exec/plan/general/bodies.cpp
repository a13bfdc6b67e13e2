#include "exec/plan/general/bodies.hpp"

#include "exec/plan/formula.hpp"
#include "exec/plan/guard_powers.hpp"
#include "rewriter/numbers/modular.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::general {
namespace {

using enum Node::Form;

// Constants that differ from call to call would make a body for each.
constexpr std::size_t kMostBodies = 32;
constexpr std::size_t kMostInlinedNodes = 2000;

std::size_t atoms_in(Type type) {
  std::size_t atoms = 0;
  for (const Type leaf : type.leaves()) atoms += leaf.element().leaves().size();
  return atoms;
}

Row part_of(const Row& row, std::size_t first, std::size_t count) {
  const auto part = std::span(row).subspan(first, count);
  return {part.begin(), part.end()};
}

Row concatenation(std::span<const Row> rows) {
  Row all;
  for (const Row& row : rows) all.insert(all.end(), row.begin(), row.end());
  return all;
}

template <class Change>
Row each(Row row, Change change) {
  std::ranges::transform(row, row.begin(), change);
  return row;
}

// Where the two halves of a list of that level differ.
int bit_of(Constructor constructor, int level) { return constructor == Constructor::Tie ? level - 1 : 0; }

bool applies(const Clause& clause, std::span<const Slot> inputs) {
  for (const Term pattern : clause.patterns) {
    const Level wanted = pattern.level();
    const int level = inputs.front().level;
    if (pattern.type().is_list() && (wanted.is_constant() ? level != wanted.offset : level < wanted.offset))
      return false;
    inputs = inputs.subspan(atoms_in(pattern.type()));
  }
  return true;
}

}  // namespace

Body Bodies::of(const Abstraction& function, std::span<const int> levels) {
  Body body;
  Frame frame;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const std::size_t first = body.inputs.size();
    for (const Type atom : function.parameters[i].type().element().leaves())
      body.inputs.push_back(graph_.input(body.inputs.size(), {atom, levels[i]}));
    bind(function.parameters[i], part_of(body.inputs, first, body.inputs.size() - first), frame);
  }
  body.inputs.push_back(graph_.boolean(true));
  body.outputs = outputs_of(function.body, frame);
  if (function.body.is(Kind::Call)) body.caption.function = function.body.function().name;
  return body;
}

const Body& Bodies::of(std::size_t number, const Row& arguments) {
  Signature& signature = signatures_[number];
  Row unknown;
  Row inputs;
  for (const Id argument : arguments) {
    unknown.push_back(graph_.input(unknown.size(), graph_[argument].slot));
    inputs.push_back(graph_[argument].is(Constant) ? argument : unknown.back());
  }
  if (signature.bodies >= kMostBodies && !bodies_.contains({number, inputs})) inputs = unknown;
  if (const auto known = bodies_.find({number, inputs}); known != bodies_.end()) return known->second;
  ++signature.bodies;
  const Body& body = bodies_.emplace(std::pair(number, inputs), follow(signature, inputs)).first->second;
  for (const Id id : graph_.reachable(body.outputs)) signature.may_explode |= may_explode(graph_[id]);
  return body;
}

bool Bodies::may_explode(const Node& node) const {
  return node.is(Call) ? signatures_[node.index].may_explode : graph_.may_explode(node);
}

Body Bodies::follow(const Signature& signature, const Row& inputs) {
  if (signature.members.size() > 1) return follow_members(signature, inputs);
  const Function& function = *signature.function;
  const auto clause =
      std::ranges::find_if(function.clauses, [&](const Clause& c) { return applies(c, signature.inputs); });
  if (clause == function.clauses.end())
    throw std::logic_error(function.name + " is called at a level it lacks");
  Frame frame;
  std::size_t first = 0;
  for (const Term pattern : clause->patterns) {
    bind(pattern, part_of(inputs, first, atoms_in(pattern.type())), frame);
    first += atoms_in(pattern.type());
  }
  return {inputs, outputs_of(clause->body, frame), {.function = function.name}};
}

void Bodies::bind(Term pattern, const Row& atoms, Frame& frame) {
  frame[pattern] = {atoms, graph_.boolean(false)};
  if (pattern.is(Kind::Single)) bind(pattern[0], atoms, frame);
  if (!pattern.is(Kind::Join)) return;
  const int bit = bit_of(pattern.constructor(), graph_.level(atoms[0]));
  for (const std::size_t side : {0, 1})
    bind(pattern[side], each(atoms, [&](Id atom) { return graph_.half(atom, bit, side); }), frame);
}

Row Bodies::outputs_of(Term body, Frame& frame) {
  Outcome outcome = value_of(body, frame);
  outcome.atoms.push_back(outcome.fails);
  return std::move(outcome.atoms);
}

Bodies::Outcome Bodies::value_of(Term term, Frame& frame) {
  if (const auto known = frame.find(term); known != frame.end()) return known->second;
  budget_.spend();
  if (term.is(Op::If) && !term.is_lifted()) return frame[term] = choice(term, frame);
  Outcome outcome{.fails = graph_.boolean(false)};
  std::vector<Row> operands;
  int level = 0;
  for (const Term operand : term.operands()) {
    Outcome part = value_of(operand, frame);
    outcome.fails = either(outcome.fails, part.fails);
    level = std::max(level, graph_.level(part.atoms[0]));
    operands.push_back(std::move(part.atoms));
  }
  if (lacks_root(term, level)) {
    outcome = {{graph_.zero({term.type().element(), level})}, graph_.boolean(true)};
  } else if (term.is(Kind::Call) && !term.function().is_scalar()) {
    outcome.atoms = call_on_lists(term.function(), concatenation(operands));
    outcome.fails = either(outcome.fails, outcome.atoms.back());
    outcome.atoms.pop_back();
  } else {
    outcome.atoms = compute(term, operands);
    if (term.is_lifted())
      outcome.atoms = each(outcome.atoms, [&](Id atom) { return graph_.repeat(atom, level); });
  }
  return frame[term] = outcome;
}

Bodies::Outcome Bodies::choice(Term term, Frame& frame) {
  const Outcome condition = value_of(term[0], frame);
  const Id test = condition.atoms[0];
  const bool is_known = graph_[test].is(Constant);
  Outcome outcome = value_of(term[is_known && !graph_[test].constant.as<bool>() ? 2 : 1], frame);
  if (!is_known) {
    const Outcome other = value_of(term[2], frame);
    for (std::size_t i = 0; i < other.atoms.size(); ++i)
      outcome.atoms[i] = graph_.choose(test, outcome.atoms[i], other.atoms[i]);
    outcome.fails = graph_.choose(test, outcome.fails, other.fails);
  }
  outcome.fails = either(condition.fails, outcome.fails);
  return outcome;
}

bool Bodies::lacks_root(Term term, int level) {
  if (!(term.is(Kind::Roots) || term.is(Kind::Twiddles)) || term.type().base() != Base::Mod) return false;
  try {
    root_of_unity(term.type().modulus(), level + (term.is(Kind::Twiddles) ? 1 : 0));
    return false;
  } catch (const Error& error) {
    if (!failure_) failure_ = error;
    return true;
  }
}

Row Bodies::compute(Term term, std::span<const Row> operands) {
  const Type atom = term.type().element();
  if (term.is(Kind::Constant)) return {graph_.constant(term.value(), {atom, 0})};
  if (operands.empty()) throw std::logic_error("a clause uses a name that has no value");
  const Row& first = operands.front();
  const int level = graph_.level(operands.back()[0]);
  const auto viewed = [&](const std::vector<int>& bits, std::uint64_t origin) {
    return each(first, [&](Id column) { return graph_.view(column, bits, origin); });
  };
  std::size_t next = 0;
  switch (term.kind()) {
    case Kind::Apply:
      if (!term.is(Op::If)) return {graph_.apply(term.op(), atom, concatenation(operands))};
      return each(operands[1], [&](Id yes) { return graph_.choose(first[0], yes, operands[2][next++]); });
    case Kind::Call: return call_scalar(term.function(), concatenation(operands));
    case Kind::Field:
      for (const Type part : term[0].type().parts().first(term.index())) next += atoms_in(part);
      return part_of(first, next, atoms_in(term.type()));
    case Kind::Join:
      return each(first, [&](Id low) {
        return graph_.join(bit_of(term.constructor(), level + 1), low, operands[1][next++]);
      });
    case Kind::Half:
      return each(
          first, [&](Id list) { return graph_.half(list, bit_of(term.constructor(), level), term.index()); });
    case Kind::Fill: return viewed(std::vector(level, tiezip::View::kRepeat), 0);
    case Kind::Inv: {
      const std::vector<int> bits = bits_in_order(level);
      return viewed({bits.rbegin(), bits.rend()}, 0);
    }
    case Kind::First: return viewed({}, 0);
    case Kind::Last: return viewed({}, (std::uint64_t{1} << level) - 1);
    case Kind::Len: return {graph_.constant(number(atom, std::uint64_t{1} << level), {atom, 0})};
    case Kind::Iota: return {graph_.position({atom, level})};
    case Kind::Roots: return {graph_.root(level, {atom, level})};
    case Kind::Twiddles: return {graph_.root(level + 1, {atom, level})};
    default: return concatenation(operands);
  }
}

// The evaluator opens it, since a scalar function may make lists of its own inside.
Row Bodies::call_scalar(const Function& function, const Row& arguments) {
  std::unordered_map<Term, Id> columns;
  auto next = arguments.begin();
  const std::function<Value(Type)> symbol = [&](Type scalar) {
    std::vector<Value> parts;
    for (const Type part : scalar.parts()) parts.push_back(symbol(part));
    if (!scalar.is_atom()) return Value::of_items(std::move(parts));
    const Term variable = store_.variable("#column" + std::to_string(next - arguments.begin()), scalar);
    columns[variable] = *next++;
    return Value::symbolic(variable.node());
  };
  std::vector<Value> symbols;
  symbols.reserve(function.parameters.size());
  for (const Type parameter : function.parameters) symbols.push_back(symbol(parameter));

  std::vector<Term> atoms = atoms_of(store_, evaluator_.call(function, symbols), function.result);
  guard_powers(store_, atoms);
  for (const Term term : subterms(atoms)) {
    Row operands;
    for (const Term operand : term.operands()) operands.push_back(columns.at(operand));
    if (term.is(Kind::Constant)) columns[term] = graph_.constant(term.value(), {term.type(), 0});
    if (term.is(Kind::Apply)) columns[term] = graph_.apply(term.op(), term.type(), std::move(operands));
  }
  Row results;
  for (const Term atom : atoms) results.push_back(columns.at(atom));
  return results;
}

Row Bodies::call_on_lists(const Function& function, Row arguments) {
  arguments.push_back(graph_.boolean(true));
  Signature signature{&function, {signatures_.size()}, {}, atoms_in(function.result) + 1};
  std::vector<int> levels;
  for (const Id argument : arguments) {
    signature.inputs.push_back(graph_[argument].slot);
    levels.push_back(graph_.level(argument));
  }
  const std::size_t number = numbers_.try_emplace({&function, levels}, signatures_.size()).first->second;
  if (number == signatures_.size()) signatures_.push_back(std::move(signature));

  const Body& body = of(number, arguments);
  const Row nodes = graph_.reachable(body.outputs);
  std::unordered_map<Id, Id> given;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Node& input = graph_[body.inputs[i]];
    if (!input.is(Input) || graph_[arguments[i]].is(Constant) ||
        std::ranges::binary_search(nodes, body.inputs[i])) {
      given[body.inputs[i]] = arguments[i];
    } else {
      arguments[i] = graph_.zero(input.slot);
    }
  }
  if (is_worth_inlining(function, body, nodes)) return graph_.substitute(body.outputs, std::move(given));
  const Id call = graph_.call(number, std::move(arguments));
  Row results = body.outputs;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!graph_[results[i]].is(Constant)) results[i] = graph_.result(call, i, graph_[results[i]].slot);
  }
  return results;
}

bool Bodies::is_worth_inlining(const Function& function, const Body& body, const Row& nodes) const {
  const auto is_short = [&](Id input) { return graph_.level(input) == 0; };
  const auto is_free = [&](Id id) {
    return graph_[id].is(Constant) || graph_[id].is(Input) || graph_[id].is(View);
  };
  return nodes.size() <= kMostInlinedNodes &&
         (!function.is_recursive || std::ranges::all_of(body.inputs, is_short) ||
          std::ranges::all_of(nodes, is_free));
}

}  // namespace tiezip::general
