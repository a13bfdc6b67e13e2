#include "tests/native/support.hpp"

#include <complex>
#include <cstring>

#include "exec/cube/cube.hpp"
#include "exec/plan/lower.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::test {
namespace {

template <class T>
void fill_reals(Column& column, std::mt19937_64& random) {
  std::generate_n(static_cast<T*>(column.data()), column.size() * column.element_bytes() / sizeof(T),
                  [&] { return std::uniform_real_distribution<T>(-1, 1)(random); });
}

void fill(Column& column, std::mt19937_64& random) {
  const Type type = column.type();
  if (type.is_in({Base::F32, Base::C64})) return fill_reals<float>(column, random);
  if (type.is_in(kFloats)) return fill_reals<double>(column, random);
  for (std::size_t i = 0; i < column.size(); ++i) {
    std::uint64_t bits = type == Base::Bool ? random() % 2 : random();
    if (type.is_in(Base::Mod)) bits %= type.modulus();
    if (type == Base::Int) {
      column.set(i, Value::of(Integer(static_cast<int>(bits % 199) - 99)));
    } else {
      std::memcpy(column.data(i), &bits, column.element_bytes());
    }
  }
}

template <class T>
double complex_difference(const Column& found, const Column& expected) {
  const auto* a = static_cast<const std::complex<T>*>(found.data());
  const auto* b = static_cast<const std::complex<T>*>(expected.data());
  T error = 0;
  T size = std::numeric_limits<T>::min();
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (std::isnan(std::abs(a[i] - b[i]))) return 1;
    error = std::max(error, std::abs(a[i] - b[i]));
    size = std::max(size, std::abs(b[i]));
  }
  return error / size;
}

}  // namespace

std::vector<Column> random_inputs(const Plan& plan, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Column> columns = columns_for(plan, plan.main.inputs);
  for (Column& column : columns) fill(column, random);
  return columns;
}

double difference(const Column& found, const Column& expected) {
  if (found.type() == Base::C64) return complex_difference<float>(found, expected);
  if (found.type() == Base::C128) return complex_difference<double>(found, expected);
  if (std::memcmp(found.data(), expected.data(), found.size() * found.element_bytes()) == 0) return 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!same(found.get(i), expected.get(i), found.type())) return 1;
  }
  return 0;
}

void check_against_cube(const Plan& plan, const NativeOptions& options) {
  CAPTURE(plan.level, options.vector_bytes, options.cache_bytes);
  const std::vector<Column> inputs = random_inputs(plan, plan.level);
  const std::vector<Column> expected = run_on_cube(plan, inputs).outputs;
  NativeKernel kernel(plan, options);
  for (const int threads : {1, 2, 3}) {
    CAPTURE(threads);
    std::vector<Column> outputs = columns_for(plan, plan.main.outputs);
    REQUIRE(kernel.run(inputs, outputs, threads) == NativeOutcome::Done);
    for (std::size_t i = 0; i < outputs.size(); ++i)
      CHECK(difference(outputs[i], expected[i]) <= (outputs[i].type() == Base::C64 ? 2e-6 : 4e-15));
  }
  const std::vector<Column> untouched = random_inputs(plan, plan.level);
  for (std::size_t i = 0; i < inputs.size(); ++i) CHECK(difference(inputs[i], untouched[i]) == 0);
}

Plan plan_of(std::vector<Procedure> procedures, const std::vector<Type>& inputs,
             const std::vector<Type>& outputs) {
  Plan plan{.level = procedures.back().level,
            .procedures = std::move(procedures),
            .guarantee = Guarantee{100000, 100000}};
  for (const std::vector<Type>* types : {&inputs, &outputs}) {
    for (const Type type : *types) {
      (plan.main.columns.size() < inputs.size() ? plan.main.inputs : plan.main.outputs)
          .push_back(plan.main.columns.size());
      plan.main.columns.push_back({type, plan.level});
    }
  }
  plan.main.operations = {Stage{plan.procedures.size() - 1, plan.main.inputs, plan.main.outputs}};
  return plan;
}

Plan plan_of(const std::string& spec, const std::string& function, const std::string& type, int level) {
  const std::shared_ptr<const Spec> loaded = spec_from(spec);
  TermStore store;
  Specialiser specialiser(*loaded, store, Purpose::Running);
  Budget budget;
  const Analysis analysis = analyse(store, specialiser.function(function, parse_scalar_type(type)));
  return lower(store, verify_factors(store, analysis, budget), level);
}

std::size_t add(Formula& formula, Instruction instruction) {
  formula.code.push_back(std::move(instruction));
  return formula.code.size() - 1;
}

std::size_t add_input(Formula& formula, Type type) {
  formula.inputs.push_back(type);
  return add(formula, {Instruction::Form::Input, type, formula.inputs.size() - 1});
}

std::size_t add_apply(Formula& formula, Op op, Type type, std::vector<std::size_t> operands) {
  return add(formula,
             {.form = Instruction::Form::Apply, .type = type, .op = op, .operands = std::move(operands)});
}

}  // namespace tiezip::test
