#include "prover/blocks/step_finder.hpp"

#include "prover/blocks/alias.hpp"
#include "prover/blocks/tidy.hpp"
#include "prover/kernel/algebra.hpp"
#include "prover/kernel/binding.hpp"
#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/rules/normaliser.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

using Hops = std::vector<Hop>;

constexpr std::size_t kMostTerms = 300;  // reached from each end in one search
constexpr unsigned kMostGrowth = 64;     // in depth, which ends the unfolding of a rule that loops

// One way to read a rule, with its sides tidy.
struct Reading {
  const Rule* rule;
  Reason reason;
  Direction direction;
  const Warrant* warrant;
  Term pattern;
  Term result;
};

void move_to(const Position& position, Hop& hop) {
  for (Step& step : hop.steps) step.position.insert(step.position.begin(), position.begin(), position.end());
}

Hop hop_by(Reason reason, Term from, Term to) { return {{{.reason = reason, .from = from, .to = to}}}; }

class StepFinder {
 public:
  StepFinder(ProofKernel& kernel, const Goal& goal, const Reasons& reasons, Budget& budget)
      : book_(kernel.book()),
        store_(kernel.store()),
        reasons_(reasons),
        budget_(budget),
        algebra_(store_, goal.facts, budget) {}

  // Prefers the smallest subterms that differ.
  std::optional<Hops> connect(Term from, Term to) {
    if (from == to) return Hops();
    for (const Reading& reading : readings_at(from)) {
      if (auto hop = apply(reading, from, to)) return Hops{std::move(*hop)};
    }
    if (auto hops = connect_operands(from, to)) return hops;
    if (auto hops = search(from, to, kMostTerms)) return hops;
    if (auto hops = search(from, to, 1)) return hops;
    const bool has_rules = !reasons_.warrants.empty() || !reasons_.built_in.empty();
    return reasons_.algebra && has_rules ? search(from, to, kMostTerms, true) : std::nullopt;
  }

 private:
  // The terms that were reached from one end, each with the hop from an earlier one.
  struct Reach {
    struct Node {  // NOLINT(bugprone-exception-escape): moving Bindings does not throw
      Term term;
      std::size_t parent;
      Hop hop;
    };
    std::vector<Node> nodes;
    std::unordered_set<Term> seen;
    std::unordered_map<Term, std::size_t> by_key;

    Hops path_to(std::size_t node) const {
      Hops hops;
      for (; node > 0; node = nodes[node].parent) hops.insert(hops.begin(), nodes[node].hop);
      return hops;
    }
  };

  std::optional<Hops> connect_operands(Term from, Term to) {
    if (from.operands().empty() || !same_head(from, to) ||
        !std::ranges::equal(from.operands(), to.operands(), {}, &Term::type, &Term::type))
      return std::nullopt;
    Hops all;
    for (std::size_t i = 0; i < from.operands().size(); ++i) {
      std::optional<Hops> hops = connect(from[i], to[i]);
      if (!hops) return std::nullopt;
      for (Hop& hop : *hops) move_to({i}, all.emplace_back(std::move(hop)));
    }
    return all;
  }

  // Breadth first from both ends, following at most `width` new hops from each term. Algebra
  // decides where the ends meet, and with `rearranges` it also brings terms into shape for the other rules.
  std::optional<Hops> search(Term from, Term to, std::size_t width, bool rearranges = false) {
    rearranges_ = rearranges;
    std::array<Reach, 2> ends;
    Term meeting;
    const auto reach = [&](std::size_t end, Term term, std::size_t parent, Hop hop) {
      if (term.depth() > from.depth() + to.depth() + kMostGrowth || !ends[end].seen.insert(term).second)
        return false;
      const Term key = reasons_.algebra ? algebra_.normal(term) : term;
      ends[end].by_key.emplace(key, ends[end].nodes.size());
      ends[end].nodes.push_back({term, parent, std::move(hop)});
      if (!meeting && ends[1 - end].by_key.contains(key)) meeting = key;
      return true;
    };
    reach(0, from, 0, {});
    reach(1, to, 0, {});
    for (std::size_t turn = 0; turn < 2 * kMostTerms && !meeting; ++turn) {
      const std::size_t end = turn % 2;
      const std::size_t node = turn / 2;
      if (node >= ends[end].nodes.size() || ends[end].nodes.size() >= kMostTerms) continue;
      const Term term = ends[end].nodes[node].term;
      std::size_t followed = 0;
      for_each_hop(term, [&](Hop hop) {
        const Term next = tidy(store_, take_steps(store_, term, hop.steps), &hop.steps);
        if (reach(end, next, node, std::move(hop))) ++followed;
        return followed < width && !meeting;
      });
    }
    return meeting ? std::optional(joined(ends, meeting)) : std::nullopt;
  }

  static Hops joined(const std::array<Reach, 2>& ends, Term key) {
    const std::array nodes{ends[0].by_key.at(key), ends[1].by_key.at(key)};
    Hops hops = ends[0].path_to(nodes[0]);
    const Term near = ends[0].nodes[nodes[0]].term;
    const Term far = ends[1].nodes[nodes[1]].term;
    if (near != far) hops.push_back(hop_by(Reason::Algebra, near, far));
    Hops back = ends[1].path_to(nodes[1]);
    for (Hop& hop : back) hop.steps = reversed(hop.steps);
    hops.insert(hops.end(), back.rbegin(), back.rend());
    return hops;
  }

  using Visitor = std::function<bool(Hop)>;  // returns whether to go on

  void for_each_hop(Term term, const Visitor& visit) {
    if (reasons_.simplification) {
      Hop hop;
      Normaliser(book_, budget_).normal(term, &hop.steps);
      if (!visit(std::move(hop))) return;
    }
    Position position;
    visit_within(term, position, visit);
  }

  bool visit_within(Term term, Position& position, const Visitor& visit) {
    budget_.spend();
    for (std::size_t i = 0; i < term.operands().size(); ++i) {
      position.push_back(i);
      if (!is_length_operand(term, i) && !visit_within(term[i], position, visit)) return false;
      position.pop_back();
    }
    Hops hops = hops_at(term);
    if (rearranges_ && !term.operands().empty()) {
      hops.push_back(hop_by(Reason::Algebra, term, algebra_.normal(term)));
      if (algebra_.laws_of(term).is_commutative)
        hops.push_back(hop_by(Reason::Algebra, term, store_.rebuild(term, std::array{term[1], term[0]})));
    }
    for (Hop& hop : hops) {
      move_to(position, hop);
      if (!visit(std::move(hop))) return false;
    }
    return true;
  }

  const Hops& hops_at(Term term) {
    const auto [known, is_new] = hops_.try_emplace(term);
    Hops& hops = known->second;
    if (!is_new) return hops;
    if (const Term value = compute(store_, term)) hops.push_back(hop_by(Reason::Arithmetic, term, value));
    if (reasons_.evaluation && std::ranges::all_of(variables_of(term), has_known_levels))
      evaluate(term, hops);
    for (const Reading& reading : readings_at(term)) {
      // A bare variable matches everywhere, and the search from the other end finds such a step.
      if (reading.rule->binds(reading.pattern)) continue;
      if (auto hop = apply(reading, term, {})) hops.push_back(std::move(*hop));
    }
    return hops;
  }

  static bool has_known_levels(Term variable) {
    return variable.type().is_scalar() || (is_blank(variable) && variable.level().is_constant());
  }

  // The evaluator needs a list in the place of each blank.
  void evaluate(Term term, Hops& hops) {
    const Term whole = without_blanks(store_, term, {});
    const Term value = store_.constant(Evaluator(store_, budget_).evaluate(whole), term.type());
    Hop hop = hop_by(Reason::Evaluation, whole, value);
    if (whole != term) hop.steps.insert(hop.steps.begin(), hop_by(Reason::Algebra, term, whole).steps[0]);
    hops.push_back(std::move(hop));
  }

  std::vector<Reading> readings_at(Term term) {
    std::vector<Reading> readings;
    const auto read = [&](const Rule& rule, Reason reason, Direction direction, const Warrant* warrant) {
      Reading reading{&rule, reason, direction, warrant, tidied(rule.left), tidied(rule.right)};
      if (direction == Direction::Backward) std::swap(reading.pattern, reading.result);
      readings.push_back(reading);
    };
    const Function* const alias = term.is(Kind::Call) ? alias_of(term.function()) : nullptr;
    const bool names_alias = alias && reasons_.built_in.contains(alias->name);
    for (const BuiltInRule& known : book_.rules_for(term)) {
      if (reasons_.built_in.contains(known.rule.name) || (names_alias && known.reason == Reason::Definition))
        read(known.rule, known.reason, Direction::Forward, nullptr);
    }
    for (const Direction direction : {Direction::Forward, Direction::Backward}) {
      for (const Warrant& warrant : reasons_.warrants) read(warrant.rule, Reason::Fact, direction, &warrant);
    }
    return readings;
  }

  Term tidied(Term side) {
    Term& known = tidy_sides_[side];
    return known ? known : known = tidy(store_, side);
  }

  // One step from the whole of `from`: to `to`, or without that to wherever it leads.
  std::optional<Hop> apply(const Reading& reading, Term from, Term to) {
    const Rule& rule = *reading.rule;
    const bool is_forward = reading.direction == Direction::Forward;
    Hop hop{.warrant = reading.warrant};
    Step step{reading.reason, rule.name, reading.direction, {}, from, to};
    if (from.type().is_list() && rule.left.type().is_scalar()) {
      if (!to) step.to = rewrite(store_, rule, reading.direction, from);
      if (!step.to || !is_instance(rule, is_forward ? from : step.to, is_forward ? step.to : from))
        return std::nullopt;
      hop.steps = {step};
      return hop;
    }
    if (!match(rule, reading.pattern, from, hop.bindings) ||
        (to && !match(rule, reading.result, to, hop.bindings)) || !complete(reading, hop.bindings))
      return std::nullopt;
    step.from = instantiate(store_, is_forward ? rule.left : rule.right, hop.bindings);
    step.to = instantiate(store_, is_forward ? rule.right : rule.left, hop.bindings);
    if (tidy(store_, step.from, &hop.steps) != from) return std::nullopt;
    hop.steps = reversed(hop.steps);
    hop.steps.push_back(step);
    if (to && tidy(store_, step.to, &hop.steps) != to) return std::nullopt;
    return hop;
  }

  // Gives a blank to each list that is still open. Fails if the result needs more than its length.
  bool complete(const Reading& reading, Bindings& bindings) {
    const Rule& rule = *reading.rule;
    const FreeNames needed = free_names(reading.result);
    for (const int level : rule.levels) {
      if (needed.levels.contains(level) && !bindings.find(level)) return false;
    }
    for (const Term variable : rule.variables) {
      if (bindings.find(variable)) continue;
      if (needed.variables.contains(variable)) return false;
      if (variable.type().is_list() &&
          (!rule.binds(variable.level()) || bindings.find(variable.level().variable)))
        bindings.terms.emplace_back(variable, blank(store_, map_levels(variable.type(), bindings)));
    }
    return true;
  }

  RuleBook& book_;
  TermStore& store_;
  const Reasons& reasons_;
  Budget& budget_;
  Algebra algebra_;
  bool rearranges_ = false;
  Substitution tidy_sides_;
  std::unordered_map<Term, Hops> hops_;
};

}  // namespace

std::optional<Hops> find_hops(ProofKernel& kernel, const Goal& goal, const Reasons& reasons, Term from,
                              Term to, Budget& budget) {
  return StepFinder(kernel, goal, reasons, budget).connect(from, to);
}

}  // namespace tiezip
