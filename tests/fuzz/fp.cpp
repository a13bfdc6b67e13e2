#include "exec/tree/machine.hpp"
#include "rewriter/fp/evaluator.hpp"
#include "rewriter/fp/parser.hpp"
#include "rewriter/fp/print.hpp"
#include "tests/fuzz/harness.hpp"

namespace tiezip::fuzz {
namespace {

constexpr std::uint64_t kSteps = 2000;

void check_printing(const fp::Program& program) {
  fp::Program again;
  expect(succeeds([&] { again = fp::parse_program({"again.fp", to_source(program)}); }),
         "a printed program can be read");
  expect(std::ranges::equal(program.definitions, again.definitions, {}, &fp::Definition::body,
                            &fp::Definition::body),
         "a printed program is the same program");
}

void check_printing(const fp::Object& object) {
  const std::string text = to_source(object);
  std::string again;
  succeeds([&] { again = to_source(fp::parse_object({"again", text})); });
  expect(again == text, "a printed object reads back");
}

void compare_machines(const fp::Program& program, const fp::Object& object) {
  const std::string value = abridged(evaluate(program, program.main, object, Budget().limited_to(kSteps)));
  for (const tree::Policy policy : {tree::Policy::Auto, tree::Policy::Leaves, tree::Policy::All}) {
    const tree::Run run =
        tree::run(program, object, {.processors = 7, .policy = policy}, Budget().limited_to(10 * kSteps));
    expect(abridged(run.value) == value, "the tree gives the evaluator's value");
  }
}

}  // namespace

// A program, then a line of `%`, then an object, to which the last definition is applied.
void take(const std::string& bytes) {
  constexpr std::string_view kDivider = "\n%\n";
  const std::size_t divider = bytes.find(kDivider);
  fp::Program program = fp::parse_program({"fuzz.fp", bytes.substr(0, divider)});
  check_printing(program);
  if (divider == std::string::npos) return;
  const fp::Object object = fp::parse_object({"object", bytes.substr(divider + kDivider.size())});
  check_printing(object);
  if (program.definitions.empty()) return;
  program.main = program.definitions.back().body;
  compare_machines(program, object);
}

}  // namespace tiezip::fuzz
