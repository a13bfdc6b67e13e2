#include <algorithm>
#include <cmath>

#include "exec/cube/cube.hpp"
#include "exec/cube/itinerary.hpp"
#include "exec/plan/formula.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

using cube::Errand;
using cube::Itinerary;

// An activity's own records, and a timetable's for one action, roughly.
constexpr double kActivityBytes = 384;
constexpr double kActionBytes = 256;

// What a procedure needs while it runs.
struct Needs {
  std::map<Type, std::size_t> shelf;  // the most atoms of each type in an element
  bool permutes = false;
  double corners = 0;  // in its timetable

  void hold(std::span<const Type> atoms) {
    std::map<Type, std::size_t> counts;
    for (const Type atom : atoms) shelf[atom] = std::max(shelf[atom], ++counts[atom]);
  }

  void include(const Needs& callee) {
    for (const auto& [atom, count] : callee.shelf) shelf[atom] = std::max(shelf[atom], count);
    permutes = permutes || callee.permutes;
    corners += callee.corners;
  }
};

class Footprint {
 public:
  explicit Footprint(const Plan& plan) : itineraries_(plan) {
    for (const Procedure& procedure : plan.procedures) procedures_.push_back(needs_of(procedure));
  }

  double bytes() {
    double total = peak(itineraries_.main()).data + peak(itineraries_.main()).records;
    for (const auto& [key, table] : root_tables_) total += table;
    return total + tables_;
  }

 private:
  // Calls that run in step share their records.
  struct Peak {
    double data = 0;
    double records = 0;
  };

  Needs needs_of(const Procedure& procedure) {
    Needs needs{.corners = procedure.steps.empty() ? 0.0 : 1.0};
    for (const PlanStep& step : procedure.steps) {
      if (const auto* map = std::get_if<MapStep>(&step)) add(needs, map->formula, 1, procedure.level);
      if (const auto* exchange = std::get_if<ExchangeStep>(&step))
        add(needs, exchange->formula, 2, procedure.level - 1);
      if (std::holds_alternative<PermuteStep>(step)) needs.permutes = true;
      // Three tables while its switches are set, and a bit for each element in each layer.
      if (const auto* route = std::get_if<RouteStep>(&step))
        tables_ +=
            static_cast<double>(route->sources.size()) * (3 * sizeof(std::uint32_t) + procedure.level / 4.0);
      if (const auto* split = std::get_if<SplitStep>(&step)) {
        needs.include(procedures_[split->low]);
        if (split->low != split->high) needs.include(procedures_[split->high]);
      }
    }
    return needs;
  }

  void add(Needs& needs, const Formula& formula, std::size_t sides, int position_level) {
    needs.hold(std::span<const Type>(output_types(formula)).first(formula.outputs.size() / sides));
    for (const Instruction& instruction : formula.code) {
      if (instruction.form != Instruction::Form::Root) continue;
      root_tables_[{instruction.type, instruction.index, position_level}] =
          std::ldexp(storage_bytes(instruction.type), position_level);
    }
  }

  // Of an errand while it runs, with what it writes.
  Peak working(const Itinerary& itinerary, const Errand& errand) {
    if (const auto* batch = std::get_if<cube::Batch>(&errand.work)) {
      const Peak callee = peak(*batch->callee);
      return {callee.data * static_cast<double>(batch->windows.size()), callee.records};
    }
    const auto* stage = std::get_if<cube::Compute>(&errand.work);
    if (!stage) return {size_of(itinerary, errand.writes)};
    Needs needs = procedures_[stage->procedure];
    std::vector<Type> reads;
    for (const cube::Pieces& column : errand.reads)
      reads.push_back(itinerary.stores[column.front().store].atom);
    needs.hold(reads);
    std::size_t row = 0;
    for (const auto& [atom, count] : needs.shelf)
      row += (needs.permutes ? 2 : 1) * count * storage_bytes(atom);
    tables_ += 2 * needs.corners * sizeof(Label) + kActionBytes * static_cast<double>(errand.rounds);
    return {std::ldexp(row, stage->placement.level()), kActivityBytes};
  }

  // The main routine's inputs are the caller's.
  double size_of(const Itinerary& itinerary, std::span<const std::size_t> stores) const {
    double bytes = 0;
    for (const std::size_t index : stores) {
      const cube::Store& store = itinerary.stores[index];
      if (&itinerary == &itineraries_.main() && index < itinerary.routine->inputs.size()) continue;
      bytes += std::ldexp(store.parts.size() * storage_bytes(store.atom), store.level());
    }
    return bytes;
  }

  Peak peak(const Itinerary& itinerary) {
    if (const auto found = peaks_.find(&itinerary); found != peaks_.end()) return found->second;
    Peak now{0, kActivityBytes};
    for (std::size_t input = 0; input < itinerary.routine->inputs.size(); ++input)
      now.data += size_of(itinerary, {&input, 1});
    Peak most = now;
    std::multimap<cube::Count, Peak> to_free;  // by the round in which an errand ends
    for (const Errand& errand : itinerary.errands) {
      for (; !to_free.empty() && to_free.begin()->first <= errand.start; to_free.erase(to_free.begin()))
        now = {now.data - to_free.begin()->second.data, now.records - to_free.begin()->second.records};
      const Peak own = working(itinerary, errand);
      // A callee reaches its peak only after the operands have been copied and released.
      const bool is_call = std::holds_alternative<cube::Batch>(errand.work);
      most.data = std::max(most.data, now.data + (is_call ? operands_of(itinerary, errand) : own.data));
      now = {now.data + own.data - size_of(itinerary, errand.releases), now.records + own.records};
      most = {std::max(most.data, now.data), std::max(most.records, now.records)};
      to_free.emplace(cube::sum(errand.start, errand.rounds),
                      Peak{own.data - size_of(itinerary, errand.writes), own.records});
    }
    return peaks_[&itinerary] = most;
  }

  static double operands_of(const Itinerary& itinerary, const Errand& errand) {
    double bytes = 0;
    for (const cube::Pieces& column : errand.reads) {
      for (const cube::Piece& piece : column)
        bytes += std::ldexp(storage_bytes(itinerary.stores[piece.store].atom), piece.place.level());
    }
    return bytes;
  }

  cube::Itineraries itineraries_;
  std::vector<Needs> procedures_;
  std::map<const Itinerary*, Peak> peaks_;
  std::map<std::tuple<Type, std::size_t, int>, double> root_tables_;
  double tables_ = 0;  // timetables and switches, which are kept for the whole run
};

}  // namespace

double cube_bytes(const Plan& plan) { return Footprint(plan).bytes(); }

}  // namespace tiezip
