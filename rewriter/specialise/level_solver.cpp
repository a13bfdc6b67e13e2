#include "rewriter/specialise/level_solver.hpp"

#include <map>

#include <fmt/core.h>

#include "rewriter/specialise/misfit.hpp"

// Each signature starts as general as it can be, and each case narrows it until none has more to say. A
// clause for [x] that gives level 0 may mean n or 0, so there the search tries both.
namespace tiezip {
namespace {

constexpr int kMostNarrowingsOfOne = 16;
constexpr std::size_t kMostChoices = 8;
constexpr int kMostFailures = 500;

std::size_t parameter_count(const Draft& draft) { return levels_in(draft.function->parameters).size(); }

bool is_determined(const Draft& draft, const LevelSignature& signature) {
  const auto results = signature.begin() + static_cast<std::ptrdiff_t>(parameter_count(draft));
  return std::all_of(results, signature.end(), [&](Level result) {
    return result.is_constant() || std::any_of(signature.begin(), results, [&](Level level) {
             return level.variable == result.variable;
           });
  });
}

// What the written signature and the patterns say. With `all_alike`, the other parameters share one level
// too.
LevelSignature first_guess(const Draft& draft, bool all_alike) {
  std::map<std::string, std::pair<int, int>> written;  // each variable's number, and its least offset
  for (const auto& level : draft.declared) {
    if (!level || level->variable.empty()) continue;
    int& least = written.try_emplace(level->variable, std::ssize(written), 0).first->second.second;
    least = std::min(least, level->offset);
  }
  LevelSignature signature;
  for (const auto& level : draft.declared) {
    if (!level) {
      const bool is_shared = all_alike && signature.size() < parameter_count(draft);
      signature.push_back(
          Level::of_variable(static_cast<int>(written.size() + (is_shared ? 0 : signature.size()))));
    } else if (level->variable.empty()) {
      signature.push_back(Level::constant(level->offset));
    } else {
      const auto [number, least] = written.at(level->variable);
      signature.push_back(Level::of_variable(number, level->offset - least));
    }
  }
  for (const std::size_t matched : draft.matched) {
    if (draft.declared[matched] && draft.declared[draft.matched[0]] &&
        signature[matched] != signature[draft.matched[0]]) {
      throw Error(draft.span,
                  "lists that are matched together have one level, but the signature gives them two",
                  "write one level for them");
    }
    if (draft.declared[matched]) signature[draft.matched[0]] = signature[matched];
  }
  for (const std::size_t matched : draft.matched) signature[matched] = signature[draft.matched[0]];
  return renumbered(signature);
}

// The signatures that come out as `found` at the level of the case.
std::vector<LevelSignature> generalisations(const Draft& draft, const DraftCase& each,
                                            const LevelSignature& current, const LevelSignature& found) {
  if (draft.cases.size() == 1) return {found};
  const int least = draft.cases.front().level;
  const int rise = each.level - least;
  const Level matched = found[draft.matched[0]];
  // A list that moves with the matched ones, or that has just become a constant and may do so.
  std::vector<int> choices;
  const auto is_choice = [&](std::size_t i) {
    return !each.is_open && found[i].is_constant() && !current[i].is_constant() &&
           current[i].variable != current[draft.matched[0]].variable;
  };
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (is_choice(i) && std::ranges::count(choices, current[i].variable) == 0)
      choices.push_back(current[i].variable);
  }
  std::vector<LevelSignature> options;
  for (std::size_t stays = 0; stays < std::size_t{1} << std::min(choices.size(), kMostChoices); ++stays) {
    LevelSignature option = found;
    for (std::size_t i = 0; i < found.size(); ++i) {
      bool moves = each.is_open ? found[i].variable == matched.variable
                                : current[i].variable == current[draft.matched[0]].variable;
      if (is_choice(i))
        moves =
            (stays >> std::min<std::size_t>(std::ranges::find(choices, current[i].variable) - choices.begin(),
                                            kMostChoices - 1) &
             1) == 0;
      if (moves) option[i] = Level::of_variable(static_cast<int>(found.size()), found[i].offset - rise);
    }
    if (std::ranges::all_of(option, [](Level level) { return level.offset >= 0; }))
      options.push_back(renumbered(option));
  }
  return options;
}

void require_as_general(const Draft& draft, const LevelSignature& signature) {
  std::map<int, std::string> names;
  for (std::size_t i = 0; i < signature.size(); ++i) {
    if (!draft.declared[i] || draft.declared[i]->variable.empty()) continue;
    const std::string& name = draft.declared[i]->variable;
    const std::string& twin = names.try_emplace(signature[i].variable, name).first->second;
    if (!signature[i].is_constant() && twin == name) continue;
    throw Error(draft.span,
                fmt::format("the level `{}` is written as free, but it is {}", name,
                            signature[i].is_constant() ? "a constant" : "tied to `" + twin + "`"),
                "write the levels as they are, or leave them out");
  }
}

class Search {
 public:
  explicit Search(std::span<const Draft* const> group) : group_(group) {}

  std::vector<SolvedLevels> run() {
    for (const bool all_alike : {false, true}) {
      LevelSignatures guesses;
      for (const Draft* draft : group_) guesses[draft->function] = first_guess(*draft, all_alike);
      if (narrow(guesses, 0, 0)) return std::move(solved_);
    }
    std::rethrow_exception(first_failure_);
  }

 private:
  // Goes round the functions from `next` on. Succeeds after a whole round in which no case narrows a guess.
  bool narrow(LevelSignatures& guesses, std::size_t next, int narrowings) {
    try {
      solved_.resize(group_.size());
      for (std::size_t settled = 0; settled < group_.size(); ++settled, next = (next + 1) % group_.size()) {
        const Draft& draft = *group_[next];
        solved_[next] = {guesses.at(draft.function), {}};
        for (const DraftCase& each : draft.cases) {
          CaseLevels levels = solve_case(draft, each, guesses);
          if (levels.found != levels.assumed && is_determined(draft, levels.found))
            return choose(guesses, next, each, levels.found, narrowings);
          solved_[next].cases.push_back(std::move(levels.variables));
        }
      }
      for (const Draft* draft : group_) {
        if (!is_determined(*draft, guesses.at(draft->function))) throw unsolvable(*draft, draft->span);
        require_as_general(*draft, guesses.at(draft->function));
      }
      return true;
    } catch (const Error&) {
      if (!first_failure_) first_failure_ = std::current_exception();
      ++failures_;
      return false;
    }
  }

  bool choose(LevelSignatures& guesses, std::size_t place, const DraftCase& each, const LevelSignature& found,
              int narrowings) {
    const Draft& draft = *group_[place];
    const LevelSignature current = guesses.at(draft.function);
    const std::vector<LevelSignature> options = generalisations(draft, each, current, found);
    if (options.empty() || narrowings >= kMostNarrowingsOfOne * std::ssize(group_))
      throw unsolvable(draft, each.clause.span);
    for (const LevelSignature& option : options) {
      guesses[draft.function] = option;
      if (failures_ < kMostFailures && narrow(guesses, place, narrowings + 1)) return true;
    }
    guesses[draft.function] = current;
    return false;
  }

  static Misfit unsolvable(const Draft& draft, const Span& span) {
    const Error error(span, fmt::format("no levels suit all the clauses of `{}`", draft.function->name),
                      "each level must be a constant or a variable plus a constant; a signature such as "
                      "[a]^n -> [a]^n shows which is meant");
    return {error, {draft.cases.back().clause.body}};
  }

  std::span<const Draft* const> group_;
  std::vector<SolvedLevels> solved_;
  std::exception_ptr first_failure_;
  int failures_ = 0;
};

}  // namespace

std::vector<SolvedLevels> solve_levels(std::span<const Draft* const> group) { return Search(group).run(); }

}  // namespace tiezip
