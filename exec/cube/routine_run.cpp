#include "exec/cube/routine_run.hpp"

#include <set>
#include <stdexcept>

#include "exec/cube/stage_run.hpp"

namespace tiezip::cube {

RoutineRun::RoutineRun(Hardware& hardware, const Itinerary& itinerary, Site site,
                       std::span<const Column> inputs)
    : hardware_(hardware), itinerary_(itinerary), site_(std::move(site)), stores_(itinerary.stores.size()) {
  for (std::size_t i = 0; i < inputs.size(); ++i) stores_[i].column = &inputs[i];
}

bool RoutineRun::settle() {
  std::erase_if(running_, [this](const Running& running) { return has_ended(running); });
  const std::vector<Errand>& errands = itinerary_.errands;
  while (next_ < errands.size() && errands[next_].start == now_) start(errands[next_++]);
  return next_ == errands.size() && running_.empty();
}

void RoutineRun::start(const Errand& errand) {
  if (errand.rounds == 0 && !hardware_.has_data()) return;
  Running running{&errand};
  if (const auto* stage = std::get_if<Compute>(&errand.work)) running.activity = start_stage(errand, *stage);
  if (const auto* batch = std::get_if<Batch>(&errand.work)) running.activity = start_batch(errand, *batch);
  if (std::holds_alternative<Collect>(errand.work)) {
    for (std::size_t i = 0; i < errand.writes.size(); ++i)
      fill(make(errand.writes[i]), itinerary_.stores[errand.writes[i]].level(), 0, errand.reads[i]);
  }
  for (const std::size_t store : errand.releases) stores_[store] = {};
  if (!has_ended(running)) running_.push_back(std::move(running));
}

std::unique_ptr<Activity> RoutineRun::start_stage(const Errand& errand, const Compute& stage) {
  std::vector<Type> reads;
  std::vector<Type> writes;
  reads.reserve(errand.reads.size());
  writes.reserve(errand.writes.size());
  for (const Pieces& column : errand.reads) reads.push_back(itinerary_.stores[column.front().store].atom);
  for (const std::size_t store : errand.writes) writes.push_back(itinerary_.stores[store].atom);
  auto run = std::make_unique<StageRun>(hardware_, stage, site_.inner({&stage.placement, 1}),
                                        std::move(reads), std::move(writes));
  if (!hardware_.has_data()) return run;
  const std::vector<Column*> operands = run->operands();
  for (std::size_t i = 0; i < operands.size(); ++i)
    fill(*operands[i], stage.placement.level(), 0, errand.reads[i]);
  return run;
}

std::unique_ptr<Activity> RoutineRun::start_batch(const Errand& errand, const Batch& batch) {
  auto run = std::make_unique<RoutineRun>(hardware_, *batch.callee, site_.inner(batch.windows));
  if (!hardware_.has_data()) return run;
  const std::size_t inputs = batch.callee->routine->inputs.size();
  for (std::size_t i = 0; i < inputs; ++i) {
    Column& input = run->make(i);
    for (std::size_t call = 0; call < batch.windows.size(); ++call)
      fill(input, batch.callee->stores[i].level(), call, errand.reads[call * inputs + i]);
  }
  return run;
}

bool RoutineRun::has_ended(const Running& running) {
  const Errand& errand = *running.errand;
  if (!running.activity) return errand.start + errand.rounds == now_;
  if (!running.activity->settle()) return false;
  if (!hardware_.has_data()) return true;
  std::vector<Column> results = running.activity->take_results();
  for (std::size_t i = 0; i < results.size(); ++i) {
    Held& held = stores_[errand.writes[i]];
    held.column = &held.owned.emplace(std::move(results[i]));
  }
  return true;
}

Column& RoutineRun::make(std::size_t store) {
  Held& held = stores_[store];
  const Store& made = itinerary_.stores[store];
  held.column = &held.owned.emplace(made.atom, site_.count << made.level());
  return *held.owned;
}

void RoutineRun::fill(Column& column, int level, std::size_t part, const Pieces& pieces) {
  for (const Piece& piece : pieces) {
    const Column* from = stores_[piece.store].column;
    if (!from) throw std::logic_error("a node reads an element that is not yet made");
    const int stored = itinerary_.stores[piece.store].level();
    hardware_.copy(*from, {piece.source, stored, piece.part * site_.count << stored}, column,
                   {piece.place, level, part * site_.count << level}, site_.count);
  }
}

void RoutineRun::run_round() {
  if (hardware_.is_observed()) {
    for (const Affine& nodes : site_.nodes) hardware_.caption(nodes, itinerary_.routine->caption);
  }
  for (const Running& running : running_) {
    if (running.activity) {
      running.activity->run_round();
    } else {
      send(std::get<Carry>(running.errand->work));
    }
  }
  ++now_;
}

void RoutineRun::send(const Carry& carry) {
  hardware_.count(site_.count * carry.hop.senders.size());
  for (const Affine& nodes : site_.nodes) {
    const Label across = nodes.offset(carry.hop.across);
    nodes.of(carry.hop.senders).for_each([&](Label node) {
      hardware_.post({node, node ^ across, carry.bytes});
    });
  }
}

std::vector<Column> RoutineRun::take_results() {
  std::vector<Column> results;
  results.reserve(itinerary_.outputs.size());
  for (const std::size_t store : itinerary_.outputs) results.push_back(std::move(*stores_[store].owned));
  return results;
}

void RoutineRun::show(std::vector<NodeState>& nodes) {
  show_stores(nodes);
  for (const Errand& errand : itinerary_.errands) {
    const auto* carry = std::get_if<Carry>(&errand.work);
    if (carry && errand.start + errand.rounds <= now_ && now_ < carry->until) show_cargo(*carry, nodes);
  }
  for (const Running& running : running_) {
    if (running.activity) running.activity->show(nodes);
  }
}

TypedAtom RoutineRun::atom_at(std::size_t store, std::size_t part, std::size_t call, Label index) const {
  const Column& column = *stores_[store].column;
  return {column.type(), column.get((part * site_.count + call) << itinerary_.stores[store].level() | index)};
}

// Stores that one errand wrote on the same nodes are shown as one list of rows.
void RoutineRun::show_stores(std::vector<NodeState>& nodes) const {
  std::vector<std::vector<std::size_t>> rows;
  const Store* last = nullptr;
  for (std::size_t i = 0; i < stores_.size(); ++i) {
    const Store& store = itinerary_.stores[i];
    if (store.starts_row) last = nullptr;
    if (!stores_[i].column || store.is_everywhere) continue;
    if (!last || last->parts != store.parts) rows.emplace_back();
    rows.back().push_back(i);
    last = &store;
  }
  for (const std::vector<std::size_t>& row : rows) {
    const std::vector<Affine>& parts = itinerary_.stores[row.front()].parts;
    const Site lists = site_.inner(parts);
    for (std::size_t list = 0; list < lists.count; ++list) {
      for (Label index = 0; index < parts.front().size(); ++index) {
        std::vector<TypedAtom>& element = nodes[lists.nodes[list](index)].elements.emplace_back();
        for (const std::size_t store : row)
          element.push_back(atom_at(store, list / site_.count, list % site_.count, index));
      }
    }
  }
}

// The copies that are away from their store.
void RoutineRun::show_cargo(const Carry& carry, std::vector<NodeState>& nodes) const {
  const Piece& first = carry.cargo.front();
  const Affine& home = itinerary_.stores[first.store].parts[first.part];
  std::set<std::pair<Label, Label>> shown;
  for (Label index = 0; index < first.source.size(); ++index) {
    const Label node = carry.hop.after(index);
    if (node == home(first.source(index)) || !shown.emplace(node, first.source(index)).second) continue;
    for (std::size_t call = 0; call < site_.count; ++call) {
      std::vector<TypedAtom>& element = nodes[site_.nodes[call](node)].elements.emplace_back();
      for (const Piece& piece : carry.cargo)
        element.push_back(atom_at(piece.store, piece.part, call, piece.source(index)));
    }
  }
}

}  // namespace tiezip::cube
