#include "prover/kernel/binding.hpp"
#include "prover/kernel/polynomial.hpp"
#include "prover/search/conjecture.hpp"
#include "rewriter/terms/level_match.hpp"
#include "rewriter/terms/traversal.hpp"

// The conjectures about one stuck call.
namespace tiezip::search {
namespace {

constexpr std::size_t kSizeOfClause = 6;
constexpr std::size_t kSizeOfInvariant = 5;

bool is_list_function(Term term) {
  return (term.is(Kind::Call) && !is_operation(term) && !term.operands().empty()) || term.is(Kind::Inv) ||
         term.is(Kind::First) || term.is(Kind::Last);
}

Term with_operand(TermStore& store, Term term, std::size_t index, Term operand) {
  return replace_at(store, term, {&index, 1}, operand);
}

// The clauses of the called function for the other constructor, with the body as it is or with its own
// constructor changed too.
std::vector<Rule> mirrored_clauses(TermStore& store, Term call) {
  std::vector<Rule> rules;
  if (!call.is(Kind::Call)) return rules;
  const auto mirrored = [&](Term term) {
    return term.is(Kind::Join) ? store.join(other(term.constructor()), term[0], term[1]) : term;
  };
  for (const Clause& clause : call.function().clauses) {
    std::vector<Term> patterns;
    std::ranges::transform(clause.patterns, std::back_inserter(patterns), mirrored);
    if (patterns == clause.patterns || clause.patterns.front().level() == Level::constant(1)) continue;
    for (const Term body : {clause.body, mirrored(clause.body)})
      rules.push_back({.left = store.call(call.function(), patterns), .right = body});
  }
  return rules;
}

// That the call on joined lists is the calls on their halves, joined.
std::vector<Rule> distributions(TermStore& store, Term call) {
  if (!call.is(Kind::Call) || !call.type().is_list()) return {};
  std::array<std::vector<Term>, 2> halves;
  LevelMatch levels;
  for (const Term operand : call.operands()) {
    const Type parameter = call.function().parameters[halves[0].size()];
    for (const std::size_t side : {0, 1})
      halves[side].push_back(operand.is(Kind::Join) ? operand[side] : operand);
    if (!levels.match(parameter, halves[0].back().type())) return {};
  }
  std::vector<Rule> rules;
  for (const Constructor constructor : {Constructor::Tie, Constructor::Zip})
    rules.push_back({.left = call,
                     .right = store.join(constructor, store.call(call.function(), halves[0]),
                                         store.call(call.function(), halves[1]))});
  return rules;
}

// The scalar function g, if the clause is f ... [x] ... = [g ...].
Term mapped_call(const Clause& clause) {
  return clause.body.is(Kind::Single) && clause.body[0].is(Kind::Call) && !is_operation(clause.body[0])
             ? clause.body[0]
             : Term();
}

}  // namespace

// The head of the term over new variables.
Term Conjecturer::skeleton(Term term) {
  if (term.is(Kind::Field)) return store_.field(skeleton(term[0]), term.index());
  std::vector<Term> operands;
  for (const Term operand : term.operands())
    operands.push_back(is_fixed(operand) || is_blank(operand) ? operand : fresh(operand.type()));
  return store_.rebuild(term, operands);
}

std::vector<Rule> Conjecturer::laws_for(std::span<const Impasse> impasses) {
  std::vector<Term> terms;
  for (const Impasse& impasse : impasses) {
    terms.insert(terms.end(), {impasse.goal.left, impasse.goal.right});
    for (const Rule* fact : visible_facts(impasse.goal)) {
      if (!fact->is_quantified()) terms.insert(terms.end(), {fact->left, fact->right});
    }
    for (const Equation& variant :
         std::span(impasse.variants).first(std::min<std::size_t>(impasse.variants.size(), 3)))
      terms.insert(terms.end(), {variant.left, variant.right});
  }
  std::vector<Rule> found;
  for (const Term term : subterms(terms)) {
    try {
      if (is_list_function(term) || (term.is(Kind::Field) && is_list_function(term[0])))
        add_laws(term, found);
    } catch (const IllTyped&) {
      continue;  // a law of that form makes no sense at these types
    }
  }
  return found;
}

std::vector<Rule> Conjecturer::bounds(std::span<const Impasse> impasses) {
  std::vector<Rule> found;
  for (const Impasse& impasse : impasses) {
    const std::array sides{impasse.goal.left, impasse.goal.right};
    const auto is_about_order = [](Term term) {
      return term.is(Op::Larger) || term.is(Op::Smaller) ||
             (term.is(Kind::Apply) && describe(term.op()).form == Form::Comparison);
    };
    if (std::ranges::none_of(subterms(sides), is_about_order)) continue;
    for (const Term atom : atoms_of(sides)) {
      const Type number = atom.type().element();
      if (!number.is_in({Base::Int, Base::Rat}) || !(atom.is(Kind::Field) ? atom[0] : atom).is(Kind::Call))
        continue;
      const Term call = skeleton(atom);
      std::vector<Term> limits{store_.integer(0, number)};
      for (const Term list : variables_of(call)) {
        if (!list.type().is_list()) continue;
        limits.push_back(store_.count(Kind::Len, list, number));
        if (list.type().element() != number) continue;
        limits.insert(limits.end(),
                      {store_.primitive(Kind::First, list), store_.primitive(Kind::Last, list)});
        if (call.type().is_scalar() || call.type() == list.type()) limits.push_back(list);
      }
      for (const Term limit : limits) {
        for (const Term bound :
             {store_.apply(Op::LessEqual, {limit, call}), store_.apply(Op::LessEqual, {call, limit})})
          offer({.left = bound, .right = store_.boolean(true)}, found);
      }
    }
  }
  return found;
}

// `term` is a call, or a field of one.
void Conjecturer::add_laws(Term term, std::vector<Rule>& found) {
  const Term call = term.is(Kind::Field) ? term[0] : term;
  const Term general = skeleton(call);
  const auto wrapped = [&](Term inner) { return term == call ? inner : store_.field(inner, term.index()); };
  Term split = general;
  bool has_accumulator = false;
  for (std::size_t i = 0; i < call.operands().size(); ++i) {
    const Term operand = call[i];
    has_accumulator = has_accumulator || (operand.type().is_scalar() && !operand.is(Kind::Variable));
    if (operand.is(Kind::Join)) {
      split = with_operand(store_, split, i, skeleton(operand));
    } else if (is_pointwise(operand) && !operand.is(Kind::Field)) {
      if (term == call) add_homomorphisms(general, i, operand, found);
    } else if (operand.type().is_list() && !operand.is(Kind::Variable) && !operand.is(Kind::Single)) {
      const Term pattern = wrapped(with_operand(store_, general, i, skeleton(operand)));
      add_lookalike(pattern, scope_, std::min(size_of(pattern) + 2, kSizeOfInvariant), found);
    }
  }
  if (split != general) {
    if (term == call && call.is(Kind::Call)) add_lifted_clauses(call, found);
    const auto is_offered = [&](const Rule& clause) { return offer(clause, found); };
    if (term != call || (std::ranges::none_of(mirrored_clauses(store_, call), is_offered) &&
                         std::ranges::none_of(distributions(store_, split), is_offered)))
      add_lookalike(wrapped(split), {&general, 1}, kSizeOfClause, found);
  }
  if (term != call) add_lookalike(wrapped(general), scope_, kSizeOfInvariant, found);
  if (has_accumulator) {
    std::vector<Term> operands;
    for (const Term operand : call.operands()) operands.push_back(fresh(operand.type()));
    add_lookalike(wrapped(store_.rebuild(call, operands)), scope_, kSizeOfInvariant + 1, found);
  }
}

void Conjecturer::add_lookalike(Term pattern, std::span<const Term> scope, std::size_t size,
                                std::vector<Rule>& found) {
  const Rule shape = standard({.left = pattern, .right = pattern});
  if (shape.levels.size() != 1 || shape.variables.size() > 3) return;
  const auto [known, is_new] = lookalikes_.try_emplace(shape.left);
  if (is_new) {
    TermBank& bank =
        banks_.try_emplace({shape.variables, functions_of(scope)}, theory_, shape.variables, scope)
            .first->second;
    const Rule itself = general_rule("", shape.left, shape.left);
    const auto is_wanted = [&](Term other) {
      const auto is_instance = [&](Term part) {
        return static_cast<bool>(rewrite(store_, itself, Direction::Forward, part));
      };
      const bool calls_itself = std::ranges::any_of(subterms(other), [&](Term part) {
        return is_instance(part) && free_names(part).variables.size() >= shape.variables.size();
      });
      const Term call = shape.left.is(Kind::Field) ? shape.left[0] : shape.left;
      const auto is_nested = [](Term part) {
        return is_list_function(part) && !atoms_of(part.operands()).empty();
      };
      const bool is_clause = std::ranges::count(call.operands(), Kind::Join, &Term::kind) > 0;
      const bool is_worse = !is_clause && size_of(other) > size_of(shape.left) &&
                            std::ranges::any_of(subterms(other), is_nested);
      return !calls_itself && !is_worse && !occurs(call, other) &&
             theory_.sampler.holds({.left = shape.left, .right = other});
    };
    for (const Term other : bank.lookalikes(shape.left, size, is_wanted)) {
      if (known->second.size() < 2) known->second.push_back({.left = shape.left, .right = other});
    }
  }
  for (const Rule& rule : known->second) {
    if (offer(rule, found)) break;
  }
}

// `call` has variables for operands, and that at `index` is to be made by the operator of `operation`.
void Conjecturer::add_homomorphisms(Term call, std::size_t index, Term operation, std::vector<Rule>& found) {
  const Type element = call[index].type().element();
  if (operation.operands().size() > 2 || operation[0].type().element() != element) return;
  std::vector<Term> heads{operation};
  if (is_arithmetic(operation))
    heads = {store_.apply(Op::Add, {operation, operation}),
             store_.apply(Op::Multiply, {operation, operation})};
  const Term scalar = fresh(element);
  for (const Term head : heads) {
    const auto op = [&](Term a, Term b) {
      return head.operands().size() == 1 ? store_.rebuild(head, {&a, 1})
                                         : store_.rebuild(head, std::array{a, b});
    };
    // The operator goes into this operand alone, into all lists, or into all operands of the type.
    for (const int reach : {0, 1, 2}) {
      std::array<std::vector<Term>, 5> operands;  // first, second, both, scalar before, scalar after
      for (std::size_t i = 0; i < call.operands().size(); ++i) {
        const bool is_reached = i == index || (call[i].type().element() == element &&
                                               reach >= (call[i].type().is_list() ? 1 : 2));
        const Term a = is_reached ? fresh(call[i].type()) : call[i];
        const Term b = is_reached ? fresh(call[i].type()) : call[i];
        const auto forms =
            is_reached ? std::array{a, b, op(a, b), op(scalar, a), op(a, scalar)} : std::array{a, a, a, a, a};
        for (std::size_t k = 0; k < forms.size(); ++k) operands[k].push_back(forms[k]);
      }
      const auto f = [&](std::size_t k) { return store_.rebuild(call, operands[k]); };
      if (offer({.left = f(head.operands().size() == 1 ? 2 : 3), .right = f(0)}, found) ||
          call.type().element() != element)
        continue;
      offer({.left = f(2), .right = op(f(0), f(1))}, found);
      if (head.operands().size() == 1) continue;
      offer({.left = f(3), .right = op(scalar, f(0))}, found);
      if (!theory_.algebra().laws_of(head).is_commutative)
        offer({.left = f(4), .right = op(f(0), scalar)}, found);
    }
  }
}

// A function that applies g to each element of a list obeys the clauses of g, with that list for the element.
void Conjecturer::add_lifted_clauses(Term call, std::vector<Rule>& found) {
  const Function& mapper = call.function();
  for (const Clause& base : mapper.clauses) {
    const Term mapped = mapped_call(base);
    const auto single = std::ranges::find(base.patterns, Kind::Single, &Term::kind);
    if (!mapped || single == base.patterns.end()) continue;
    const std::size_t place = std::ranges::find(mapped.operands(), (*single)[0]) - mapped.operands().begin();
    if (place == mapped.operands().size()) continue;
    for (const Clause& clause : mapped.function().clauses) {
      const Term left = store_.call(mapped.function(), clause.patterns);
      const std::set<int> levels = free_names(left).levels;
      const Term list = fresh(Type::list(clause.patterns[place].type(),
                                         Level::of_variable(levels.empty() ? 0 : *levels.rbegin() + 1)));
      const auto lift = [&](Term term) {
        return transform(store_, term, [&](Term part) -> Term {
          if (part == clause.patterns[place]) return list;
          if (!same_head(part, mapped)) return {};
          Substitution arguments;
          for (std::size_t i = 0; i < part.operands().size(); ++i) arguments[mapped[i]] = part[i];
          arguments[*single] =
              fill_to(store_, substitute(store_, part[place], {{clause.patterns[place], list}}), list.type());
          std::vector<Term> operands;
          for (const Term pattern : base.patterns) operands.push_back(substitute(store_, pattern, arguments));
          return store_.call(mapper, operands);
        });
      };
      offer({.left = lift(left), .right = lift(clause.body)}, found);
    }
  }
}

}  // namespace tiezip::search
