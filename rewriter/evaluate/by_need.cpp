#include "rewriter/evaluate/by_need.hpp"

#include <deque>

#include <fmt/core.h>
#include <malloc.h>

#include "rewriter/base/limits.hpp"
#include "rewriter/evaluate/routine.hpp"
#include "rewriter/evaluate/weight.hpp"
#include "rewriter/flow/term_flow.hpp"
#include "rewriter/terms/traversal.hpp"

#ifdef __SANITIZE_ADDRESS__
// ASan has a heap of its own. GCC has no header that declares this.
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace tiezip {
namespace by_need {

struct Slot {
  Value value;
  // Of a parameter that has not been needed yet: the slot of a caller that stands for it.
  Frame* owner = nullptr;
  std::uint32_t place = 0;
  bool is_filled = false;
};

struct Frame {
  Routine* routine;
  std::vector<Slot> slots;
  std::size_t users = 0;
};

}  // namespace by_need

namespace {

using by_need::CallSite;
using by_need::Frame;
using by_need::Routine;
using by_need::Slot;

constexpr std::uint64_t kWorkOfCall = 8;

struct Position {
  Frame* frame;
  std::uint32_t next;
};

std::size_t heap_in_use() {
#ifdef __SANITIZE_ADDRESS__
  return __sanitizer_get_current_allocated_bytes();
#else
  const struct mallinfo2 heap = ::mallinfo2();
  return heap.uordblks + heap.hblkhd;
#endif
}

}  // namespace

class ByNeed::Machine {
 public:
  Machine(const Interpretations& interpretations, Evaluator::Shortcut shortcut)
      : interpretations_(interpretations), shortcut_(std::move(shortcut)) {}

  Routine compile(std::span<const Term> parameters, std::span<const Term> results) {
    return by_need::compile(parameters, results,
                            [&](Term call, std::size_t parameter) { return is_strict(call, parameter); });
  }

  Routine& routine_of(const Function& function) {
    if (const auto known = routines_.find(&function); known != routines_.end()) return known->second;
    const Clause& clause = function.equations().front();
    return routines_.emplace(&function, compile(clause.patterns, {&clause.body, 1})).first->second;
  }

  std::vector<Value> run(Routine& routine, std::span<const Value> arguments, Budget& budget) {
    const std::unique_ptr<Machine, void (*)(Machine*)> cleaner(this,
                                                               [](Machine* machine) { machine->clear(); });
    at_ = {new_frame(routine), 0};
    for (std::size_t i = 0; i < arguments.size(); ++i) at_.frame->slots[i] = {arguments[i], nullptr, 0, true};
    while (step(budget)) {
    }
    return {std::make_move_iterator(stack_.begin()), std::make_move_iterator(stack_.end())};
  }

 private:
  bool is_strict(Term call, std::size_t parameter) {
    const Function& function = call.function();
    if (function.is_quantified()) return true;
    if (!needed_.contains(&function)) {
      const Clause& clause = function.equations().front();
      const TermFlow flow({clause.patterns, clause.body});
      needed_[&function] = flow.facts().front().is_needed;
      for (const Function* callee : functions_run_by({&clause.body, 1})) {
        if (!callee->is_quantified()) needed_[callee] = flow.facts_of(*callee).is_needed;
      }
    }
    return needed_[&function][parameter];
  }

  // False once the outermost routine has returned.
  bool step(Budget& budget) {
    using Form = by_need::Order::Form;
    Routine& routine = *at_.frame->routine;
    const auto [form, index] = routine.code[at_.next++];
    switch (form) {
      case Form::Constant: stack_.push_back(routine.constants[index]); break;
      case Form::Load: load(index); break;
      case Form::Fill:
        at_.frame->slots[index] = {pop(), nullptr, 0, true};
        resume();
        break;
      case Form::Operate: operate(routine.operations[index], budget); break;
      case Form::Tuple: stack_.push_back(Value::of_items(pop(index))); break;
      case Form::Field: stack_.back() = Value(stack_.back().items()[index]); break;
      case Form::Jump: at_.next = index; break;
      case Form::JumpUnless:
        if (!stack_.back().as<bool>()) at_.next = index;
        stack_.pop_back();
        break;
      case Form::Call:
      case Form::TailCall:
        budget.spend(kWorkOfCall);
        call(routine.sites[index], form == Form::TailCall);
        break;
      case Form::Return:
        if (waiting_.empty()) return false;
        release(at_.frame);
        resume();
        break;
    }
    return true;
  }

  Value pop() {
    Value top = std::move(stack_.back());
    stack_.pop_back();
    return top;
  }

  std::vector<Value> pop(std::size_t count) {
    const auto first = stack_.end() - static_cast<std::ptrdiff_t>(count);
    std::vector<Value> values(std::make_move_iterator(first), std::make_move_iterator(stack_.end()));
    stack_.erase(first, stack_.end());
    return values;
  }

  void resume() {
    at_ = waiting_.back();
    waiting_.pop_back();
  }

  // If the slot is empty, this order comes again once it has been filled.
  void load(std::uint32_t index) {
    Slot& slot = at_.frame->slots[index];
    if (Frame* owner = slot.owner; owner && owner->slots[slot.place].is_filled) {
      slot = owner->slots[slot.place];
      release(owner);
    }
    if (slot.is_filled) return stack_.push_back(slot.value);
    waiting_.push_back({at_.frame, at_.next - 1});
    Frame* frame = slot.owner ? slot.owner : at_.frame;
    at_ = {frame, frame->routine->entries[slot.owner ? slot.place : index]};
  }

  void operate(const by_need::Operation& operation, Budget& budget) {
    Value& first = stack_[stack_.size() - operation.arity];
    const std::array<const void*, 2> operands{first.data(), stack_.back().data()};
    Value result = operation.zero;
    operation.kernel(result.data(), operands.data(), 1);
    const std::uint64_t weight = weight_of(result, operation.kernel.result());
    first = std::move(result);
    if (operation.arity == 2) stack_.pop_back();
    budget.spend(weight);
    if (weight > 2) unweighed_bytes_ += 8 * weight;
    if (unweighed_bytes_ > limits::kRecursionBytes / 16) weigh_numbers();
  }

  void call(CallSite& site, bool replaces_caller) {
    if (site.function->is_quantified()) return interpret(site);
    if (!site.routine) site.routine = &routine_of(*site.function);
    Frame* callee = new_frame(*site.routine);
    for (std::size_t i = site.slots.size(); i-- > 0;) {
      Slot& parameter = callee->slots[i];
      if (!site.slots[i]) {
        parameter.value = std::move(stack_.back());
        parameter.is_filled = true;
        stack_.pop_back();
        continue;
      }
      const Slot& argument = at_.frame->slots[*site.slots[i]];
      parameter = argument.is_filled || argument.owner ? argument : Slot{{}, at_.frame, *site.slots[i]};
      if (parameter.owner) ++parameter.owner->users;
    }
    const bool is_outermost = at_.frame->routine->is_outermost;
    replaces_caller ? release(at_.frame) : waiting_.push_back(at_);
    at_ = {callee, 0};
    if (is_outermost && shortcut_) try_shortcut(*site.function);
  }

  void try_shortcut(const Function& function) {
    std::vector<Value> arguments;
    for (const Slot& slot : std::span(at_.frame->slots).first(function.parameters.size())) {
      if (!slot.is_filled) return;
      arguments.push_back(slot.value);
    }
    if (std::optional<Value> value = shortcut_(function, arguments)) {
      stack_.push_back(std::move(*value));
      at_.next = at_.frame->routine->exit;
    }
  }

  void interpret(const CallSite& site) {
    const auto meaning = interpretations_.find(site.function);
    if (meaning == interpretations_.end())
      throw Error(fmt::format("`{}` is unknown, so it cannot be run", site.function->name));
    stack_.push_back(meaning->second(pop(site.on_stack)));
  }

  Frame* new_frame(Routine& routine) {
    if (routine.spare_frames.empty()) {
      frame_bytes_ += sizeof(Frame) + 2 * sizeof(void*) + routine.entries.size() * sizeof(Slot);
      require_room();
      return &frames_.emplace_back(Frame{&routine, std::vector<Slot>(routine.entries.size()), 1});
    }
    Frame* frame = routine.spare_frames.back();
    routine.spare_frames.pop_back();
    frame->users = 1;
    return frame;
  }

  // Without recursion, since arguments that were never needed can hold a long chain of frames.
  void release(Frame* frame) {
    for (;; frame = releasing_.back(), releasing_.pop_back()) {
      if (--frame->users == 0) {
        for (Slot& slot : frame->slots) {
          if (slot.owner) releasing_.push_back(slot.owner);
          slot = {};
        }
        frame->routine->spare_frames.push_back(frame);
      }
      if (releasing_.empty()) return;
    }
  }

  // Big numbers are shared, so only the heap can tell what those that are kept take.
  void weigh_numbers() {
    const std::size_t heap = heap_in_use();
    if (first_heap_ == 0) first_heap_ = heap;
    if (heap > first_heap_ + limits::kRecursionBytes) throw recursion_too_deep();
    unweighed_bytes_ = 0;
  }

  void require_room() const {
    const std::size_t stacks = stack_.capacity() * sizeof(Value) + waiting_.capacity() * sizeof(Position);
    if (frame_bytes_ + stacks > limits::kRecursionBytes) throw recursion_too_deep();
  }

  void clear() {
    for (const Frame& frame : frames_) frame.routine->spare_frames.clear();
    frames_.clear();
    stack_.clear();
    waiting_.clear();
    frame_bytes_ = first_heap_ = unweighed_bytes_ = 0;
  }

  const Interpretations& interpretations_;
  Evaluator::Shortcut shortcut_;
  std::unordered_map<const Function*, std::vector<bool>> needed_;
  std::unordered_map<const Function*, Routine> routines_;
  std::deque<Frame> frames_;
  std::vector<Frame*> releasing_;
  std::vector<Value> stack_;
  std::vector<Position> waiting_;
  Position at_{};
  std::size_t frame_bytes_ = 0;
  std::size_t first_heap_ = 0;
  std::size_t unweighed_bytes_ = 0;
};

ByNeed::ByNeed(const Interpretations& interpretations, Evaluator::Shortcut shortcut)
    : machine_(std::make_unique<Machine>(interpretations, std::move(shortcut))) {}
ByNeed::~ByNeed() = default;

std::vector<Value> ByNeed::evaluate(std::span<const Term> terms, Budget& budget) {
  Routine routine = machine_->compile({}, terms);
  routine.is_outermost = true;
  return machine_->run(routine, {}, budget);
}

Value ByNeed::call(const Function& function, std::span<const Value> arguments, Budget& budget) {
  return machine_->run(machine_->routine_of(function), arguments, budget).front();
}

Error recursion_too_deep() {
  return Error(fmt::format("the recursion is too deep: its waiting calls pass the limit of {} MiB",
                           limits::kRecursionBytes >> 20),
               "check that it reaches a case that ends it");
}

}  // namespace tiezip
