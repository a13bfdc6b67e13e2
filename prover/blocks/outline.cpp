#include "prover/blocks/outline.hpp"

#include <utility>

#include "prover/blocks/alias.hpp"
#include "prover/blocks/tidy.hpp"
#include "prover/blocks/trail.hpp"
#include "prover/kernel/binding.hpp"

namespace tiezip::outline {
namespace {

// The words that mean something else among the reasons of a step.
constexpr std::array kReserved{"algebra", "arithmetic", "evaluation", "simplification",
                               "solver",  "auto",       "by",         "with",
                               "as",      "if",         "true",       "case"};

constexpr std::string_view kDummy = "dummy";

bool is_plain_name(const std::string& name) {
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) || c == '_' || c == '\'' || c >= 0x80;
  };
  return !name.empty() && !std::isdigit(static_cast<unsigned char>(name[0])) && name[0] != '\'' &&
         std::ranges::all_of(name, is_allowed) && std::ranges::count(kReserved, name) == 0;
}

// A goal, its proof, and the names under which its facts are shown.
struct Place {
  Goal goal;
  const Proof* proof = nullptr;
  std::map<std::string, std::string> names;

  std::string shown(const std::string& fact) const { return names.contains(fact) ? names.at(fact) : fact; }
};

class Outliner {
 public:
  Outliner(TermStore& store, const std::function<bool(const std::string&)>& is_stated)
      : store_(store), kernel_(store, unlimited_), is_stated_(is_stated) {}

  Outline run(const Theorem& theorem) {
    for (const Rule& claim : theorem.claims()) {
      const std::size_t index = outline_.goals.size();
      Branch goal =
          branch(std::to_string(index + 1), {kernel_.goal_of(claim), &theorem.proofs()[index]}, false);
      outline_.goals.push_back(std::move(goal));
    }
    return std::move(outline_);
  }

  Outline run(const Goal& goal, const Proof& proof) {
    Branch only = branch("", {goal, &proof}, false);
    outline_.goals.push_back(std::move(only));
    return std::move(outline_);
  }

 private:
  std::vector<Place> children(const Place& place) {
    std::vector<Place> places;
    for (Goal& goal : kernel_.refine(place.goal, place.proof->inference))
      places.push_back({std::move(goal), &place.proof->subproofs[places.size()], place.names});
    return places;
  }

  Term shown(Term term, const Place& place) {
    return writable(store_, tidy(store_, term), place.goal.variables);
  }
  bool is_trivial(const Goal& goal) { return tidy(store_, goal.left) == tidy(store_, goal.right); }

  // A name that no fact of the place and no theorem is shown under.
  std::string fresh_name(const std::string& wanted, const char* fallback, const Place& place) const {
    const std::string stem = is_plain_name(wanted) ? wanted : fallback;
    const auto is_taken = [&](const std::string& name) {
      return is_stated_(name) || std::ranges::count(outline_.lemmas, name, &Move::name) > 0 ||
             std::ranges::any_of(place.goal.facts,
                                 [&](const Rule& fact) { return place.shown(fact.name) == name; });
    };
    std::string name = stem;
    for (int number = 2; is_taken(name); ++number)
      name =
          stem + (std::isdigit(static_cast<unsigned char>(stem.back())) ? "_" : "") + std::to_string(number);
    return name;
  }

  Branch branch(std::string label, Place place, bool heads_splits = true) {
    Branch branch{.label = std::move(label)};
    while (heads_splits && std::holds_alternative<inference::Split>(place.proof->inference)) {
      branch.splits.push_back(setting_of(std::get<inference::Split>(place.proof->inference), place));
      place = children(place)[0];
    }
    branch.left = shown(place.goal.left, place);
    branch.right = shown(place.goal.right, place);
    while (place.proof && !is_trivial(place.goal))
      std::visit([&](const auto& inference) { tell(inference, place, branch.moves); },
                 place.proof->inference);
    return branch;
  }

  Setting setting_of(const inference::Split& split, const Place& place) {
    const Goal marked{.variables = place.goal.variables, .left = split.variable, .right = split.variable};
    return {split.variable, kernel_.refine(marked, split)[0].left};
  }

  // Each of these adds its moves, and goes on to what is left.

  void tell(const inference::Calculate& /*first*/, Place& place, std::vector<Move>& moves) {
    Trail left(store_, place.goal.left);
    Trail right(store_, place.goal.right);
    Goal goal;
    const auto follow = [&](Trail& trail, const std::vector<Step>& steps) {
      for (const Step& step : steps) {
        if (left.end() != right.end())
          trail.add(step, step.reason == Reason::Fact ? place.shown(step.rule) : shown_rule(step), goal);
      }
    };
    while (place.proof) {
      if (const auto* cite = std::get_if<inference::Cite>(&place.proof->inference)) {
        tell(*cite, place, moves);
        continue;
      }
      const auto* calculation = std::get_if<inference::Calculate>(&place.proof->inference);
      if (!calculation) break;
      goal = place.goal;
      follow(left, calculation->left);
      follow(right, calculation->right);
      place = left.end() == right.end() ? Place() : children(place)[0];
    }
    if (!place.proof) left.go_back_along(right);
    for (const Trail* trail : {&left, &right}) {
      if (std::vector<Line> lines = trail->lines(kernel_, goal); lines.size() > 1)
        moves.push_back({.lines = std::move(lines)});
    }
  }

  void tell(const inference::Congruence& /*rule*/, Place& place, std::vector<Move>& moves) {
    Move move{.form = Move::Form::Congruence};
    const std::vector<Place> places = children(place);
    auto next = places.begin();
    for (std::size_t i = 0; i < place.goal.left.operands().size(); ++i) {
      if (place.goal.left[i] == place.goal.right[i]) continue;
      const Place& operand = *next++;
      if (!is_trivial(operand.goal) && !is_length_operand(place.goal.left, i))
        move.branches.push_back(branch(std::to_string(i + 1), operand));
    }
    moves.push_back(std::move(move));
    place = {};
  }

  static void tell(const inference::Solver& solver, Place& place, std::vector<Move>& moves) {
    Move& move = moves.emplace_back(Move{.form = Move::Form::Solver});
    for (const std::string& fact : solver.facts) move.facts.push_back(place.shown(fact));
    place = {};
  }

  void tell(const inference::Induction& induction, Place& place, std::vector<Move>& moves) {
    Move move{.form = Move::Form::Induction, .generalised = induction.generalised};
    std::vector<Place> places = children(place);
    for (const Term variable : place.goal.variables) {
      if (variable.level().variable == induction.level && !move.subject) move.subject = variable;
    }
    if (!move.subject)
      move.subject = blank(store_, Type::list(Base::Bool, Level::of_variable(induction.level)));
    std::erase_if(move.generalised, [&](Term variable) {
      return variable.level().variable == induction.level ||
             std::ranges::count(place.goal.variables, variable) == 0;
    });
    if (!induction.hypothesis.empty())
      move.name = places[1].names[induction.hypothesis] = fresh_name(induction.hypothesis, "IH", place);
    move.branches = {branch("base", places[0]), branch("step", places[1])};
    moves.push_back(std::move(move));
    place = {};
  }

  void tell(const inference::Split& split, Place& place, std::vector<Move>& moves) {
    moves.push_back({.form = Move::Form::Split, .settings = {setting_of(split, place)}});
    place = children(place)[0];
  }

  void tell(const inference::Cases& cases, Place& place, std::vector<Move>& moves) {
    Move move{.form = Move::Form::Cases,
              .name = fresh_name(cases.name, "C", place),
              .subject = shown(cases.condition, place)};
    for (Place& each : children(place)) {
      each.names[cases.name] = move.name;
      move.branches.push_back(branch(move.branches.empty() ? "true" : "false", each));
    }
    moves.push_back(std::move(move));
    place = {};
  }

  // Only a list can stand for a level on the page, so each level that has none gets one.
  Rule with_dummies(Rule claim) {
    std::string name(kDummy);
    for (const int level : claim.levels) {
      if (std::ranges::any_of(claim.variables, [&](Term list) { return list.level().variable == level; }))
        continue;
      claim.variables.push_back(store_.variable(name, Type::list(Base::Int, Level::of_variable(level))));
      name += '\'';
    }
    return claim;
  }

  // `around` is the goal within which it is claimed.
  Move claimed(const Rule& stated, const std::string& name, Place around, const Proof& its_proof) {
    const Rule claim = with_dummies(stated);
    const std::vector<Term>& context = around.goal.variables;
    Place proof{open_rule(around.goal, claim), &its_proof, std::move(around.names)};
    for (std::size_t i = 0; i < claim.premises.size(); ++i)
      proof.names[claim.premises[i].name] = name + ".H" + std::to_string(i + 1);
    Move move{.form = Move::Form::Have,
              .name = name,
              .claim = writable(store_, claim, context),
              .context = context};
    move.branches.push_back(branch("", std::move(proof), false));
    return move;
  }

  // One that looks the same on the page. Null if there is none.
  const Rule* fact_like(const Rule& claim, const Goal& goal) {
    const auto found = std::ranges::find_if(goal.facts, [&](const Rule& fact) {
      return fact.premises.empty() && claim.premises.empty() && fact.variables == claim.variables &&
             fact.levels == claim.levels && goal.fact(fact.name) == &fact &&
             tidy(store_, fact.left) == tidy(store_, claim.left) &&
             tidy(store_, fact.right) == tidy(store_, claim.right);
    });
    return found == goal.facts.end() ? nullptr : &*found;
  }

  void tell(const inference::Have& have, Place& place, std::vector<Move>& moves) {
    const Rule* const twin = fact_like(have.lemma, place.goal);
    const std::string name = twin ? place.shown(twin->name) : fresh_name(have.lemma.name, "fact", place);
    std::vector<Place> places = children(place);
    if (!twin) moves.push_back(claimed(have.lemma, name, place, *places[0].proof));
    places[1].names[have.lemma.name] = name;
    place = places[1];
  }

  void tell(const inference::Use& use, Place& place, std::vector<Move>& moves) {
    Move move{.form = Move::Form::Use,
              .name = fresh_name(use.name, "instance", place),
              .facts = {place.shown(use.fact)}};
    for (const auto& [variable, value] : use.bindings.terms)
      move.settings.emplace_back(variable, writable(store_, value, place.goal.variables));
    for (const Term variable : with_dummies(*place.goal.fact(use.fact)).variables) {
      if (!variable.name().starts_with(kDummy) || use.bindings.find(variable) ||
          !use.bindings.find(variable.level().variable))
        continue;
      const Term list = blank(store_, map_levels(variable.type(), use.bindings));
      move.settings.emplace_back(variable, writable(store_, list, place.goal.variables));
    }
    std::vector<Place> places = children(place);
    place = places.back();
    places.pop_back();
    place.names[use.name] = move.name;
    move.claim = writable(store_, place.goal.facts.back(), place.goal.variables);
    for (const Place& premise : places)
      move.branches.push_back(branch(std::to_string(move.branches.size() + 1), premise));
    moves.push_back(std::move(move));
  }

  void tell(const inference::Decompose& decompose, Place& place, std::vector<Move>& moves) {
    const std::string name = place.shown(decompose.fact);
    moves.push_back({.form = Move::Form::Decompose, .facts = {name}});
    const std::size_t known = place.goal.facts.size();
    const std::vector<Place> rest = children(place);
    place = rest.empty() ? Place() : rest[0];
    for (std::size_t i = known; i < place.goal.facts.size(); ++i)
      place.names[place.goal.facts[i].name] = name + "." + std::to_string(i - known + 1);
  }

  void tell(const inference::Cite& cite, Place& place, std::vector<Move>& /*moves*/) {
    const Theorem& theorem = cite.theorem;
    const bool is_stated = is_stated_(theorem.name());
    if (is_stated && std::ranges::count(outline_.cited, theorem.name()) == 0)
      outline_.cited.push_back(theorem.name());
    place = children(place)[0];
    for (std::size_t i = 0; i < theorem.claims().size(); ++i) {
      const Rule& claim = theorem.claims()[i];
      place.names[claim.name] = is_stated ? claim.name : hoisted(claim, theorem.proofs()[i]);
    }
  }

  // The lemma's name in the outline.
  std::string hoisted(const Rule& claim, const Proof& proof) {
    if (const auto known = lemma_names_.find(&proof); known != lemma_names_.end()) return known->second;
    const std::string stem = is_plain_name(claim.name) ? claim.name : "lemma";
    std::string name = stem;
    for (int number = 2; is_stated_(name) || !taken_.insert(name).second; ++number)
      name = stem + "_" + std::to_string(number);
    Move lemma = claimed(claim, name, {}, proof);
    outline_.lemmas.push_back(std::move(lemma));
    return lemma_names_[&proof] = name;
  }

  TermStore& store_;
  Budget unlimited_;
  ProofKernel kernel_;
  const std::function<bool(const std::string&)>& is_stated_;
  Outline outline_;
  std::map<const Proof*, std::string> lemma_names_;
  std::set<std::string> taken_;
};

}  // namespace

Outline outline_of(TermStore& store, const Theorem& theorem,
                   const std::function<bool(const std::string&)>& is_stated) {
  return Outliner(store, is_stated).run(theorem);
}

Outline outline_of(TermStore& store, const Goal& goal, const Proof& proof,
                   const std::function<bool(const std::string&)>& is_stated) {
  return Outliner(store, is_stated).run(goal, proof);
}

}  // namespace tiezip::outline
