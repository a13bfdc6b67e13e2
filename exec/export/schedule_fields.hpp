#pragma once

#include <array>

#include "exec/export/schedule.hpp"

// The JSON form of a schedule, stated once for reading and writing: io(key, member) does either, and
// io.omissible() leaves out a member that is empty. docs/schedule.schema.json must say the same. A new kind
// of step takes a name and a function here.
namespace tiezip::schedule_json {

// Each in the order of its enumeration or variant.
constexpr auto names_for(const Instruction::Form& /*form*/) {
  return std::array{"input", "constant", "position", "root", "apply"};
}
constexpr auto names_for(const PlanStep& /*step*/) {
  return std::array{"map", "exchange", "permute", "route", "split"};
}
constexpr auto names_for(const Operation& /*operation*/) {
  return std::array{"stage", "view", "join", "calls"};
}

void fields(auto& io, Instruction& instruction) {
  using enum Instruction::Form;
  io("form", instruction.form);
  io("type", instruction.type);
  if (instruction.form == Input) io("index", instruction.index);
  if (instruction.form == Root) io("log_order", instruction.index);
  if (instruction.form == Constant) io("value", instruction.constant, instruction.type);
  if (instruction.form != Apply) return;
  io("op", instruction.op);
  io("operands", instruction.operands);
}

void fields(auto& io, Formula& formula) {
  io("inputs", formula.inputs);
  io("code", formula.code);
  io("outputs", formula.outputs);
  io.omissible("position_bits", formula.position_bits);
}

void fields(auto& io, MapStep& step) { io("formula", step.formula); }

void fields(auto& io, ExchangeStep& step) {
  io("bit", step.bit);
  io("formula", step.formula);
}

void fields(auto& io, PermuteStep& step) {
  io("source_bits", step.source_bits);
  io("flips", step.flips);
}

void fields(auto& io, RouteStep& step) { io("sources", step.sources); }

void fields(auto& io, SplitStep& step) {
  io("bit", step.bit);
  io("low", step.low);
  io("high", step.high);
}

void fields(auto& io, Procedure& procedure) {
  io("level", procedure.level);
  io("steps", procedure.steps);
}

void fields(auto& io, Slot& slot) {
  io("type", slot.atom);
  io("level", slot.level);
}

void fields(auto& io, Stage& stage) {
  io("procedure", stage.procedure);
  io("reads", stage.reads);
  io("writes", stage.writes);
}

void fields(auto& io, View& view) {
  io("read", view.read);
  io("write", view.write);
  io("bits", view.bits);
  io("origin", view.origin);
}

void fields(auto& io, Join& join) {
  io("bit", join.bit);
  io("low", join.low);
  io("high", join.high);
  io("write", join.write);
}

void fields(auto& io, CallGroup::Call& call) {
  io("reads", call.reads);
  io("writes", call.writes);
}

void fields(auto& io, CallGroup& group) {
  io("routine", group.routine);
  io("calls", group.calls);
}

void fields(auto& io, Routine& routine) {
  io("columns", routine.columns);
  io("operations", routine.operations);
  io("inputs", routine.inputs);
  io("outputs", routine.outputs);
}

void fields(auto& io, Guarantee& guarantee) {
  io("rounds", guarantee.rounds);
  io("bound", guarantee.bound);
}

void fields(auto& io, Schedule& schedule) {
  io("function", schedule.function);
  io("parameters", schedule.parameters);
  io("result", schedule.result);
  io("level", schedule.plan.level);
  io("procedures", schedule.plan.procedures);
  io("routines", schedule.plan.routines);
  io("main", schedule.plan.main);
  io.omissible("guarantee", schedule.plan.guarantee);
  io.omissible("failure", schedule.plan.failure);
}

}  // namespace tiezip::schedule_json
