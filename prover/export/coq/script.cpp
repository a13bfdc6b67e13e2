#include "prover/export/coq/script.hpp"

#include <utility>

#include <boost/range/adaptor/reversed.hpp>
#include <fmt/format.h>

#include "prover/export/coq/steps.hpp"
#include "prover/export/size_limit.hpp"
#include "prover/kernel/binding.hpp"

namespace tiezip::coq {

using namespace inference;

namespace {

constexpr int kDeepestIndent = 20;

// Whether each fact is among `kept`, which are some of them, in order, and then others.
std::vector<bool> survivors(std::span<const Rule> facts, std::span<const Rule> kept) {
  std::vector<bool> survives;
  for (const Rule& fact : facts) {
    survives.push_back(!kept.empty() && kept[0].name == fact.name && kept[0].left == fact.left &&
                       kept[0].right == fact.right && kept[0].variables == fact.variables &&
                       kept[0].levels == fact.levels);
    if (survives.back()) kept = kept.subspan(1);
  }
  return survives;
}

std::size_t place_of(const Goal& goal, const std::string& fact) {
  return goal.fact(fact) - goal.facts.data();
}

}  // namespace

const std::vector<std::string>& Script::names_of(const Theorem& theorem) {
  std::vector<std::string>& names = names_[&theorem.claims()];
  for (const Rule& claim : std::span(theorem.claims()).subspan(names.size()))
    names.push_back(printer_.names.fresh(claim.name));
  return names;
}

void Script::add(const Theorem& theorem, const char* keyword) {
  if (!added_.insert(&theorem.claims()).second) return;
  std::string interrupted = std::exchange(proof_, "");
  const int depth = std::exchange(depth_, 0);
  for (std::size_t i = 0; i < theorem.claims().size(); ++i) {
    const Rule& claim = theorem.claims()[i];
    const std::string statement = printer_.rule(claim);
    write(enter({}, claim), theorem.proofs()[i]);
    text_ += fmt::format("\n{} {} :\n  {}.\nProof.\n{}Qed.\n", keyword, names_of(theorem)[i], statement,
                         std::exchange(proof_, ""));
  }
  proof_ = std::move(interrupted);
  depth_ = depth;
}

void Script::line(const std::string& tactic) {
  proof_ += std::string(2 + 2 * std::min(depth_, kDeepestIndent), ' ') + tactic + "\n";
  require_export_size(text_.size() + proof_.size());
}

void Script::in_braces(const std::function<void()>& write) {
  line("{");
  ++depth_;
  write();
  --depth_;
  line("}");
}

std::string Script::add_fact(State& state, const Rule& fact) {
  std::string name;
  for (int copy = 0; name.empty() || std::ranges::count(state.facts, name) > 0; ++copy)
    name = printer_.names.of("fact" + std::to_string(copy), fact.name);
  return state.facts.emplace_back(name);
}

void Script::introduce(State& state, const Rule& rule) {
  std::vector<std::string> names;
  for (const int level : rule.levels) names.push_back(printer_.level_variable(level));
  for (const Term variable : rule.variables) names.push_back(printer_.variable(variable.name()));
  for (const Rule& premise : rule.premises) names.push_back(add_fact(state, premise));
  state.levels.insert(rule.levels.begin(), rule.levels.end());
  if (!names.empty()) line(fmt::format("intros {}.", fmt::join(names, " ")));
}

// Coq's goal is the rule.
Script::State Script::enter(const State& outer, const Rule& rule) {
  State state{open_rule(outer.goal, rule), outer.levels};
  const std::span facts = state.goal.facts;
  const std::span variables = state.goal.variables;
  const std::vector<bool> survives =
      survivors(outer.goal.facts, facts.first(facts.size() - rule.premises.size()));
  std::vector<std::string> hidden;
  for (std::size_t i = 0; i < survives.size(); ++i)
    (survives[i] ? state.facts : hidden).push_back(outer.facts[i]);
  for (const Term variable : outer.goal.variables) {
    if (std::ranges::count(variables.first(variables.size() - rule.variables.size()), variable) == 0)
      hidden.push_back(printer_.variable(variable.name()));
  }
  for (const int level : rule.levels) {
    if (outer.levels.contains(level)) hidden.push_back(printer_.level_variable(level));
  }
  if (!hidden.empty()) line(fmt::format("clear {}.", fmt::join(hidden, " ")));
  introduce(state, rule);
  return state;
}

// Leaves the equation of the subterm and `to`, and then the goal with it replaced.
void Script::focus(const char* side, Term whole, const Position& position, Term to) {
  const Term hole = store_.variable("<hole>", to.type());
  const std::string name = printer_.names.of("hole", "h");
  const std::string context = printer_.term(replace_at(store_, whole, position, hole),
                                            [&](Term term) { return term == hole ? name : ""; });
  line(fmt::format("on_{} (fun {} : {} => {}) ({}) ({}).", side, name, printer_.type(to.type()), context,
                   printer_.term(subterm_at(whole, position)), printer_.term(to)));
}

void Script::write(const State& state, const Proof& proof) {
  const std::vector<Goal> goals = kernel_.refine(state.goal, proof.inference);
  std::visit([&](const auto& inference) { write(state, inference, proof, goals); }, proof.inference);
}

void Script::write(State state, const Calculate& calculation, const Proof& proof,
                   std::span<const Goal> goals) {
  StepProver prover(store_, printer_, identities_, state.goal.facts, state.facts, budget_);
  const auto follow = [&](const char* side, Term term, std::span<const Step> steps) {
    for (const Step& step : steps) {
      for (const Rewrite& rewrite : prover.prove(step)) {
        if (printer_.term(rewrite.from) != printer_.term(rewrite.to)) {
          focus(side, term, rewrite.position, rewrite.to);
          line(fmt::format("{{ {}. }}", rewrite.tactic));
        }
        term = replace_at(store_, term, rewrite.position, rewrite.to);
      }
    }
  };
  follow("left", state.goal.left, calculation.left);
  follow("right", state.goal.right, calculation.right);
  if (goals.empty()) return line("reflexivity.");
  state.goal = goals[0];
  write(state, proof.subproofs[0]);
}

void Script::write(State state, const Congruence& /*congruence*/, const Proof& proof,
                   std::span<const Goal> goals) {
  Term left = state.goal.left;
  const Term right = state.goal.right;
  for (std::size_t i = 0, next = 0; next < goals.size(); ++i) {
    if (left[i] == right[i]) continue;
    focus("left", left, {i}, right[i]);
    state.goal = goals[next];
    in_braces([&] { write(state, proof.subproofs[next++]); });
    left = replace_at(store_, left, Position{i}, right[i]);
  }
  line("reflexivity.");
}

void Script::write(const State& state, const Solver& solver, const Proof& /*proof*/,
                   std::span<const Goal> /*goals*/) {
  const Goal& goal = state.goal;
  std::vector<KnownFact> facts;
  for (const std::string& name : solver.facts)
    facts.push_back({*goal.fact(name), state.facts[place_of(goal, name)]});
  line(fmt::format("change ({}).", printer_.rule({.left = goal.left, .right = goal.right})));
  line(identities_.by_solver(goal.left, goal.right, facts) + ".");
}

void Script::write(State state, const Induction& induction, const Proof& proof, std::span<const Goal> goals) {
  const std::string level = printer_.level_variable(induction.level);
  if (state.levels.insert(induction.level).second) line(fmt::format("generalize O; intro {}.", level));
  const auto prove_case = [&](State inner, std::size_t which) {
    inner.goal = goals[which];
    if (which == 0) inner.levels.erase(induction.level);
    write(inner, proof.subproofs[which]);
  };
  if (induction.hypothesis.empty()) {
    line(fmt::format("destruct {0} as [|{0}].", level));
    in_braces([&] { prove_case(state, 0); });
    return prove_case(state, 1);
  }
  const Rule& hypothesis = goals[1].facts.back();
  std::vector<std::string> general;
  for (const int other : hypothesis.levels) general.push_back(printer_.level_variable(other));
  for (const Term variable : hypothesis.variables) general.push_back(printer_.variable(variable.name()));
  const std::vector<bool> is_premise = survivors(state.goal.facts, hypothesis.premises);
  for (std::size_t i = 0; i < is_premise.size(); ++i) {
    if (is_premise[i]) general.push_back(state.facts[i]);
  }
  const std::string names = fmt::to_string(fmt::join(general, " "));
  State step = state;
  line(fmt::format("{0}induction {1} as [|{1} {2}]{3}.", names.empty() ? "" : "revert " + names + "; ", level,
                   add_fact(step, hypothesis), names.empty() ? "" : "; intros " + names));
  in_braces([&] { prove_case(state, 0); });
  prove_case(step, 1);
}

void Script::write(State state, const Split& split, const Proof& proof, std::span<const Goal> goals) {
  const std::string whole = printer_.names.of("whole", "whole");
  std::string pattern = printer_.variable(split.names[0]);
  const bool is_list = split.variable.type().is_list();
  for (const std::string& name : std::span(split.names).subspan(1))
    pattern = is_list ? fmt::format("{} & {}", pattern, printer_.variable(name))
                      : fmt::format("[{} {}]", pattern, printer_.variable(name));
  const char* form = split.names.size() == 1 ? "sing" : split.constructor == Constructor::Tie ? "tie" : "zip";
  line(fmt::format(
      "rename {} into {}; destruct {}.", printer_.variable(split.variable.name()), whole,
      is_list ? fmt::format("(as_{} {}) as ({} & ->)", form, whole, pattern) : whole + " as " + pattern));
  state.goal = goals[0];
  write(state, proof.subproofs[0]);
}

void Script::write(State state, const Cases& cases, const Proof& proof, std::span<const Goal> goals) {
  line(fmt::format("destruct (bool_cases {0}) as [{1} | {1}].", printer_.argument(cases.condition),
                   add_fact(state, goals[0].facts.back())));
  state.goal = goals[0];
  in_braces([&] { write(state, proof.subproofs[0]); });
  state.goal = goals[1];
  write(state, proof.subproofs[1]);
}

void Script::write(State state, const Have& have, const Proof& proof, std::span<const Goal> goals) {
  const State outer = state;
  line(fmt::format("assert ({} : {}).", add_fact(state, have.lemma), printer_.rule(have.lemma)));
  in_braces([&] { write(enter(outer, have.lemma), proof.subproofs[0]); });
  state.goal = goals[1];
  write(state, proof.subproofs[1]);
}

void Script::write(State state, const Use& use, const Proof& proof, std::span<const Goal> goals) {
  const State outer = state;
  const Rule& fact = *outer.goal.fact(use.fact);
  const Rule& instance = goals.back().facts.back();
  std::string discharged_names, parameters, call = outer.facts[place_of(outer.goal, use.fact)];
  int count = 0;
  const auto pass = [&](std::string& binders) {
    const std::string name = " " + printer_.names.of("passed", "a" + std::to_string(++count));
    binders += name;
    return name;
  };
  Rule partial = fact;
  std::erase_if(partial.levels, [&](int level) { return use.bindings.find(level).has_value(); });
  std::erase_if(partial.variables,
                [&](Term variable) { return static_cast<bool>(use.bindings.find(variable)); });
  for (const int level : fact.levels)
    call += use.bindings.find(level) ? " " + printer_.level(use.bindings(Level::of_variable(level)))
                                     : pass(parameters);
  for (const Term variable : fact.variables)
    call +=
        use.bindings.find(variable) ? " " + printer_.argument(use.bindings.find(variable)) : pass(parameters);
  std::vector<Rule> discharged;
  for (const Rule& premise : substitute(store_, partial, use.bindings).premises) {
    const bool stays = free_names(premise).meets(bound_names(instance));
    call += pass(stays ? parameters : discharged_names);
    if (!stays) discharged.push_back(premise);
  }
  line(fmt::format("assert ({} : {}).", add_fact(state, instance), printer_.rule(instance)));
  in_braces([&] {
    for (const Rule& premise : boost::adaptors::reverse(discharged))
      line(fmt::format("cut ({}).", printer_.rule(premise)));
    line(
        fmt::format("exact ({}{}).", count == 0 ? "" : "fun" + discharged_names + parameters + " => ", call));
    for (std::size_t i = 0; i < discharged.size(); ++i)
      in_braces([&] { write(enter(outer, discharged[i]), proof.subproofs[i]); });
  });
  state.goal = goals.back();
  write(state, proof.subproofs.back());
}

void Script::write(State state, const Cite& cite, const Proof& proof, std::span<const Goal> goals) {
  add(cite.theorem, "Lemma");
  std::ranges::copy(names_of(cite.theorem), std::back_inserter(state.facts));
  state.goal = goals[0];
  write(state, proof.subproofs[0]);
}

std::string Script::part_of(const KnownFact& whole, const Rule& part, std::size_t index) {
  const Term term = whole.rule.left;
  if (term.is(Kind::Apply)) return identities_.by_solver(part.left, part.right, {&whole, 1});
  if (term.is(Constructor::Zip)) return fmt::format("exact (proj{} (zip_parts {}))", index + 1, whole.proof);
  const Term hole = store_.variable("whole", term.type());
  const Term selected = term.is(Kind::Tuple)    ? store_.field(hole, index)
                        : term.is(Kind::Single) ? store_.primitive(Kind::First, hole)
                                                : store_.half(Constructor::Tie, index, hole);
  return fmt::format("exact (f_equal (fun{} => {}) {})", printer_.binders({}, {&hole, 1}),
                     printer_.term(selected), whole.proof);
}

void Script::write(State state, const Decompose& decompose, const Proof& proof, std::span<const Goal> goals) {
  const State outer = state;
  const Rule& fact = *outer.goal.fact(decompose.fact);
  const std::string& name = outer.facts[place_of(outer.goal, decompose.fact)];
  KnownFact whole{{.name = fact.name, .left = fact.left, .right = fact.right}};
  if (goals.empty()) {
    whole.proof = fmt::format("({}{})", name, arguments_for(printer_, fact, fact.left, fact.right));
    line("enough (false = true) by discriminate.");
    return line(identities_.by_solver(store_.boolean(false), store_.boolean(true), {&whole, 1}) + ".");
  }
  for (std::size_t i = 0; i < fact.left.operands().size(); ++i) {
    const Rule& part = goals[0].facts[outer.facts.size() + i];
    const std::string part_name = add_fact(state, part);
    line(fmt::format("assert ({} : {}).", part_name, printer_.rule(part)));
    in_braces([&] {
      // The parts so far would stand in the way of what is hidden.
      for (std::size_t k = 0; k < i; ++k) line(fmt::format("clear {}.", state.facts[outer.facts.size() + k]));
      const State inner = enter(outer, part);
      whole.proof = "(" + name;
      for (const int level : fact.levels) whole.proof += " " + printer_.level_variable(level);
      for (const Term variable : fact.variables) whole.proof += " " + printer_.variable(variable.name());
      for (const std::string& premise : std::span(inner.facts).last(fact.premises.size()))
        whole.proof += " " + premise;
      whole.proof = fmt::format("({}) : {})", whole.proof, printer_.rule(whole.rule));
      line(part_of(whole, part, i) + ".");
    });
  }
  state.goal = goals[0];
  write(state, proof.subproofs[0]);
}

}  // namespace tiezip::coq
