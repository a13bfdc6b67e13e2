#include "exec/passes/laws/list_graph.hpp"

#include "exec/plan/editing.hpp"
#include "exec/plan/formula.hpp"

namespace tiezip {
namespace {

// A callee with no law is written out up to this level.
constexpr int kHighestOpened = 2;
constexpr std::size_t kMostNodes = 400;

}  // namespace

std::optional<std::vector<const Formula*>> maps_of(const Plan& plan, std::span<const PlanStep> steps) {
  std::vector<const Formula*> formulas;
  for (const PlanStep& step : steps) {
    if (const auto* map = std::get_if<MapStep>(&step); map && !reads_position(map->formula)) {
      formulas.push_back(&map->formula);
      continue;
    }
    const auto* split = std::get_if<SplitStep>(&step);
    if (!split || split->low != split->high) return std::nullopt;
    const auto inner = maps_of(plan, plan.procedures[split->low].steps);
    if (!inner) return std::nullopt;
    formulas = followed_by(formulas, *inner);
  }
  return formulas;
}

View half_view(int level, int bit, std::uint64_t side) {
  View view{.bits = bits_in_order(level), .origin = side << bit};
  view.bits.erase(view.bits.begin() + bit);
  return view;
}

ListGraph::Id ListGraph::add(const Node& node) { return place_in(nodes_, node); }

ListGraph::Id ListGraph::view(Id read, std::vector<int> bits, std::uint64_t origin) {
  const Slot slot{nodes_[read].slot.atom, static_cast<int>(bits.size())};
  return add(
      {.form = Node::Form::Viewed, .slot = slot, .reads = {read}, .bits = std::move(bits), .origin = origin});
}

ListGraph::Ids ListGraph::half(Ids row, int bit, std::uint64_t side) {
  for (Id& id : row) {
    const View part = half_view(nodes_[id].slot.level, bit, side);
    id = view(id, part.bits, part.origin);
  }
  return row;
}

ListGraph::Ids ListGraph::join(int bit, const Ids& low, const Ids& high) {
  Ids whole(low.size());
  for (std::size_t i = 0; i < low.size(); ++i) {
    const Slot slot = nodes_[low[i]].slot;
    whole[i] = add(
        {Node::Form::Joined, {slot.atom, slot.level + 1}, {low[i], high[i]}, static_cast<std::size_t>(bit)});
  }
  return whole;
}

std::optional<ListGraph::Ids> ListGraph::map(const Formula& formula, const Ids& reads, int level) {
  if (reads_position(formula)) return std::nullopt;
  Ids outputs;
  for (const std::size_t output : formula.outputs) {
    const Instruction& last = formula.code[output];
    const Node node{.form = Node::Form::Mapped,
                    .slot = {last.type, level},
                    .reads = reads,
                    .number = outputs.size(),
                    .formula = &formula};
    outputs.push_back(last.form == Instruction::Form::Input ? reads[last.index] : add(node));
  }
  return outputs;
}

std::optional<ListGraph::Ids> ListGraph::call(Callee callee, const Ids& reads, bool is_same_level) {
  std::vector<Slot> slots;
  int level = 0;
  for (const Id read : reads) {
    slots.push_back(nodes_[read].slot);
    level = std::max(level, slots.back().level);
  }
  if (!callee.is_routine && maps_of(plan_, plan_.procedures[callee.number].steps)) return open(callee, reads);
  const Law* law = lookup_(callee, reads, slots);
  if (!law) return is_same_level || level <= kHighestOpened ? open(callee, reads) : std::nullopt;
  const auto* scan = std::get_if<Scan>(&law->form);
  const std::vector<Type> atoms = output_types(scan ? scan->combine : std::get<Shift>(law->form).fill);
  Ids results(scan ? scan->outputs.size() : atoms.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    Slot slot{atoms[scan ? scan->outputs[i].atom : i], level};
    if (callee.is_routine)
      slot = plan_.routines[callee.number].columns[plan_.routines[callee.number].outputs[i]];
    results[i] = add({.form = Node::Form::Called, .slot = slot, .reads = reads, .number = i, .law = law});
  }
  return results;
}

std::optional<ListGraph::Ids> ListGraph::take(const PlanStep& step, const Ids& row, int level) {
  if (const auto formulas = maps_of(plan_, {&step, 1})) {
    Ids mapped = row;
    for (const Formula* formula : *formulas) mapped = map(*formula, mapped, level).value();
    return mapped;
  }
  if (const auto* exchange = std::get_if<ExchangeStep>(&step)) {
    const Ids low = half(row, exchange->bit, 0);
    const auto both = map(exchange->formula, followed_by(low, half(row, exchange->bit, 1)), level - 1);
    if (!both) return std::nullopt;
    const auto middle = both->begin() + std::ssize(*both) / 2;
    return join(exchange->bit, {both->begin(), middle}, {middle, both->end()});
  }
  if (const auto* split = std::get_if<SplitStep>(&step)) {
    const auto low = call({false, split->low}, half(row, split->bit, 0), false);
    const auto high = low ? call({false, split->high}, half(row, split->bit, 1), false) : std::nullopt;
    return high ? std::optional(join(split->bit, *low, *high)) : std::nullopt;
  }
  const auto* permute = std::get_if<PermuteStep>(&step);
  if (!permute) return std::nullopt;
  std::uint64_t origin = 0;
  for (int bit = 0; bit < level; ++bit) origin |= (permute->flips >> bit & 1) << permute->source_bits[bit];
  Ids moved = row;
  for (Id& id : moved) id = view(id, permute->source_bits, origin);
  return moved;
}

std::optional<ListGraph::Ids> ListGraph::open(Callee callee, const Ids& reads) {
  if (callee.is_routine) return open(plan_.routines[callee.number], reads);
  const Procedure& procedure = plan_.procedures[callee.number];
  std::optional<Ids> row = reads;
  for (const PlanStep& step : procedure.steps) {
    row = take(step, *row, procedure.level);
    if (!row || nodes_.size() > kMostNodes) return std::nullopt;
  }
  return row;
}

std::optional<ListGraph::Ids> ListGraph::open(const Routine& routine, const Ids& reads) {
  Ids ids(routine.columns.size());
  for (std::size_t i = 0; i < reads.size(); ++i) ids[routine.inputs[i]] = reads[i];
  const auto run = [&](Callee callee, const auto& use) {
    const std::optional<Ids> results = call(callee, items_at(ids, use.reads), !callee.is_routine);
    for (std::size_t i = 0; results && i < use.writes.size(); ++i) ids[use.writes[i]] = (*results)[i];
    return results.has_value();
  };
  for (const Operation& operation : routine.operations) {
    if (nodes_.size() > kMostNodes) return std::nullopt;
    if (const auto* part = std::get_if<View>(&operation)) {
      ids[part->write] = view(ids[part->read], part->bits, part->origin);
    } else if (const auto* whole = std::get_if<Join>(&operation)) {
      ids[whole->write] = join(whole->bit, {ids[whole->low]}, {ids[whole->high]})[0];
    } else if (const auto* stage = std::get_if<Stage>(&operation)) {
      if (!run({false, stage->procedure}, *stage)) return std::nullopt;
    } else {
      const auto& group = std::get<CallGroup>(operation);
      for (const CallGroup::Call& each : group.calls) {
        if (!run({true, group.routine}, each)) return std::nullopt;
      }
    }
  }
  return items_at(ids, routine.outputs);
}

}  // namespace tiezip
