#include "exec/passes/laws/law_finder.hpp"

#include <numeric>

#include "exec/passes/laws/guess.hpp"
#include "exec/passes/laws/tree_scan.hpp"

namespace tiezip {
namespace {

// A guess reads three elements.
constexpr int kLeastLevel = 2;

// Regrouped, it could form an int past 64 bits that the definition never does, and so refuse a good run.
bool may_overflow(const Formula& combine) {
  return std::ranges::any_of(combine.code, [](const Instruction& instruction) {
    const bool only_chooses =
        instruction.op == Op::If || instruction.op == Op::Larger || instruction.op == Op::Smaller;
    return instruction.form == Instruction::Form::Apply && instruction.type == Base::Int && !only_chooses;
  });
}

std::optional<std::variant<Scan, Shift>> proved_form(const Subject& subject) {
  if (const std::optional<Shift> shift = guess_shift(subject); shift && computes(subject, *shift))
    return *shift;
  for (const Scan& scan : guess_scans(subject, false)) {
    if (!may_overflow(scan.combine) && is_associative(subject, scan.combine) && computes(subject, scan))
      return scan;
  }
  for (const Scan& scan : guess_scans(subject, true)) {
    if (computes_as_tree(subject, scan)) return scan;
  }
  return std::nullopt;
}

}  // namespace

struct LawFinder::Tools {
  TermStore store;
  ScalarChecker checker{store};
};

LawFinder::LawFinder(const Plan& plan) : plan_(plan), tools_(std::make_unique<Tools>()) {}
LawFinder::~LawFinder() = default;

const Law* LawFinder::find(Callee callee, const std::vector<std::size_t>& reads,
                           const std::vector<Slot>& slots) {
  Aliases aliases(reads.size());
  std::vector<Type> atoms(reads.size());
  for (std::size_t i = 0; i < reads.size(); ++i) {
    aliases[i] = std::ranges::find(reads, reads[i]) - reads.begin();
    atoms[i] = slots[i].atom;
  }
  const auto [entry, is_new] = laws_.try_emplace({callee, aliases, atoms});
  std::optional<Law>& law = entry->second;
  if (is_new) law = search(callee, aliases, slots);
  if (law) return &*law;
  // An operator cannot be read off a tuple that holds one list twice, and a law of any lists holds for those.
  Aliases distinct(reads.size());
  std::iota(distinct.begin(), distinct.end(), 0);
  return aliases == distinct ? nullptr : find(callee, distinct, slots);
}

std::optional<Law> LawFinder::search(Callee callee, const Aliases& aliases, const std::vector<Slot>& slots) {
  Law law;
  for (const Slot& slot : slots) law.level = std::max(law.level, slot.level);
  const auto fits = [&](const Slot& slot) { return slot.level == 0 || slot.level == law.level; };
  if (law.level < kLeastLevel || !std::ranges::all_of(slots, fits)) return std::nullopt;
  ListGraph graph(plan_, std::bind_front(&LawFinder::find, this));
  ListGraph::Ids inputs;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    inputs.push_back(graph.input(aliases[i], slots[i]));
    if (aliases[i] == i) (slots[i].level == 0 ? law.scalars : law.lists).push_back(i);
  }
  const std::optional<ListGraph::Ids> outputs = graph.open(callee, inputs);
  if (!outputs || outputs->empty() ||
      !std::ranges::all_of(*outputs, [&](ListGraph::Id id) { return fits(graph[id].slot); }))
    return std::nullopt;
  for (const bool is_backward : {false, true}) {
    const auto form = proved_form({tools_->store, tools_->checker, graph, law.level, is_backward,
                                   items_at(inputs, law.lists), items_at(inputs, law.scalars), *outputs});
    if (!form) continue;
    law.is_backward = is_backward;
    law.form = *form;
    return law;
  }
  return std::nullopt;
}

}  // namespace tiezip
