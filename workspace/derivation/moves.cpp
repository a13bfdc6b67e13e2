#include "workspace/derivation/moves.hpp"

#include <fmt/format.h>

#include "prover/blocks/block_text.hpp"
#include "prover/blocks/tidy.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/modules/builtins.hpp"
#include "rewriter/syntax/block_parser.hpp"
#include "rewriter/terms/print.hpp"
#include "rewriter/terms/traversal.hpp"
#include "workspace/derive.hpp"

namespace tiezip::derivation {
namespace {

constexpr std::size_t kMostNormalisingSteps = 2000;
constexpr std::size_t kLongestCondition = 200;

// Writes patterns for variables, with names for the parts that mean nothing yet.
class PatternWriter {
 public:
  explicit PatternWriter(const OpenGoal& open) : desk_(open.desk()) {
    for (const Term variable : open.goal().variables) taken_.insert(variable.name());
    for (const Function* function : desk_.statement().functions) taken_.insert(function->name);
  }

  std::string element(Term list) {
    for (const char* name : {"x", "y", "z", "w"}) {
      if (claim(name)) return name;
    }
    return part(list, 0);
  }

  std::string single(Term list) { return fmt::format("{} = [{}]", list.name(), element(list)); }

  std::string joined(Term list, Constructor constructor) {
    return fmt::format("{} = {} {} {}", list.name(), part(list, 0),
                       constructor == Constructor::Tie ? "|" : "><", part(list, 1));
  }

  std::string tuple(Term variable) {
    std::vector<std::string> names;
    while (names.size() < variable.type().parts().size()) names.push_back(part(variable, names.size()));
    return fmt::format("{} = ({})", variable.name(), fmt::join(names, ", "));
  }

 private:
  bool claim(const std::string& name) {
    return !desk_.is_defined(name) && !find_builtin(name) && taken_.insert(name).second;
  }

  std::string part(Term variable, std::size_t index) {
    std::string name = variable.name() + std::to_string(index);
    while (!claim(name)) name += '\'';
    return name;
  }

  Desk& desk_;
  std::set<std::string> taken_;
};

bool has_varying_level(Term variable) { return variable.type().is_list() && !variable.level().is_constant(); }

std::string cases_on_level(const OpenGoal& open, Term list, std::optional<Constructor> constructor) {
  std::vector<std::string> singles, joins;
  PatternWriter base(open), step(open);
  for (const Term variable : open.goal().variables) {
    if (!has_varying_level(variable) || variable.level().variable != list.level().variable) continue;
    if (variable.level().offset == 0) singles.push_back(base.single(variable));
    if (constructor && variable.level() == list.level()) joins.push_back(step.joined(variable, *constructor));
  }
  return fmt::format("\nbase{}{}\n  unfinished\nstep{}{}\n  unfinished", singles.empty() ? "" : " ",
                     fmt::join(singles, ", "), joins.empty() ? "" : " ", fmt::join(joins, ", "));
}

void suggest_inductions(const Goal& goal, std::vector<Suggestion>& all) {
  std::set<int> levels;
  for (const Term list : goal.variables) {
    if (!has_varying_level(list) || !levels.insert(list.level().variable).second) continue;
    std::vector<std::string> others;
    for (const Term other : goal.variables) {
      if (other.level().variable != list.level().variable) others.push_back(other.name());
    }
    for (const char* constructor : {"tie", "zip"}) {
      const std::string move = fmt::format("induct {} by {}", list.name(), constructor);
      all.push_back(
          {move, fmt::format("a singleton, and a {} with the hypothesis for its halves", constructor)});
      if (!others.empty())
        all.push_back({fmt::format("{} generalising {}", move, fmt::join(others, ", ")),
                       "the same, with a stronger hypothesis"});
    }
    all.push_back({"cases " + list.name(), "a singleton or a longer list, with no hypothesis"});
  }
}

void suggest_splits(const OpenGoal& open, std::vector<Suggestion>& all) {
  for (const Term variable : open.goal().variables) {
    if (!variable.type().is_list()) {
      if (!variable.type().parts().empty())
        all.push_back({"split " + PatternWriter(open).tuple(variable), "names its parts"});
    } else if (variable.level().offset > 0) {
      all.push_back(
          {"split " + PatternWriter(open).joined(variable, Constructor::Tie), "names its two halves"});
      all.push_back({"split " + PatternWriter(open).joined(variable, Constructor::Zip),
                     "names its even and odd places"});
    } else if (variable.level().is_constant()) {
      all.push_back({"split " + PatternWriter(open).single(variable), "names its one element"});
    }
  }
}

void suggest_conditions(const OpenGoal& open, std::span<const Term> sides, std::vector<Suggestion>& all) {
  std::set<Term> seen;
  for (const Term term : subterms(sides)) {
    if (!term.is(Op::If) || term[0].type() != Base::Bool || !seen.insert(term[0]).second) continue;
    const std::string text = to_source(writable(open.desk().store(), term[0], open.goal().variables),
                                       {.limit = kLongestCondition});
    if (text.size() <= kLongestCondition) all.push_back({"cases " + text, "takes it as true, and as false"});
  }
}

std::string normalising_moves(const OpenGoal& open) {
  Desk& desk = open.desk();
  const Term start = open.goal().left;
  inference::Calculate calculation;
  try {
    calculation.left = steps_to_normal_form(desk.store(), start, kMostNormalisingSteps, desk.budget());
  } catch (const Error& error) {
    throw Error(error.what(), "take a shorter list, or choose `simplify`, which is one line");
  }
  const Term end = take_steps(desk.store(), start, calculation.left);
  if (tidy(desk.store(), start) == tidy(desk.store(), end))
    throw Error("no definition and no law takes this further");
  const auto is_stated = [](const std::string&) { return false; };
  return moves_text(outline::outline_of(desk.store(), {open.goal().variables, {}, start, end},
                                        {std::move(calculation)}, is_stated)) +
         "unfinished";
}

// The search expects a list of level 0 to be written as a singleton, as in the base case of its own
// inductions.
Proof found_proof(const OpenGoal& open, const Goal& goal, PatternWriter& names) {
  Desk& desk = open.desk();
  for (const Term variable : goal.variables) {
    if (!variable.type().is_list() || variable.level() != Level::constant(0)) continue;
    const inference::Split split{.variable = variable, .names = {names.element(variable)}};
    return {split, {found_proof(open, desk.kernel().refine(goal, split)[0], names)}};
  }
  ProofSearch found = find_proof(desk.kernel(), goal, open.lemmas(), {}, desk.budget());
  if (!found.proof) throw Error("the prover is stuck: " + stuck_text(desk.store(), found.stuck));
  return std::move(*found.proof);
}

}  // namespace

std::vector<Suggestion> suggestions_for(const OpenGoal& open) {
  std::vector<Suggestion> all;
  TermStore& store = open.desk().store();
  const std::array sides{tidy(store, open.goal().left), tidy(store, open.goal().right)};
  suggest_inductions(open.goal(), all);
  suggest_splits(open, all);
  suggest_conditions(open, sides, all);
  if (!sides[0].operands().empty() && same_head(sides[0], sides[1]) &&
      std::ranges::equal(sides[0].operands(), sides[1].operands(), {}, &Term::type, &Term::type))
    all.push_back({"congruence", "compares the operands of the two sides"});
  return all;
}

std::string completed(const OpenGoal& open, const std::string& move) {
  if (open.desk().is_expression())
    throw Error("an expression is only rewritten", "state a theorem, to prove it by cases");
  const ast::Block block = parse_block(tokenise(open.desk().keep("proof\n" + move)));
  if (block.moves.empty()) throw Error("there is no move here", "type one such as `induct p by zip`");
  const ast::Move& made = block.moves[0];
  const bool is_induction = made.form == ast::Move::Form::Induct;
  const auto list = std::ranges::find(open.goal().variables, made.subject.name, &Term::name);
  if ((!is_induction && made.form != ast::Move::Form::Cases) || list == open.goal().variables.end() ||
      !has_varying_level(*list))
    return move + "\nunfinished";
  return move + cases_on_level(
                    open, *list,
                    is_induction ? std::optional(made.constructor.value_or(Constructor::Tie)) : std::nullopt);
}

std::string finishing_moves(const OpenGoal& open) {
  Desk& desk = open.desk();
  if (desk.is_expression()) return normalising_moves(open);
  PatternWriter names(open);
  const Proof proof = found_proof(open, open.goal(), names);
  const std::vector<std::string> citable = open.citable();
  const auto is_stated = [&](const std::string& name) { return std::ranges::count(citable, name) > 0; };
  return moves_text(outline::outline_of(desk.store(), open.goal(), proof, is_stated));
}

}  // namespace tiezip::derivation
