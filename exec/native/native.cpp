#include "exec/native/native.hpp"

#include <bit>
#include <cmath>
#include <new>

#include <fmt/core.h>

#include "exec/data/memory.hpp"
#include "exec/native/compiler.hpp"
#include "exec/native/program.hpp"
#include "exec/native/tuning.hpp"
#include "rewriter/base/error.hpp"

namespace tiezip {
namespace {

std::optional<std::string> type_refusal(Type type) {
  if (type.is_in({kFixedSize, Base::Int})) return std::nullopt;
  return fmt::format("{} has no fixed size", type.to_string());
}

std::optional<std::string> formula_refusal(const Formula& formula) {
  for (const Instruction& instruction : formula.code) {
    if (auto reason = type_refusal(instruction.type)) return reason;
    if (instruction.form == Instruction::Form::Constant && instruction.type == Base::Int &&
        !instruction.constant.as<Integer>().to_int64()) {
      return "an int constant does not fit 64 bits";
    }
  }
  return std::nullopt;
}

// Of the 64-bit copies of its columns of int.
double word_bytes(const Plan& plan) {
  double bytes = 0;
  for (const Slot& column : given_columns(plan))
    bytes += column.atom == Base::Int ? std::ldexp(8, column.level) : 0;
  return bytes;
}

// False if one does not fit.
bool narrow(const Column& exact, Column& words) {
  const auto* from = static_cast<const Integer*>(exact.data());
  auto* to = static_cast<std::int64_t*>(words.data());
  for (std::size_t i = 0; i < exact.size(); ++i) {
    const std::optional<std::int64_t> word = from[i].to_int64();
    if (!word) return false;
    to[i] = *word;
  }
  return true;
}

void widen(const Column& words, Column& exact) {
  std::copy_n(static_cast<const std::int64_t*>(words.data()), words.size(),
              static_cast<Integer*>(exact.data()));
}

}  // namespace

std::optional<std::string> native_refusal(const Plan& plan) {
  for (const auto& [type, level] : plan.main.columns) {
    if (auto reason = type_refusal(type)) return reason;
  }
  for (const Formula* formula : native::formulas_of(plan)) {
    if (auto reason = formula_refusal(*formula)) return reason;
  }
  return std::nullopt;
}

std::vector<Slot> given_columns(const Plan& plan) {
  std::vector<Slot> slots;
  for (const auto* columns : {&plan.main.inputs, &plan.main.outputs}) {
    for (const std::size_t column : *columns) slots.push_back(plan.main.columns[column]);
  }
  return slots;
}

// The last run goes back over rows that are done, so a run is a small part of an uneven number.
int rows_at_once(const Plan& plan, const NativeOptions& options) {
  long bytes = 1;
  for (const Slot& column : given_columns(plan)) bytes += native::atom_bytes(column.atom) << column.level;
  const auto fitting = static_cast<std::size_t>(4 * native::this_machine(options).second_cache_bytes / bytes);
  const std::size_t even = std::max(options.rows / 4, std::size_t{1} << std::countr_zero(options.rows));
  return static_cast<int>(std::bit_width(std::clamp<std::size_t>(fitting, 1, even))) - 1;
}

bool has_native_compiler() { return native::Compiler::find().has_value(); }

bool is_native_cached(const Plan& plan, const NativeOptions& options) {
  const std::optional<native::Compiler> compiler = native::Compiler::find();
  return compiler && compiler->has_cached(native::code_for(plan, options).text);
}

struct NativeKernel::Loaded {
  native::Library library;
  int (*run)(void* state, void* const* columns, int threads);
  std::unique_ptr<void, void (*)(void*)> state;
  std::vector<Slot> slots;  // of the inputs and then the outputs
  std::size_t rows;
  std::size_t rows_in_run;
  std::vector<std::optional<Column>> words;  // by slot: the 64-bit copy of each column of int
  std::vector<void*> columns = std::vector<void*>(slots.size());
  std::vector<void*> parts = columns;  // of them, for one run

  int run_in_parts(std::span<void* const> whole, int threads) {
    for (std::size_t done = 0; done < rows; done += rows_in_run) {
      const std::size_t first = std::min(done, rows - rows_in_run);
      for (std::size_t i = 0; i < slots.size(); ++i)
        parts[i] =
            static_cast<char*>(whole[i]) + (first * native::atom_bytes(slots[i].atom) << slots[i].level);
      if (const int status = run(state.get(), parts.data(), threads); status != 0) return status;
    }
    return 0;
  }
};

NativeKernel::NativeKernel(const Plan& plan, const NativeOptions& options) {
  if (const auto reason = native_refusal(plan)) {
    throw Error(fmt::format("the native engine cannot run this: {}", *reason),
                "use a type of fixed size, such as i64 or f64, or --engine cube");
  }
  const std::optional<native::Compiler> compiler = native::Compiler::find();
  if (!compiler) {
    throw Error("the native engine finds no C++ compiler",
                "install g++ or clang++, name one in CXX, or use --engine cube");
  }
  const native::GeneratedCode code = native::code_for(plan, options);
  require_memory(code.working_bytes + word_bytes(plan) * static_cast<double>(options.rows),
                 "the native engine");
  if (!compiler->has_cached(code.text)) code.shared_loops.check();
  const native::Library library = compiler->load(code.text);
  const auto create = reinterpret_cast<void* (*)()>(library.symbol("tiezip_create"));
  const auto destroy = reinterpret_cast<void (*)(void*)>(library.symbol("tiezip_destroy"));
  const auto run = reinterpret_cast<decltype(Loaded::run)>(library.symbol("tiezip_run"));
  loaded_ = std::make_unique<Loaded>(Loaded{library,
                                            run,
                                            {create(), destroy},
                                            given_columns(plan),
                                            options.rows,
                                            std::size_t{1} << rows_at_once(plan, options)});
  if (!loaded_->state) throw std::bad_alloc();
  const auto array = reinterpret_cast<void* (*)(void*, int)>(library.symbol("tiezip_array"));
  for (const auto& [number, sources] : code.routes)
    std::ranges::copy(sources, static_cast<std::uint32_t*>(array(loaded_->state.get(), number)));
  for (const Slot& slot : loaded_->slots) {
    loaded_->words.emplace_back();
    if (slot.atom == Base::Int) loaded_->words.back().emplace(Base::I64, options.rows << slot.level);
  }
}

NativeKernel::NativeKernel(NativeKernel&&) noexcept = default;
NativeKernel& NativeKernel::operator=(NativeKernel&&) noexcept = default;
NativeKernel::~NativeKernel() = default;

double NativeKernel::compile_seconds() const { return loaded_->library.compile_seconds; }

NativeOutcome NativeKernel::run_on_words(std::span<void* const> columns, int threads) {
  const int status = loaded_->rows == loaded_->rows_in_run
                         ? loaded_->run(loaded_->state.get(), columns.data(), threads)
                         : loaded_->run_in_parts(columns, threads);
  if (status > 1) throw std::bad_alloc();
  return status == 0 ? NativeOutcome::Done : NativeOutcome::IntOverflow;
}

NativeOutcome NativeKernel::run(std::span<const Column> inputs, std::span<Column> outputs, int threads) {
  std::vector<void*>& columns = loaded_->columns;
  if (inputs.size() + outputs.size() != columns.size())
    throw std::logic_error("a plan is given the wrong columns");
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Column& column = i < inputs.size() ? inputs[i] : outputs[i - inputs.size()];
    if (column.type() != loaded_->slots[i].atom || column.size() != loaded_->rows
                                                                        << loaded_->slots[i].level) {
      throw std::logic_error("a plan is given a column of the wrong type or size");
    }
    std::optional<Column>& words = loaded_->words[i];
    if (words && i < inputs.size() && !narrow(column, *words)) return NativeOutcome::IntOverflow;
    columns[i] = words ? words->data() : const_cast<void*>(column.data());
  }
  if (run_on_words(columns, threads) != NativeOutcome::Done) return NativeOutcome::IntOverflow;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (const std::optional<Column>& words = loaded_->words[inputs.size() + i]) widen(*words, outputs[i]);
  }
  return NativeOutcome::Done;
}

}  // namespace tiezip
