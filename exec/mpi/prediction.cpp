#include "exec/mpi/prediction.hpp"

#include <map>

#include "exec/mpi/layouts.hpp"
#include "exec/native/program.hpp"
#include "exec/plan/editing.hpp"

namespace tiezip::mpi {
namespace {

using native::Row;

void add(Prediction& sum, const Prediction& part, double times = 1) {
  sum.latency += times * part.latency;
  sum.transfer += times * part.transfer;
  sum.local += times * part.local;
}

// Follows the choices of distribute(), one procedure and one routine at a time.
class Predictor {
 public:
  Predictor(const Plan& plan, int bits, const CostModel& model)
      : plan_(plan), flattener_(plan), model_(model), block_level_(std::max(plan.level - bits, 0)) {}

  Prediction run() {
    for (const Routine& routine : plan_.routines) routines_.push_back(of_routine(routine));
    return of_routine(plan_.main);
  }

 private:
  int bits_at(int level) const { return std::clamp(level - block_level_, 0, plan_.level - block_level_); }
  double block_bytes(const Row& row, int level) const {
    return std::ldexp(native::element_bytes(row), level - bits_at(level));
  }

  Prediction messages(double count, double bytes) const {
    return {count * model_.network.latency, count * bytes / model_.network.bandwidth};
  }
  Prediction all_to_all(int bits, double bytes) const {
    return messages(std::ldexp(1, bits) - 1, std::ldexp(bytes, -bits));
  }
  // A load and a store of each byte.
  Prediction pass_over(double bytes) const { return {.local = 2 * bytes * model_.operation}; }

  Prediction of_sweep(const native::Sweep& sweep, Row& row) const {
    const int level = static_cast<int>(sweep.order.size());
    const int bits = bits_at(level);
    const std::vector<native::Dimensions> layouts =
        layouts_for(sweep, bits, block_bytes(row, level), Network());
    Prediction sum = pass_over(block_bytes(row, level));
    native::Dimensions outer = native::first_dimensions(level);
    outer.erase(outer.begin(), outer.end() - bits);
    for (std::size_t i = 0; i < layouts.size(); ++i) {
      add(sum,
          all_to_all(static_cast<int>(native::without(outer, layouts[i]).size()), block_bytes(row, level)));
      outer = layouts[i];
      if (i == sweep.actions.size()) break;
      const native::Action& action = sweep.actions[i];
      if (action.across && native::has(outer, *action.across)) add(sum, messages(1, block_bytes(row, level)));
      Row results;
      for (const Instruction& instruction : action.formula->code) results.push_back(instruction.type);
      sum.local += block_bytes(results, level) * model_.operation / (action.across ? 2 : 1);
      row = action.result();
    }
    return sum;
  }

  Prediction of_procedure(std::size_t procedure, const Row& given) {
    if (const auto known = procedures_.find({procedure, given}); known != procedures_.end())
      return known->second;
    const int level = plan_.procedures[procedure].level;
    Prediction sum;
    Row row = given;
    for (const native::Piece& piece : flattener_.pieces(procedure)) {
      if (const auto* sweep = std::get_if<native::Sweep>(&piece)) {
        add(sum, of_sweep(*sweep, row));
      } else if (const auto* fork = std::get_if<native::Fork>(&piece)) {
        const Prediction low = of_procedure(fork->low, row);
        const Prediction high = of_procedure(fork->high, row);
        const bool is_side_by_side = bits_at(level) > bits_at(level - 1);
        if (!is_side_by_side || low.total() > high.total()) add(sum, low);
        if (!is_side_by_side || low.total() <= high.total()) add(sum, high);
        row = flattener_.result(fork->low, row);
      } else {
        add(sum, all_to_all(bits_at(level), block_bytes(row, level)));
        add(sum, pass_over(block_bytes(row, level)), 2);
      }
    }
    return procedures_[{procedure, given}] = sum;
  }

  Prediction of_routine(const Routine& routine) {
    int longest = 0;
    for (const std::size_t input : routine.inputs) longest = std::max(longest, routine.columns[input].level);
    Prediction sum;
    for (const Operation& operation : routine.operations) {
      Row row;
      int level = 0;
      const auto read = [&](std::size_t column) {
        row.push_back(routine.columns[column].atom);
        level = std::max(level, routine.columns[column].level);
      };
      visit_columns(operation, read, [](std::size_t /*column*/) {});
      if (const auto* stage = std::get_if<Stage>(&operation)) {
        add(sum, of_procedure(stage->procedure, row));
      } else if (const auto* group = std::get_if<CallGroup>(&operation)) {
        const double at_once = std::ldexp(1, std::max(bits_at(longest) - bits_at(level), 0));
        add(sum, routines_[group->routine], std::ceil(static_cast<double>(group->calls.size()) / at_once));
      } else if (bits_at(longest) > 0) {
        add(sum, moving(operation, routine));
      }
    }
    return sum;
  }

  // A view or a join is taken to send each block once, and a repetition to go to each rank in turn.
  Prediction moving(const Operation& operation, const Routine& routine) const {
    const auto* view = std::get_if<View>(&operation);
    const Slot& written = routine.columns[view ? view->write : std::get<Join>(operation).write];
    const Slot& sent =
        view && routine.columns[view->read].level < written.level ? routine.columns[view->read] : written;
    return messages(std::ldexp(1, bits_at(written.level) - bits_at(sent.level)),
                    block_bytes({sent.atom}, sent.level));
  }

  const Plan& plan_;
  native::Flattener flattener_;
  CostModel model_;
  int block_level_;
  std::map<std::pair<std::size_t, Row>, Prediction> procedures_;
  std::vector<Prediction> routines_;
};

}  // namespace

Prediction predict(const Plan& plan, int bits, const CostModel& model) {
  return Predictor(plan, bits, model).run();
}

}  // namespace tiezip::mpi
