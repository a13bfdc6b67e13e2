#include "exec/passes/laws/guess.hpp"

#include "exec/passes/formula_terms.hpp"
#include "exec/plan/editing.hpp"
#include "exec/plan/formula.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

using Terms = Probe::Terms;
using Output = Scan::Output;

std::vector<Type> types_of(const Terms& terms) {
  std::vector<Type> types(terms.size());
  std::ranges::transform(terms, types.begin(), &Term::type);
  return types;
}

class ScanGuesser {
 public:
  ScanGuesser(const Subject& subject, bool are_trees)
      : subject_(subject),
        are_trees_(are_trees),
        probe_(subject.store, subject.graph),
        scalars_(probe_.at(subject.scalars, {})) {
    for (std::size_t rank = 0; rank < kRanks; ++rank) {
      elements_[rank] = probe_.at(subject.lists, subject.place(rank));
      outputs_[rank] = probe_.at(subject.outputs, subject.place(rank));
    }
    const Terms known_first = followed_by(scalars_, elements_[0]);
    for (std::size_t i = 0; i < subject.outputs.size(); ++i) {
      if (subject.graph[subject.outputs[i]].slot.level > 0 && formula_from(known_first, {&outputs_[0][i], 1}))
        running_.push_back(i);
    }
  }

  std::vector<Scan> run() {
    if (running_.empty()) return {};
    // A callee may still have the parts of the state that this one drops.
    std::vector<const Law*> laws;
    for (const ListGraph::Node& node : subject_.graph.nodes()) {
      if (node.law && std::holds_alternative<Scan>(node.law->form)) place_in(laws, node.law);
    }
    for (const Law* law : laws) offer(std::get<Scan>(law->form));
    if (scans_.empty()) read_operators();
    return std::move(scans_);
  }

 private:
  static constexpr std::size_t kRanks = 3;

  void read_operators() {
    const auto running = [&](std::size_t rank) { return items_at(outputs_[rank], running_); };
    const auto combining = [&](const Terms& a, const Terms& b, std::size_t rank) {
      return formula_from(followed_by(a, b), running(rank));
    };
    const std::optional<Formula> unlifted = formula_from(elements_[0], elements_[0]);
    if (const std::optional<Formula> seed = formula_from(scalars_, running(0))) {
      offer(unlifted, combining(running(0), elements_[0], 1), seed);
      offer(unlifted, combining(elements_[0], elements_[1], 2), seed);
      offer(unlifted, combining_without(running(0), running(1)), seed);
    } else if (!scalars_.empty()) {
      offer(unlifted, combining(scalars_, elements_[0], 0), formula_from(scalars_, scalars_));
    }
    offer(unlifted, combining(elements_[0], elements_[1], 1), std::nullopt);
    const std::optional<Formula> lift = formula_from(elements_[0], running(0));
    if (lift && lift != unlifted)
      offer(lift, combining(running(0), terms_of(subject_.store, *lift, elements_[1]), 1), std::nullopt);
  }

  // The second state, from the first element and a state that stands wherever the seed's constants do.
  std::optional<Formula> combining_without(const Terms& seed, Terms second) {
    Terms state;
    Substitution replaced;
    for (const Term atom : seed) state.push_back(replaced[atom] = probe_.unknown(atom.type()));
    for (Term& atom : second) {
      atom = transform(subject_.store, atom,
                       [&](Term term) { return replaced.contains(term) ? replaced[term] : Term(); });
    }
    return formula_from(followed_by(state, elements_[0]), second);
  }

  void offer(const std::optional<Formula>& lift, const std::optional<Formula>& combine,
             const std::optional<Formula>& seed) {
    if (lift && combine) offer({*lift, *combine, seed});
  }

  void offer(Scan scan) {
    const std::vector<Type> state = output_types(scan.lift);
    const auto is_float = [](const Instruction& instruction) { return instruction.type.is_in(kFloats); };
    if (scan.lift.inputs != types_of(elements_[0]) || scan.combine.inputs != followed_by(state, state) ||
        output_types(scan.combine) != state ||
        (!are_trees_ && std::ranges::any_of(scan.combine.code, is_float)) ||
        (scan.seed && (scan.seed->inputs != types_of(scalars_) || output_types(*scan.seed) != state))) {
      return;
    }
    scan.is_tree = are_trees_;
    // Else it is a map.
    const auto reads_state = [&](const Instruction& instruction) {
      return instruction.form == Instruction::Form::Input && instruction.index < state.size();
    };
    if (std::ranges::any_of(scan.combine.code, reads_state) && name_outputs(scan))
      scans_.push_back(std::move(scan));
  }

  bool name_outputs(Scan& scan) {
    std::array<std::optional<Terms>, kRanks + 1> states{probe_.seed(scan, subject_.scalars)};
    for (std::size_t rank = 0; rank < kRanks; ++rank)
      states[rank + 1] = probe_.step(scan, states[rank], elements_[rank]);
    const auto fits = [&](std::size_t output, std::size_t atom, std::size_t first_state) {
      for (std::size_t rank = 0; rank < kRanks; ++rank) {
        const std::optional<Terms>& state = states[first_state + rank];
        if (!state) return false;
        const Term found = outputs_[rank][output];
        if (are_trees_ ? found != (*state)[atom] : !subject_.checker.are_equal(found, (*state)[atom]))
          return false;
      }
      return true;
    };
    const std::size_t atoms = scan.combine.outputs.size();
    scan.outputs.assign(subject_.outputs.size(), {Output::Form::Total});
    for (const std::size_t output : running_) {
      Output& named = scan.outputs[output];
      for (std::size_t atom = 0; atom < atoms && named.form == Output::Form::Total; ++atom) {
        if (fits(output, atom, 1)) {
          named = {Output::Form::Inclusive, atom};
        } else if (fits(output, atom, 0)) {
          named = {Output::Form::Exclusive, atom};
        }
      }
      if (named.form == Output::Form::Total) return false;
    }
    // Totals are taken to stand in the order of the state.
    std::size_t totals = 0;
    for (Output& output : scan.outputs)
      output.atom = output.form == Output::Form::Total ? totals++ : output.atom;
    return totals <= atoms;
  }

  const Subject& subject_;
  bool are_trees_;
  Probe probe_;
  Terms scalars_;
  std::array<Terms, kRanks> elements_;
  std::array<Terms, kRanks> outputs_;
  std::vector<std::size_t> running_;  // the lists whose first element needs no later one
  std::vector<Scan> scans_;
};

}  // namespace

std::optional<Shift> guess_shift(const Subject& subject) {
  Probe probe(subject.store, subject.graph);
  const Terms first = probe.at(subject.lists, subject.place(0));
  Shift shift;
  for (const ListGraph::Id output : subject.outputs) {
    if (subject.graph[output].slot.level == 0) return std::nullopt;
    const auto source = std::ranges::find(first, probe.at(output, subject.place(1)));
    if (source == first.end()) return std::nullopt;
    shift.sources.push_back(source - first.begin());
  }
  const Terms ends = probe.at(followed_by(subject.scalars, subject.lists), subject.last());
  const std::optional<Formula> fill = formula_from(ends, probe.at(subject.outputs, subject.place(0)));
  if (!fill) return std::nullopt;
  shift.fill = *fill;
  return shift;
}

std::vector<Scan> guess_scans(const Subject& subject, bool are_trees) {
  return ScanGuesser(subject, are_trees).run();
}

}  // namespace tiezip
