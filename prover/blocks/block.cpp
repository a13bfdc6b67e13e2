#include "prover/blocks/block.hpp"

#include <utility>

#include <fmt/format.h>

#include "prover/blocks/alias.hpp"
#include "prover/blocks/calculation.hpp"
#include "prover/blocks/inner_claims.hpp"
#include "prover/blocks/splits.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/print.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

using ast::Move;
using Labels = std::vector<std::string>;

void follow(Task& task, const ast::Block& block);

Labels numbers_up_to(std::size_t count) {
  Labels labels;
  while (labels.size() < count) labels.push_back(std::to_string(labels.size() + 1));
  return labels;
}

void leave_to_search(Task& task, const Move& move, const std::string& label) {
  task.listener().left_out(task, move, label, [&] {
    move.form == Move::Form::Use ? task.search_briefly(move.span) : task.search(move.span);
  });
}

// A case that is left out goes to the search.
void follow_cases(const Task& whole, std::vector<Task> tasks, const Labels& labels, const Move& move) {
  for (const ast::Block& block : move.cases) {
    if (std::ranges::count(labels, block.label) > 0) continue;
    whole.fail(block.span, labels.empty() ? "there are no cases here"
                                          : fmt::format("there is no case `{}` here; the cases are {}",
                                                        block.label, fmt::join(labels, ", ")));
  }
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const auto block = std::ranges::find(move.cases, labels[i], &ast::Block::label);
    if (block != move.cases.end()) {
      follow(tasks[i], *block);
    } else if (tasks[i].tidy_up(); !tasks[i].is_done()) {
      leave_to_search(tasks[i], move, labels[i]);
    }
  }
}

std::vector<std::string> variable_names(const Task& task, std::span<const ast::Word> words) {
  std::vector<std::string> names;
  for (const ast::Word& word : words) names.push_back(task.variable(word).name());
  return names;
}

void split_level(Task& task, const Move& move, Term list, const std::string& hypothesis) {
  if (list.level().is_constant())
    task.fail(move.span, fmt::format("`{}` is no list whose level varies", list.name()));
  inference::Induction induction{.level = list.level().variable, .hypothesis = hypothesis};
  for (const std::string& name : std::exchange(task.hints.generalise, {}).value_or(Labels()))
    induction.generalised.push_back(task.variable({name, move.span}));
  std::vector<Task> tasks = task.branch(induction);
  const auto is_left_out = [&](const char* label) {
    return std::ranges::count(move.cases, label, &ast::Block::label) == 0;
  };
  for (const Term variable : task.goal().variables) {
    if (variable.level().variable != induction.level) continue;
    const ast::Word name{variable.name(), move.span};
    if (is_left_out("base") && variable.level().offset == 0) split_unnamed(tasks[0], name, Constructor::Tie);
    if (is_left_out("step") && move.constructor) split_unnamed(tasks[1], name, *move.constructor);
  }
  follow_cases(task, std::move(tasks), {"base", "step"}, move);
}

// Without cases it is a hint for the search.
void induct(Task& task, const Move& move) {
  const Term list = task.variable({move.subject.name, move.span});
  if (!move.words.empty()) task.hints.generalise = variable_names(task, move.words);
  if (!move.cases.empty() || list.level().is_constant())
    return split_level(task, move, list, move.name.empty() ? "IH" : move.name);
  task.hints.induct_on = list.name();
  task.hints.constructor = move.constructor;
}

void tell_apart(Task& task, const Move& move) {
  const Term subject = std::ranges::count(task.goal().variables, move.subject.name, &Term::name) > 0
                           ? task.variable({move.subject.name, move.span})
                           : task.term(move.subject, Base::Bool);
  if (subject.is(Kind::Variable) && subject.type().is_list()) return split_level(task, move, subject, "");
  const std::string name = move.name.empty() ? task.fresh_name("C") : move.name;
  follow_cases(task, task.branch(inference::Cases{subject, name}), {"true", "false"}, move);
}

// `a && b = true` becomes `a && b = true && true`, and likewise with || and false.
void spread_truth(Task& task) {
  const auto steps_for = [&](Term junction, Term truth) -> std::vector<Step> {
    const Term value = truth.is(Kind::Fill) ? truth[0] : truth;
    if ((!junction.is(Op::And) && !junction.is(Op::Or)) || !value.is(Kind::Constant)) return {};
    const auto part = [&](std::size_t i) { return fill_to(task.store(), value, junction[i].type()); };
    return {{.from = truth, .to = task.store().apply(junction.op(), {part(0), part(1)})}};
  };
  const Goal& goal = task.goal();
  task.advance(inference::Calculate{steps_for(goal.right, goal.left), steps_for(goal.left, goal.right)});
}

void compare_operands(Task& task, const Move& move) {
  if (task.tidy_up(); task.is_done()) return;
  if (spread_truth(task); task.is_done()) return;
  std::vector<Task> tasks = task.branch(inference::Congruence{});
  Labels labels;
  for (std::size_t i = 0; i < task.goal().left.operands().size(); ++i) {
    if (task.goal().left[i] != task.goal().right[i]) labels.push_back(std::to_string(i + 1));
  }
  follow_cases(task, std::move(tasks), labels, move);
}

// One block may serve several goals, or have a case for each.
void follow_all(std::vector<Task> tasks, const ast::Block& block) {
  if (block.moves.empty() || block.moves.back().form != Move::Form::Goals) {
    for (Task& task : tasks) follow(task, block);
    return;
  }
  const Labels labels = numbers_up_to(tasks.size());
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    ast::Block own = block;
    own.moves.back().name = labels[i];
    std::erase_if(own.moves.back().cases, [&](const ast::Block& each) {
      return each.label != labels[i] && std::ranges::count(labels, each.label) > 0;
    });
    follow(tasks[i], own);
  }
}

void prove_aside(std::vector<Task> tasks, const Move& move) {
  for (Task& task : tasks) task.hints = {.lemmas = task.hints.lemmas};
  if (!move.cases.empty()) return follow_all(std::move(tasks), move.cases[0]);
  for (Task& task : tasks) leave_to_search(task, move, "");
}

void have(Task& task, const Move& move) {
  std::vector<Task> tasks;
  for (Rule& claim : claims_in(task, move, task.context()))
    tasks.push_back(task.advance(inference::Have{std::move(claim)})[0]);
  prove_aside(std::move(tasks), move);
}

std::vector<Task> tasks_for(BlockSetting& setting, std::span<const Rule> claims, std::vector<Proof>& proofs) {
  proofs.resize(claims.size());
  std::vector<Task> tasks;
  for (const Rule& claim : claims)
    tasks.emplace_back(setting, setting.kernel.goal_of(claim), proofs[tasks.size()]);
  return tasks;
}

// Of a theorem that comes at several types, the nearest.
void cite_all(Task& task, const ast::Word& name) {
  std::set<std::string> cited;
  for (const Warrant& warrant : task.warrants(name)) {
    if (cited.insert(warrant.rule.name).second) task.cite(warrant);
  }
}

// A theorem of its own, which sees the lemmas that are cited so far and nothing else of the goal.
void prove_lemma(Task& task, const Move& move) {
  BlockSetting& setting = task.setting();
  Context context = task.context();
  context.variables.clear();
  const std::vector<Rule> claims = claims_in(task, move, context);
  std::vector<Proof> proofs;
  std::vector<Task> tasks = tasks_for(setting, claims, proofs);
  for (Task& each : tasks) {
    each.hints = task.hints;
    for (const Rule& fact : task.goal().facts) {
      if (!each.warrants(fact.name).empty()) cite_all(each, {fact.name, move.span});
    }
  }
  const std::size_t gaps = task.listener().gaps();
  prove_aside(std::move(tasks), move);
  // It is no theorem yet, but the rest of the block can be read with it as a fact.
  if (task.listener().gaps() > gaps) {
    for (const Rule& claim : claims) task.advance(inference::Have{claim});
    return;
  }
  setting.lemmas.push_back(setting.kernel.certify(move.name, claims, std::move(proofs)));
  task.advance(inference::Cite{setting.lemmas.back()});
  if (task.hints.lemmas) task.hints.lemmas->push_back(move.name);
}

Bindings bindings_for(const Task& task, const Rule& rule, std::span<const ast::Setting> settings) {
  Bindings bindings;
  for (const auto& [name, value] : settings) {
    const auto variable = std::ranges::find(rule.variables, name.text, &Term::name);
    if (variable == rule.variables.end()) {
      Labels names;
      std::ranges::transform(rule.variables, std::back_inserter(names), &Term::name);
      throw Error(fmt::format("`{}` does not hold for all `{}`", rule.name, name.text),
                  names.empty() ? "it has no variables"
                                : fmt::format("its variables are {}", fmt::join(names, ", ")));
    }
    const Term term = task.term(value, variable->type().element());
    if (!match(rule, *variable, term, bindings)) {
      throw Error(fmt::format("`{}` has the type {}, but `{}` of `{}` needs {}", value.span.text(),
                              term.type().to_string(), name.text, rule.name,
                              map_levels(variable->type(), bindings).to_string()));
    }
  }
  return bindings;
}

// Of several with that name, the first that the settings fit.
void use(Task& task, const Move& move) {
  const std::vector<Warrant> warrants = task.warrants(move.words[0]);
  for (const Warrant& warrant : warrants) {
    Bindings bindings;
    try {
      bindings = bindings_for(task, warrant.rule, move.settings);
    } catch (const Error&) {
      if (&warrant == &warrants.back()) throw;
      continue;
    }
    task.cite(warrant);
    const std::string name = move.name.empty() ? task.fresh_name(warrant.rule.name) : move.name;
    const std::vector<Task> premises = task.advance(inference::Use{warrant.rule.name, bindings, name});
    return follow_cases(task, premises, numbers_up_to(premises.size()), move);
  }
}

void make(Task& task, const Move& move) {
  using enum Move::Form;
  Labels names;
  if (move.form == Using || move.form == Solver || move.form == Decompose) {
    for (const ast::Word& word : move.words) {
      cite_all(task, word);
      names.push_back(word.text);
    }
  }
  switch (move.form) {
    case Calculation: return calculate(task, move.lines);
    case Induct: return induct(task, move);
    case Cases: return tell_apart(task, move);
    case Congruence: return compare_operands(task, move);
    case Goals:
      if (move.name.empty())
        task.fail(move.span, "this case belongs to no `induct`, `cases`, `congruence` or `use`");
      return follow_cases(task, task.hand_over(), {move.name}, move);
    case Split: return split_as_written(task, move.settings);
    case Have: return have(task, move);
    case Lemma: return prove_lemma(task, move);
    case Use: return use(task, move);
    case Decompose:
      for (const std::string& name : names) {
        if (task.is_done()) return;
        task.tidy_up(name);
        task.advance(inference::Decompose{name});
      }
      return;
    case Solver: return task.solve(names);
    case Using:
      if (task.hints.lemmas) std::ranges::copy(*task.hints.lemmas, std::back_inserter(names));
      task.hints.lemmas = names;
      return;
    case Generalise: task.hints.generalise = variable_names(task, move.words); return;
    case Auto: return task.search(move.span);
    case Unfinished: task.fail(move.span, "the proof is unfinished here");
  }
}

bool is_hint(const Move& move) {
  return move.form == Move::Form::Using || move.form == Move::Form::Generalise ||
         move.form == Move::Form::Auto;
}

// What is left at the end goes to the search, unless the block is empty or ends in a calculation.
void follow_moves(Task& task, const ast::Block& block) {
  task.at(block.span, [&] { split_as_written(task, block.splits); });
  for (const Move& move : block.moves) {
    // Steps between an alias and its instance may be written out, though the goal is closed without them.
    if (task.is_done() && has_alias(std::array{task.goal().left, task.goal().right})) return;
    task.listener().move(task, move);
    if (task.is_done()) task.fail(move.span, "nothing is left to prove here");
    if (!task.hints.induct_on.empty() && !is_hint(move))
      task.fail(move.span, "after `induct` come its cases, headed `base` and `step`, or other hints");
    task.at(move.span, [&] { make(task, move); });
  }
  if (task.is_done()) return;
  if (task.hints.induct_on.empty()) task.tidy_up();
  if (task.is_done()) return;
  task.listener().rest(task, block);
  if (block.moves.empty())
    task.fail(block.span, "the proof is unfinished here; `auto` leaves it to the prover");
  const Move& last = block.moves.back();
  if (last.form == Move::Form::Use) return task.search_briefly(last.span);
  if (last.form != Move::Form::Calculation) return task.search(last.span);
  task.fail(last.lines.back().span,
            "the calculation stops short of the other side; `auto` leaves the rest to the prover");
}

void follow(Task& task, const ast::Block& block) {
  task.listener().written(task, block, [&] { follow_moves(task, block); });
}

void add_cited_names(const ast::Block& block, std::set<std::string>& names) {
  const auto add = [&](std::span<const ast::Word> words) {
    for (const ast::Word& word : words) names.insert(word.text.substr(0, word.text.find('.')));
  };
  for (const Move& move : block.moves) {
    add(move.words);
    for (const ast::Line& line : move.lines) add(line.reasons);
    for (const ast::Block& each : move.cases) add_cited_names(each, names);
  }
}

}  // namespace

std::set<std::string> names_cited_in(const ast::Block& block) {
  std::set<std::string> names;
  add_cited_names(block, names);
  return names;
}

std::set<std::string> names_cited_in(const ast::Claim& claim) {
  return claim.proof ? names_cited_in(*claim.proof) : std::set<std::string>();
}

std::vector<Proof> follow_block(BlockSetting& setting, std::span<const Rule> claims,
                                const ast::Block& block) {
  std::vector<Proof> proofs;
  follow_all(tasks_for(setting, claims, proofs), block);
  return proofs;
}

Attempt prove_claim(Specialiser& specialiser, TermStore& store, const ast::Claim& claim,
                    const Statement& statement, std::span<const Theorem> lemmas, Budget& budget) {
  if (!claim.proof) return prove(store, statement, lemmas, {}, budget);
  ProofKernel kernel(store, budget);
  BlockListener silent;
  BlockSetting setting{specialiser, kernel, statement, budget, silent, {lemmas.begin(), lemmas.end()}};
  const std::vector<Rule> claims = claims_of(store, statement);
  try {
    Proof unused;
    Attempt attempt;
    Task(setting, kernel.goal_of(claims[0]), unused).at(claim.proof->span, [&] {
      attempt.theorem = kernel.certify(statement.name, claims, follow_block(setting, claims, *claim.proof));
    });
    return attempt;
  } catch (const BlockFailure& failure) {
    return {.stuck = {failure.stuck.goal, fmt::format("line {}: {}", failure.line, failure.stuck.reason)}};
  }
}

}  // namespace tiezip
