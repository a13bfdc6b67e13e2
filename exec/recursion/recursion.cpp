#include "exec/recursion/recursion.hpp"

#include <bit>

#include <fmt/core.h>

#include "exec/native/compiler.hpp"
#include "exec/native/target.hpp"
#include "exec/recursion/plain_text.hpp"
#include "exec/recursion/stack.hpp"
#include "exec/recursion/team.hpp"
#include "exec/recursion/wide_text.hpp"
#include "rewriter/evaluate/by_need.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

using namespace recursion;

constexpr std::string_view kOperatorClasses =
#include "exec/native/runtime/vectors.inc"
//
#include "exec/native/runtime/numbers.inc"
//
#include "exec/native/runtime/fields.inc"
//
#include "exec/recursion/runtime/batches.inc"
    ;
constexpr std::string_view kPlainRuntime =
#include "exec/recursion/runtime/plain.inc"
    ;
constexpr std::string_view kWideRuntime =
#include "exec/recursion/runtime/wide.inc"
    ;

long bytes_of(Type atom) { return atom == Base::Int ? 8 : static_cast<long>(storage_bytes(atom)); }

// The operators' classes are written for one number of lanes, so each kind of code has its own.
std::string in_namespace(std::string_view name, long lanes, long lane_bytes, std::string_view runtime,
                         const std::string& code) {
  return fmt::format("namespace {} {{\nconstexpr int kLanes = {};\nusing Widest = {};\n{}{}{}}}\n", name,
                     lanes, lane_bytes == 8 ? "long long" : "int", kOperatorClasses, runtime, code);
}

// Forgets each own part whose function calls one that has none, or calls nothing.
void keep_closed_sums(std::vector<std::optional<FlatBody>>& bodies) {
  const auto is_sum = [&](const SiteGroup& group) {
    return bodies[group.callee] && bodies[group.callee]->own_part;
  };
  for (std::size_t round = 0; round < bodies.size(); ++round) {
    for (std::optional<FlatBody>& body : bodies) {
      if (body && (body->groups.empty() || !std::ranges::all_of(body->groups, is_sum))) body->own_part = {};
    }
  }
}

// Describes the functions that take batches, and gives their code on vectors.
std::string plan_batches(TermStore& store, const Program& program, CompiledProgram& compiled) {
  std::vector<std::optional<FlatBody>> bodies(1);
  if (!program.has_lazy_parameters()) {
    bodies.clear();
    for (const Definition& definition : program.definitions)
      bodies.push_back(flatten(store, program, definition));
  }
  // Each root needs a result of its own.
  if (bodies.front()) bodies.front()->own_part = {};
  keep_closed_sums(bodies);
  const int lane_bits = std::countr_zero(static_cast<unsigned>(compiled.lanes));
  std::string text;
  for (std::size_t number = 0; const std::optional<FlatBody>& body : bodies) {
    CompiledFunction function{std::ssize(program.columns_of(number)), program.definitions[number].grain};
    if (body) {
      for (const SiteGroup& group : body->groups)
        function.groups.push_back({group.callee, std::ssize(group.sites)});
      function.phases.resize(function.groups.size() + 1);
      text += wide_text(program, number, *body, lane_bits);
    }
    if (body && body->own_part) {
      function.summing.resize(function.groups.size());
      function.wraps = body->own_part.type() != Base::Int;
      text += sum_text(program, number, *body, lane_bits);
    }
    compiled.functions.push_back(std::move(function));
    ++number;
  }
  return text;
}

// False if an int does not fit.
bool copy_in(const Column& from, void* to) {
  if (from.type() != Base::Int) {
    std::memcpy(to, from.data(), from.size() * from.element_bytes());
    return true;
  }
  for (std::size_t i = 0; i < from.size(); ++i) {
    const std::optional<std::int64_t> word = static_cast<const Integer*>(from.data())[i].to_int64();
    if (!word) return false;
    static_cast<std::int64_t*>(to)[i] = *word;
  }
  return true;
}

void copy_out(const void* from, Column& to) {
  if (to.type() == Base::Int) {
    std::copy_n(static_cast<const std::int64_t*>(from), to.size(), static_cast<Integer*>(to.data()));
  } else {
    std::memcpy(to.data(), from, to.size() * to.element_bytes());
  }
}

}  // namespace

struct RecursionKernel::State {
  std::string text;
  CompiledProgram program;
  std::optional<native::Library> library;
  std::uint64_t wide_calls = 0;
};

RecursionKernel::RecursionKernel(TermStore& store, const Abstraction& function, int vector_bytes)
    : state_(std::make_unique<State>()) {
  const Program program = program_of(store, function);
  CompiledProgram& compiled = state_->program;
  long lane_bytes = 4;
  for (const Type atom : program.atoms) {
    compiled.atom_bytes = std::max(compiled.atom_bytes, bytes_of(atom));
    lane_bytes = std::max(lane_bytes, bytes_of(atom) / (atom.is_in(kComplexFloats) ? 2 : 1));
  }
  compiled.lanes = native::this_machine({.vector_bytes = vector_bytes}).vector_bytes / lane_bytes;
  const std::string wide = plan_batches(store, program, compiled);
  state_->text =
      fmt::format("#include <setjmp.h>\nconstexpr unsigned long long kStackAlignment = {};\n{}{}",
                  StackThread::kAlignment, in_namespace("one", 1, 8, kPlainRuntime, plain_text(program)),
                  in_namespace("many", compiled.lanes, lane_bytes, kWideRuntime, wide));
}

RecursionKernel::RecursionKernel(RecursionKernel&&) noexcept = default;
RecursionKernel& RecursionKernel::operator=(RecursionKernel&&) noexcept = default;
RecursionKernel::~RecursionKernel() = default;

bool RecursionKernel::is_cached() const {
  const std::optional<native::Compiler> compiler = native::Compiler::find();
  return state_->library || (compiler && compiler->has_cached(state_->text));
}

void RecursionKernel::load() {
  if (state_->library) return;
  const std::optional<native::Compiler> compiler = native::Compiler::find();
  if (!compiler) throw recursion_refusal("there is no C++ compiler");
  const native::Library library = compiler->load(state_->text);
  const auto kernel = [&](const std::string& name) {
    return reinterpret_cast<BatchKernel>(library.symbol(name.c_str()));
  };
  for (std::size_t number = 0; CompiledFunction & function : state_->program.functions) {
    function.plain = kernel(fmt::format("plain_{}", number));
    for (std::size_t phase = 0; phase < function.phases.size(); ++phase)
      function.phases[phase] = kernel(fmt::format("wide_{}_{}", number, phase));
    for (std::size_t group = 0; group < function.summing.size(); ++group)
      function.summing[group] = kernel(fmt::format("sum_{}_{}", number, group));
    ++number;
  }
  state_->library = library;
}

double RecursionKernel::compile_seconds() const {
  return state_->library ? state_->library->compile_seconds : 0;
}

std::uint64_t RecursionKernel::wide_calls() const { return state_->wide_calls; }

bool RecursionKernel::run(std::span<const Column> inputs, std::span<Column> outputs, int threads,
                          const std::atomic<bool>* cancelled) {
  load();
  const CompiledProgram& program = state_->program;
  const auto count = static_cast<long>(outputs.front().size());
  const long stride = program.stride_for(count);
  Column memory(Base::U8, stride * program.functions.front().columns);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!copy_in(inputs[i], memory.data(i * stride))) return false;
  }
  const Batch roots{static_cast<char*>(memory.data()), stride};
  for (TeamOptions options{.threads = threads, .cancelled = cancelled};;) {
    const TeamResult result = run_team(program, roots, count, options);
    state_->wide_calls = result.wide_calls;
    if (result.fault == 0) break;
    if (cancelled && *cancelled) throw Stopped(StopReason::Cancelled);
    if (result.fault == kOverflow) {
      // Vectors work out both arms of a branch, so the overflow may be in one that is not taken.
      if (options.is_plain || result.wide_calls == 0) return false;
      options.is_plain = true;
    } else {
      // Alone, a thread has all the room.
      if (options.threads <= 1) throw recursion_too_deep();
      options.threads = 1;
    }
  }
  for (std::size_t i = 0; i < outputs.size(); ++i)
    copy_out(memory.data((inputs.size() + i) * stride), outputs[i]);
  return true;
}

Error recursion_refusal(const std::string& reason) {
  return Error("the native engine cannot run this: " + reason,
               "leave out --engine, and the evaluator runs it");
}

}  // namespace tiezip
