#pragma once

#include <cstdlib>
#include <random>

#include "exec/native/native.hpp"
#include "exec/plan/columns.hpp"

namespace tiezip::test {

// Sets a variable of the environment while it lives.
class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    ::setenv(name, value.c_str(), 1);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { old_ ? ::setenv(name_, old_->c_str(), 1) : ::unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

inline Type type_named(const std::string& name) { return *Type::named(name); }

// An `int` is small, so that sums of them fit 64 bits.
std::vector<Column> random_inputs(const Plan& plan, std::uint64_t seed);

// The largest difference, over the largest magnitude. It is 0 or 1 unless the type is complex.
double difference(const Column& found, const Column& expected);

// Checks the kernel against the cube, on random inputs and on 1, 2 and 3 threads.
void check_against_cube(const Plan& plan, const NativeOptions& options = {});

// A plan of one stage, which is the last procedure.
Plan plan_of(std::vector<Procedure> procedures, const std::vector<Type>& inputs,
             const std::vector<Type>& outputs);

// Through the whole pipeline, from a function of `spec`, which can import the library.
Plan plan_of(const std::string& spec, const std::string& function, const std::string& type, int level);

// Adds an instruction and returns its number.
std::size_t add(Formula& formula, Instruction instruction);
std::size_t add_input(Formula& formula, Type type);
std::size_t add_apply(Formula& formula, Op op, Type type, std::vector<std::size_t> operands);

}  // namespace tiezip::test
