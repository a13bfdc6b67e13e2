#include "workspace/derivation/shown.hpp"

#include "prover/blocks/block_text.hpp"
#include "prover/blocks/tidy.hpp"
#include "workspace/derivation/moves.hpp"
#include "workspace/derivation/spec_text.hpp"

namespace tiezip::derivation {
namespace {

using Entry = Transcript::Entry;

std::shared_ptr<const Givens> givens_of(TermStore& store, const Goal& goal) {
  auto givens = std::make_shared<Givens>();
  for (const Term variable : goal.variables) {
    const std::string type = variable.type().to_string();
    if (givens->variables.empty() || givens->variables.back().text != type) {
      givens->variables.push_back({variable.name(), type});
    } else {
      givens->variables.back().name += " " + variable.name();
    }
  }
  for (const Rule& fact : goal.facts) {
    if (goal.fact(fact.name) == &fact)
      givens->facts.push_back({fact.name, fact_text(store, fact, goal.variables)});
  }
  return givens;
}

Row row_of(Desk& desk, const Entry& entry, std::shared_ptr<const Givens> givens) {
  const Goal& goal = entry.goal;
  const Term left = as_written(desk.store(), goal.left, goal);
  const Term right = as_written(desk.store(), goal.right, goal);
  Row row{.shown = {one_line(entry.text)},
          .fault = entry.fault,
          .goal = {std::move(givens), printed(left), desk.is_expression() ? PrintedTerm() : printed(right)},
          .side = entry.is_left ? Side::Left : Side::Right};
  switch (entry.form) {
    case Entry::Form::Move: break;
    case Entry::Form::Search: row.shown.text = "auto"; break;
    case Entry::Form::Gap:
      row.form = Row::Form::Open;
      row.shown.text = "unfinished";
      break;
    case Entry::Form::Start: row.form = Row::Form::Start; break;
    case Entry::Form::Line:
      row.form = Row::Form::Line;
      row.reasons = row.shown.text;
      row.shown = entry.term
                      ? marked(entry.is_left ? left : right, as_written(desk.store(), entry.term, goal))
                      : MarkedText{"?"};
      break;
  }
  return row;
}

ShownCase case_of(Desk& desk, const Transcript::Case& followed) {
  ShownCase shown{.parent = followed.parent, .title = one_line(followed.title)};
  for (const Entry& entry : followed.entries) {
    // A step changes no variable and no fact that is shown.
    const bool keeps_givens = entry.form == Entry::Form::Line;
    shown.rows.push_back(row_of(
        desk, entry, keeps_givens ? shown.rows.back().goal.givens : givens_of(desk.store(), entry.goal)));
    if (entry.form == Entry::Form::Gap && shown.rows.size() > 1)
      shown.rows.back().side = shown.rows.end()[-2].side;
  }
  if (followed.is_broken()) shown.progress = ShownCase::Progress::Broken;
  if (followed.is_open() && !desk.is_expression()) {
    shown.progress = ShownCase::Progress::Open;
    shown.suggestions = suggestions_for(OpenGoal(desk, followed));
  }
  return shown;
}

}  // namespace

Term as_written(TermStore& store, Term term, const Goal& goal) {
  return writable(store, tidy(store, term), goal.variables);
}

MarkedText marked(Term before, Term after) {
  PrintedTerm text = printed(after);
  std::vector<TextRange> changed;
  // For each part whose head is as it was, the two terms.
  std::vector<std::pair<Term, Term>> alike(text.parts.size());
  for (std::size_t i = 0; i < text.parts.size(); ++i) {
    const PrintedPart& part = text.parts[i];
    const auto [old_parent, new_parent] = alike[part.parent];
    if (i > 0 && !old_parent) continue;
    const Term old_term = i == 0 ? before : old_parent[part.operand];
    const Term new_term = i == 0 ? after : new_parent[part.operand];
    if (old_term == new_term) continue;
    if (text.first_within(i) != i && same_head(old_term, new_term)) {
      alike[i] = {old_term, new_term};
    } else {
      changed.push_back(part.range);
    }
  }
  return {std::move(text.text), std::move(changed)};
}

std::vector<ShownCase> cases_of(Desk& desk, const Transcript& transcript) {
  std::vector<ShownCase> cases;
  for (const Transcript::Case& followed : transcript.cases) cases.push_back(case_of(desk, followed));
  for (std::size_t i = cases.size(); i-- > 0;) {
    if (const auto parent = cases[i].parent)
      cases[*parent].progress = std::max(cases[*parent].progress, cases[i].progress);
  }
  return cases;
}

}  // namespace tiezip::derivation
