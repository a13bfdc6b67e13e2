#include "exec/passes/laws/probe.hpp"

#include "exec/passes/formula_terms.hpp"
#include "exec/plan/formula.hpp"

namespace tiezip {
namespace {

// A recursion needs a few cases for each place that the lowest set bit may have.
constexpr int kCasesForEachBit = 24;
// An element of a reduction needs all the others. Past so many they are unknown, which can only fail a proof.
constexpr std::size_t kMostElements = 2000;

bool is_known(char bit) { return bit < 2; }

}  // namespace

Place place_of_rank(std::uint64_t rank, int level, bool is_backward) {
  Place place(level, 0);
  for (int bit = 0; bit < level; ++bit) place[bit] = ((rank >> bit & 1) != 0) != is_backward ? 1 : 0;
  return place;
}

bool Probe::is_set(char bit) {
  if (!is_known(bit) && !needed_) needed_ = bit / 2 - 1;
  return bit == 1;
}

std::optional<Place> Probe::before(const Place& place, bool is_backward) {
  Place earlier = place;
  for (char& bit : earlier) {
    const bool was_set = is_set(bit);
    bit = was_set ? 0 : 1;
    if (was_set != is_backward) return earlier;
  }
  return std::nullopt;
}

Term Probe::unknown(Type atom) { return store_.variable("x" + std::to_string(unknowns_++), atom); }

Probe::Terms Probe::at(const ListGraph::Ids& columns, const Place& place) {
  Terms terms(columns.size());
  for (std::size_t i = 0; i < terms.size(); ++i)
    terms[i] = at(columns[i], graph_[columns[i]].slot.level == 0 ? Place() : place);
  return terms;
}

Term Probe::at(ListGraph::Id column, const Place& place) {
  Term& term = elements_[{column, place}];
  if (!term)
    term = needed_ || elements_.size() > kMostElements ? unknown(graph_[column].slot.atom)
                                                       : compute(graph_[column], place);
  return term;
}

Term Probe::compute(const ListGraph::Node& node, const Place& place) {
  using enum ListGraph::Node::Form;
  switch (node.form) {
    case Input: return unknown(node.slot.atom);
    case Viewed: {
      Place source = place_of_rank(node.origin, graph_[node.reads[0]].slot.level, false);
      for (std::size_t bit = 0; bit < node.bits.size(); ++bit) {
        if (node.bits[bit] != View::kRepeat)
          source[node.bits[bit]] = static_cast<char>(source[node.bits[bit]] ^ place[bit]);
      }
      return at(node.reads[0], source);
    }
    case Joined:
      return at(node.reads[is_set(place[node.number]) ? 1 : 0], Place(place).erase(node.number, 1));
    case Mapped: return mapped(node, place);
    case Called: break;
  }
  const auto* scan = std::get_if<Scan>(&node.law->form);
  return scan ? scanned(node, *scan, place) : shifted(node, std::get<Shift>(node.law->form), place);
}

// It asks for no element that this output does not read, since a state that is asked for too early stays
// unknown.
Term Probe::mapped(const ListGraph::Node& node, const Place& place) {
  const Formula part = slice(*node.formula, node.number, 1);
  Terms inputs(node.reads.size());
  for (const Instruction& instruction : part.code) {
    if (instruction.form == Instruction::Form::Input)
      inputs[instruction.index] = at(node.reads[instruction.index], place);
  }
  return terms_of(store_, part, inputs)[0];
}

Term Probe::shifted(const ListGraph::Node& node, const Shift& shift, const Place& place) {
  const Law& law = *node.law;
  if (const std::optional<Place> earlier = before(place, law.is_backward))
    return at(node.reads[law.lists[shift.sources[node.number]]], *earlier);
  const Terms ends =
      at(items_at(node.reads, followed_by(law.scalars, law.lists)), last_place(law.level, law.is_backward));
  return terms_of(store_, shift.fill, ends)[node.number];
}

Term Probe::scanned(const ListGraph::Node& node, const Scan& scan, const Place& place) {
  const Law& law = *node.law;
  const auto [form, atom] = scan.outputs[node.number];
  std::optional<Place> where = place;
  if (form == Scan::Output::Form::Total) where = last_place(law.level, law.is_backward);
  if (form == Scan::Output::Form::Exclusive) where = before(place, law.is_backward);
  return where ? state(node, scan, *where)[atom]
               : seed(scan, items_at(node.reads, law.scalars)).value()[atom];
}

std::optional<Probe::Terms> Probe::seed(const Scan& scan, const ListGraph::Ids& scalars) {
  if (!scan.seed) return std::nullopt;
  return terms_of(store_, *scan.seed, at(scalars, {}));
}

Probe::Terms Probe::step(const Scan& scan, const std::optional<Terms>& state, const Terms& element) {
  const Terms lifted = terms_of(store_, scan.lift, element);
  return state ? terms_of(store_, scan.combine, followed_by(*state, lifted)) : lifted;
}

const Probe::Terms& Probe::state(const ListGraph::Node& node, const Scan& scan, const Place& place) {
  const Law& law = *node.law;
  if (const auto known = states_.find({&law, node.reads, place}); known != states_.end())
    return known->second;
  const auto borrowing =
      std::ranges::find_if(place, [&](char bit) { return bit != (law.is_backward ? 1 : 0); });
  const bool is_first = borrowing == place.end();
  std::optional<Terms> previous = is_first ? seed(scan, items_at(node.reads, law.scalars)) : std::nullopt;
  // Only in its first three states is a tree a chain.
  const auto has_rank = [&](std::uint64_t rank) {
    return place == place_of_rank(rank, law.level, law.is_backward);
  };
  if (!is_first && is_known(*borrowing) && (!scan.is_tree || has_rank(1) || has_rank(2))) {
    const auto known = states_.find({&law, node.reads, before(place, law.is_backward).value()});
    if (known != states_.end()) previous = known->second;
  }
  Terms terms;
  if (is_first || previous) {
    terms = step(scan, previous, at(items_at(node.reads, law.lists), place));
  } else {
    for (const Type atom : output_types(scan.combine)) terms.push_back(unknown(atom));
  }
  return states_[{&law, node.reads, place}] = terms;
}

bool holds_everywhere(TermStore& store, const ListGraph& graph, int level,
                      const std::function<bool(Probe&, const Place&)>& holds) {
  std::vector<Place> open{Place(level, 0)};
  for (int bit = 0; bit < level; ++bit) open[0][bit] = static_cast<char>(2 + 2 * bit);
  for (int cases = kCasesForEachBit * level; !open.empty(); --cases) {
    Place place = open.back();
    open.pop_back();
    Probe probe(store, graph);
    const bool is_shown = holds(probe, place);
    const std::optional<int> needed = probe.needed();
    if (cases == 0 || (!needed && !is_shown)) return false;
    for (char value = 0; needed && value < 2; ++value) {
      place[*needed] = value;
      open.push_back(place);
    }
  }
  return true;
}

}  // namespace tiezip
