#include "prover/dependence/meeting.hpp"

#include "prover/smt/solver.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::loops {
namespace {

constexpr unsigned kEffort = 3'000'000;

std::vector<Term> conditions_of(TermStore& store, const LoopNests& nests, const Meeting& meeting) {
  std::vector<Term> conditions = nests.conditions;
  const auto& [first, second] = meeting.sides;
  for (const Meeting::Side& side : meeting.sides) {
    for (const Range& range : side.ranges) {
      conditions.push_back(store.apply(Op::LessEqual, {range.low, range.variable}));
      conditions.push_back(store.apply(Op::LessEqual, {range.variable, range.high}));
    }
  }
  for (std::size_t i = 0; i < first.subscripts.size(); ++i)
    conditions.push_back(store.apply(Op::Equal, {first.subscripts[i], second.subscripts[i]}));
  conditions.push_back(store.apply(
      Op::NotEqual, {first.ranges[meeting.depth].variable, second.ranges[meeting.depth].variable}));
  return conditions;
}

// Valid means that they cannot all hold.
Answer refute(TermStore& store, std::span<const Term> conditions, Budget& budget, unsigned effort) {
  const Term truth = store.boolean(true);
  ScalarFormula formula{.conclusions = {{store.boolean(false), truth}}};
  for (const Term condition : conditions) formula.premises.push_back({.conclusions = {{condition, truth}}});
  return decide(formula, budget, effort);
}

Collision describe_collision(Evaluator& evaluator, const LoopNests& nests, const Meeting& meeting,
                             const Assignment& model) {
  const auto value = [&](Term term) { return evaluator.evaluate(term, model).as<Integer>(); };
  Collision collision{.array = meeting.sides[0].access->array};
  for (const Range& symbol : nests.symbols) {
    if (model.contains(symbol.variable))
      collision.symbols.emplace_back(symbol.variable.name(), value(symbol.variable));
  }
  for (const Term subscript : meeting.sides[0].subscripts) collision.subscripts.push_back(value(subscript));
  for (std::size_t i = 0; i < 2; ++i) {
    const Access& access = *meeting.sides[i].access;
    Collision::Visit& visit = collision.visits[i];
    visit.writes = access.writes;
    if (access.span.source)
      std::tie(visit.line, visit.reference) = std::pair(access.span.line(), access.span.text());
    for (const std::size_t loop : loops_around(nests, access.loop)) {
      visit.iteration.emplace_back(nests.loops[loop].range.variable.name(),
                                   value(meeting.sides[i].ranges[visit.iteration.size()].variable));
    }
  }
  if (collision.visits[1].iteration[meeting.depth] < collision.visits[0].iteration[meeting.depth])
    std::swap(collision.visits[0], collision.visits[1]);
  return collision;
}

}  // namespace

bool has_impossible_symbols(TermStore& store, const LoopNests& nests, Budget& budget) {
  return !nests.conditions.empty() && refute(store, nests.conditions, budget, kEffort).is_valid();
}

std::vector<std::size_t> loops_around(const LoopNests& nests, std::size_t innermost) {
  std::vector<std::size_t> loops;
  for (std::optional<std::size_t> loop = innermost; loop; loop = nests.loops[*loop].outer)
    loops.push_back(*loop);
  std::ranges::reverse(loops);
  return loops;
}

Meeting meeting_of(TermStore& store, const LoopNests& nests, const Access& first, const Access& second,
                   std::size_t depth, std::size_t held) {
  Meeting meeting{.sides = {{{&first}, {&second}}}, .held = held, .depth = depth};
  for (const std::size_t loop : loops_around(nests, first.loop))
    meeting.sides[0].ranges.push_back(nests.loops[loop].range);
  meeting.sides[0].subscripts = first.subscripts;
  Substitution own;
  // No name in a source starts with a quote.
  const auto rename = [&](Term variable) {
    return own[variable] = store.variable("'" + variable.name(), Base::Int);
  };
  for (const Term unknown : nests.unknowns)
    meeting.unknowns.insert(meeting.unknowns.end(), {unknown, rename(unknown)});
  Meeting::Side& side = meeting.sides[1];
  for (const std::size_t loop : loops_around(nests, second.loop)) {
    Range range = nests.loops[loop].range;
    if (side.ranges.size() >= held)
      range = {rename(range.variable), substitute(store, range.low, own), substitute(store, range.high, own)};
    side.ranges.push_back(range);
  }
  for (const Term subscript : second.subscripts) side.subscripts.push_back(substitute(store, subscript, own));
  return meeting;
}

LoopVerdict solve_meeting(TermStore& store, const LoopNests& nests, const Meeting& meeting, Budget& budget) {
  const std::vector<Term> conditions = conditions_of(store, nests, meeting);
  Answer answer = refute(store, conditions, budget, kEffort);
  if (answer.is_valid()) return {true, DependenceTest::Z3};
  std::vector<Term> variables = subterms(conditions);
  std::erase_if(variables, [](Term term) { return !term.is(Kind::Variable); });
  // A collision that needs certain data may never happen.
  if (std::ranges::find_first_of(variables, meeting.unknowns) != variables.end()) return {};
  // Small values read better, and Z3 finds them where it finds no others.
  for (const int largest : {1, 4, 16, 256}) {
    std::vector<Term> within = conditions;
    for (const Term variable : variables) {
      within.push_back(store.apply(Op::LessEqual, {store.integer(-largest, Base::Int), variable}));
      within.push_back(store.apply(Op::LessEqual, {variable, store.integer(largest, Base::Int)}));
    }
    Answer small = refute(store, within, budget, kEffort / 10);
    if (small.outcome != Answer::Outcome::Invalid) continue;
    answer = std::move(small);
    break;
  }
  if (answer.outcome != Answer::Outcome::Invalid) return {};
  for (const Term variable : variables) answer.model.try_emplace(variable, Value::zero(Base::Int));
  Evaluator evaluator(store, budget);
  if (!std::ranges::all_of(
          conditions, [&](Term condition) { return evaluator.evaluate(condition, answer.model).as<bool>(); }))
    return {};
  return {false, DependenceTest::Z3, describe_collision(evaluator, nests, meeting, answer.model)};
}

}  // namespace tiezip::loops
