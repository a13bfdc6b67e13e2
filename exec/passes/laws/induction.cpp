#include "exec/passes/laws/induction.hpp"

#include "exec/passes/formula_terms.hpp"
#include "exec/plan/formula.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

using Terms = Probe::Terms;
using Output = Scan::Output;

// The two halves of a zip may be scanned apart, so the hypothesis is needed for one element of each.
constexpr std::size_t kAssumed = 2;

// Follows a scan's true state over neighbouring places, from any place on.
class Walk {
 public:
  Walk(const Subject& subject, const Scan& scan, Probe& probe)
      : subject_(subject), scan_(scan), probe_(probe) {}

  void start_at_first() { state_ = probe_.seed(scan_, subject_.scalars); }

  // Moves past a place at which the outputs are right. They are all that is known of the state there.
  void start_after(const Place& place) {
    state_.emplace();
    for (const Type atom : output_types(scan_.combine)) state_->push_back(probe_.unknown(atom));
    // With no seed, the place may be the first, which has no state before it.
    if (scan_.seed) {
      learn(Output::Form::Exclusive, place);
      advance(place);
    }
    learn(Output::Form::Inclusive, place);
  }

  // Moves past a place, and gives each running output there beside what it should be.
  std::vector<std::pair<Term, Term>> pass(const Place& place) {
    const std::optional<Terms> previous = state_;
    advance(place);
    std::vector<std::pair<Term, Term>> claims;
    for (std::size_t i = 0; i < scan_.outputs.size(); ++i) {
      const auto [form, atom] = scan_.outputs[i];
      if (form == Output::Form::Total) continue;
      const Term expected = (form == Output::Form::Exclusive ? previous : state_).value()[atom];
      claims.emplace_back(probe_.at(subject_.outputs[i], place), expected);
    }
    return claims;
  }

  Term state(std::size_t atom) const { return state_.value()[atom]; }

 private:
  void advance(const Place& place) { state_ = probe_.step(scan_, state_, probe_.at(subject_.lists, place)); }

  void learn(Output::Form form, const Place& place) {
    for (std::size_t i = 0; i < scan_.outputs.size(); ++i) {
      if (scan_.outputs[i].form == form)
        state_.value()[scan_.outputs[i].atom] = probe_.at(subject_.outputs[i], place);
    }
  }

  const Subject& subject_;
  const Scan& scan_;
  Probe& probe_;
  std::optional<Terms> state_;
};

// If the running outputs are right before `place`, they are right there.
bool steps_to(const Subject& subject, const Scan& scan, Probe& probe, const Place& place) {
  std::vector<Place> places{place};
  while (places.size() <= kAssumed) {
    const std::optional<Place> earlier = probe.before(places.back(), subject.is_backward);
    if (!earlier) break;
    places.push_back(*earlier);
  }
  if (probe.needed()) return false;
  Walk walk(subject, scan, probe);
  if (places.size() > kAssumed) {
    walk.start_after(places.back());
    places.pop_back();
  } else {
    walk.start_at_first();
  }
  Substitution assumed;
  for (; places.size() > 1; places.pop_back()) {
    for (const auto& [found, expected] : walk.pass(places.back())) {
      if (found.is(Kind::Variable) && found != expected) assumed[found] = expected;
    }
  }
  const auto known = [&](Term term) {
    return assumed.empty() ? term : substitute(subject.store, term, assumed);
  };
  return std::ranges::all_of(walk.pass(place), [&](const auto& claim) {
    return !probe.needed() && subject.checker.are_equal(known(claim.first), known(claim.second));
  });
}

// If the running outputs are right, so are the totals at `place`.
bool has_totals(const Subject& subject, const Scan& scan, Probe& probe, const Place& place) {
  Walk walk(subject, scan, probe);
  walk.start_after(subject.last());
  for (std::size_t i = 0; i < scan.outputs.size(); ++i) {
    if (scan.outputs[i].form != Output::Form::Total) continue;
    const Term found = probe.at(ListGraph::Ids{subject.outputs[i]}, place)[0];
    if (probe.needed() || !subject.checker.are_equal(found, walk.state(scan.outputs[i].atom))) return false;
  }
  return true;
}

}  // namespace

bool is_associative(const Subject& subject, const Formula& combine) {
  Probe probe(subject.store, subject.graph);
  std::array<Terms, 3> values;
  for (Terms& value : values) {
    for (const Type atom : output_types(combine)) value.push_back(probe.unknown(atom));
  }
  const auto both = [&](const Terms& a, const Terms& b) {
    return terms_of(subject.store, combine, followed_by(a, b));
  };
  const auto& [a, b, c] = values;
  const Terms leftwards = both(both(a, b), c);
  return subject.checker.are_equal(leftwards, both(a, both(b, c)));
}

bool computes(const Subject& subject, const Shift& shift) {
  return holds_everywhere(subject.store, subject.graph, subject.level, [&](Probe& probe, const Place& place) {
    const std::optional<Place> earlier = probe.before(place, subject.is_backward);
    const Terms expected =
        earlier ? probe.at(items_at(subject.lists, shift.sources), *earlier)
                : terms_of(subject.store, shift.fill,
                           probe.at(followed_by(subject.scalars, subject.lists), subject.last()));
    return probe.at(subject.outputs, place) == expected;
  });
}

bool computes(const Subject& subject, const Scan& scan) {
  return std::ranges::all_of(std::array{has_totals, steps_to}, [&](const auto claim) {
    return holds_everywhere(
        subject.store, subject.graph, subject.level,
        [&](Probe& probe, const Place& place) { return claim(subject, scan, probe, place); });
  });
}

}  // namespace tiezip
