#include "exec/plan/general/lower_general.hpp"

#include <set>
#include <utility>

#include "exec/plan/general/branches.hpp"
#include "exec/plan/general/in_place.hpp"
#include "exec/plan/general/turns.hpp"

namespace tiezip {
namespace general {
namespace {

using Form = Node::Form;

// The routines of one plan.
class Routines {
 public:
  Routines(TermStore& store, Budget& budget, GeneralOptions options)
      : keeps_states_(options.keeps_states),
        bodies_(store, graph_, budget),
        in_place_(store, graph_, bodies_, budget, plan_, options.forks_only_ties) {}

  Plan lower(const Abstraction& function, std::span<const int> levels) {
    const Body body = bodies_.of(function, levels);
    Row outputs = body.outputs;
    if (outputs.back() == graph_.boolean(true)) throw Error(*bodies_.failure());
    if (outputs.back() == graph_.boolean(false)) {
      outputs.pop_back();
    } else {
      plan_.failure = bodies_.failure()->what();
    }
    plan_.level = std::ranges::max(levels);
    const Row inputs = unknown_among(body.inputs);
    if (auto steps = in_place_.steps(inputs, outputs, body.caption)) {
      plan_.main = one_stage(place_in(plan_.procedures, {plan_.level, std::move(*steps)}), inputs, outputs);
      plan_.main.caption = body.caption;
    } else {
      plan_.main = write(body, outputs);
    }
    return std::move(plan_);
  }

 private:
  class Writer;

  Row unknown_among(Row inputs) const {
    std::erase_if(inputs, [&](Id input) { return graph_[input].is(Form::Constant); });
    return inputs;
  }

  Routine one_stage(std::size_t procedure, const Row& inputs, const Row& outputs) const {
    Routine routine;
    for (const Row* row : {&inputs, &outputs}) {
      for (const Id column : *row) {
        (row == &inputs ? routine.inputs : routine.outputs).push_back(routine.columns.size());
        routine.columns.push_back(graph_[column].slot);
      }
    }
    routine.operations.emplace_back(Stage{procedure, routine.inputs, routine.outputs});
    return routine;
  }

  // It takes the inputs that are no constants, and gives these of the outputs.
  std::size_t routine_for(const Body& body, const std::vector<std::size_t>& wanted) {
    const std::pair key(&body, wanted);
    if (const auto known = known_.find(key); known != known_.end()) return known->second;
    Row outputs;
    for (const std::size_t output : wanted) outputs.push_back(body.outputs[output]);
    const Routine routine = write(body, outputs);
    return known_[key] = place_in(plan_.routines, routine);
  }

  Routine write(const Body& body, const Row& outputs);

  bool keeps_states_;
  Plan plan_;
  Graph graph_;
  Bodies bodies_;
  InPlace in_place_;
  std::map<std::pair<const Body*, std::vector<std::size_t>>, std::size_t> known_;
};

// Writes one body's nodes as operations.
class Routines::Writer {
 public:
  Writer(Routines& owner, const Body& body, const Row& outputs)
      : owner_(owner), graph_(owner.graph_), body_(body), outputs_(outputs) {}

  Routine write() {
    routine_.caption = body_.caption;
    routine_.inputs = new_columns(owner_.unknown_among(body_.inputs));
    for (const Id id : graph_.reachable(outputs_)) {
      if (graph_[id].is(Form::Result)) results_[graph_[id].operands[0]].insert(graph_[id].index);
    }
    for (const Row& turn : turns_of(graph_, outputs_)) {
      if (graph_[turn[0]].is(Form::Call)) {
        write_calls(turn);
      } else if (graph_[turn[0]].is(Form::Apply)) {
        write_map(turn);
      } else {
        std::ranges::for_each(turn, [&](Id id) { write_move(id); });
      }
    }
    for (const Id output : outputs_) {
      std::size_t column = column_of(output);
      if (graph_[output].is(Form::Input) || std::ranges::count(routine_.outputs, column) > 0) {
        routine_.operations.emplace_back(
            tiezip::View{column, routine_.columns.size(), bits_in_order(graph_.level(output))});
        column = routine_.columns.size();
        routine_.columns.push_back(graph_[output].slot);
      }
      routine_.outputs.push_back(column);
    }
    return std::move(routine_);
  }

 private:
  std::vector<std::size_t> new_columns(const Row& row) {
    std::vector<std::size_t> made;
    for (const Id id : row) {
      made.push_back(columns_[id] = routine_.columns.size());
      routine_.columns.push_back(graph_[id].slot);
    }
    return made;
  }

  std::size_t column_of(Id id) {
    if (!columns_.contains(id)) write_map({id});
    return columns_.at(id);
  }

  std::vector<std::size_t> columns_of(Row row) {
    for (Id& id : row) id = column_of(id);
    return row;
  }

  void write_stage(std::size_t procedure, const Row& reads, const Row& writes) {
    std::vector<std::size_t> columns = columns_of(reads);
    routine_.operations.emplace_back(Stage{procedure, std::move(columns), new_columns(writes)});
  }

  void write_map(const Row& row) {
    // Constants and positions are computed by each formula that reads them.
    const auto is_computed = [&](Id id) {
      return graph_[id].is_pointwise() && !(graph_[id].is(Form::Apply) && columns_.contains(id));
    };
    Row reads = graph_.reachable(row, is_computed);
    std::erase_if(reads, is_computed);
    const Procedure map{graph_.level(row[0]), {MapStep{graph_.formula(reads, row), body_.caption}}};
    write_stage(place_in(owner_.plan_.procedures, map), reads, row);
  }

  void write_move(Id id) {
    const Node& node = graph_[id];
    const std::vector<std::size_t> reads = columns_of(node.operands);
    const std::size_t write = new_columns({id})[0];
    if (node.is(Form::View)) {
      routine_.operations.emplace_back(tiezip::View{reads[0], write, node.bits, node.origin});
    } else {
      routine_.operations.emplace_back(tiezip::Join{static_cast<int>(node.index), reads[0], reads[1], write});
    }
  }

  // The callee knows the constants on which all the calls agree.
  const Body& body_for(const Row& calls) {
    Row arguments = graph_[calls[0]].operands;
    for (const Id call : calls) {
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (graph_[call].operands[i] != arguments[i])
          arguments[i] = graph_.input(i, graph_[arguments[i]].slot);
      }
    }
    const std::size_t signature = graph_[calls[0]].index;
    return owner_.bodies_.of(signature,
                             owner_.keeps_states_ ? with_lists_unknown(signature, arguments) : arguments);
  }

  // A constant stays where it stands for an argument that is not used.
  Row with_lists_unknown(std::size_t signature, Row arguments) {
    Row unknown = arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Slot slot = graph_[arguments[i]].slot;
      if (slot.level > 0 && !slot.atom.is_in({Base::Int, Base::Rat})) unknown[i] = graph_.input(i, slot);
    }
    if (unknown == arguments) return arguments;
    const Body& body = owner_.bodies_.of(signature, unknown);
    const Row used = graph_.reachable(body.outputs);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (std::ranges::binary_search(used, body.inputs[i])) arguments[i] = unknown[i];
    }
    return arguments;
  }

  // Adds the lists that the callee asks of its own function to give those.
  void add_state(std::size_t signature, const Body& callee, std::set<std::size_t>& wanted) {
    const auto is_own = [&](std::size_t other) {
      const Signature& called = owner_.bodies_.signature(other);
      return called.members.size() == 1 && called.function == owner_.bodies_.signature(signature).function;
    };
    for (std::size_t known = 0; is_own(signature) && std::exchange(known, wanted.size()) != wanted.size();) {
      Row outputs;
      for (const std::size_t output : wanted) outputs.push_back(callee.outputs[output]);
      for (const Id id : graph_.reachable(outputs)) {
        const Node& node = graph_[id];
        if (node.is(Form::Result) && node.slot.level > 0 && is_own(graph_[node.operands[0]].index))
          wanted.insert(node.index);
      }
    }
  }

  void write_calls(const Row& calls) {
    if (write_in_place(calls)) return;
    const Body& callee = body_for(calls);
    std::set<std::size_t> wanted;
    for (const Id call : calls) wanted.merge(std::set(results_.at(call)));
    if (owner_.keeps_states_) add_state(graph_[calls[0]].index, callee, wanted);
    CallGroup group{owner_.routine_for(callee, {wanted.begin(), wanted.end()})};
    for (const Id call : calls) {
      Row arguments;
      for (const Id input : owner_.unknown_among(callee.inputs))
        arguments.push_back(graph_[call].operands[graph_[input].index]);
      Row results;
      for (const std::size_t i : wanted)
        results.push_back(graph_.result(call, i, graph_[callee.outputs[i]].slot));
      group.calls.push_back({columns_of(arguments), new_columns(results)});
    }
    routine_.operations.emplace_back(std::move(group));
  }

  // False unless all the calls run one procedure.
  bool write_in_place(const Row& calls) {
    std::vector<InPlace::Callee> callees;
    for (const Id call : calls) {
      std::optional<InPlace::Callee> callee = owner_.in_place_.callee(call);
      if (!callee || *results_.at(call).rbegin() >= callee->results.size()) return false;
      callees.push_back(std::move(*callee));
      if (callees.back().procedure != callees.front().procedure) return false;
    }
    const InPlace::Callee& first = callees.front();
    if (calls.size() == 1) {
      write_stage(first.procedure, first.arguments, first.results);
      return true;
    }
    Routine routine = owner_.one_stage(first.procedure, first.arguments, first.results);
    routine.caption.function = owner_.bodies_.signature(graph_[calls[0]].index).function->name;
    CallGroup group{place_in(owner_.plan_.routines, routine)};
    for (const InPlace::Callee& callee : callees)
      group.calls.push_back({columns_of(callee.arguments), new_columns(callee.results)});
    routine_.operations.emplace_back(std::move(group));
    return true;
  }

  Routines& owner_;
  Graph& graph_;
  const Body& body_;
  const Row& outputs_;
  Routine routine_;
  std::unordered_map<Id, std::set<std::size_t>> results_;  // those of each call that are read
  std::unordered_map<Id, std::size_t> columns_;
};

Routine Routines::write(const Body& body, const Row& outputs) {
  const Row tamed = tame_branches(graph_, bodies_, outputs, body.inputs.back());
  return Writer(*this, body, tamed).write();
}

}  // namespace
}  // namespace general

Plan lower_general(TermStore& store, const Abstraction& function, std::span<const int> levels, Budget& budget,
                   GeneralOptions options) {
  return general::Routines(store, budget, options).lower(function, levels);
}

}  // namespace tiezip
