#include <sys/mman.h>
#include <unistd.h>

#include "exec/data/input.hpp"
#include "exec/data/output.hpp"
#include "tests/fuzz/harness.hpp"
#include "tests/support/plans.hpp"

namespace tiezip::fuzz {
namespace {

// Valid until the next call.
std::unique_ptr<Input> input_of(const std::string& bytes, std::size_t width) {
  static const int file = ::memfd_create("data", 0);
  expect(::ftruncate(file, 0) == 0 && ::pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
         "the data can be stored");
  return open_input("/proc/self/fd/" + std::to_string(file), width);
}

void expect_to_read_back(const Table& table, const std::string& bytes) {
  const Series& series = table.parts.front();
  Series again;
  expect(succeeds([&] { again = input_of(bytes, series.columns.size())->read(series.element, no_progress); }),
         "what is written can be read");
  expect(again.length == series.length && test::are_same(again.columns, series.columns),
         "what is written reads back the same");
}

void read_and_write(const std::string& bytes, std::size_t wanted_width, Type atom) {
  const std::unique_ptr<Input> input = input_of(bytes, wanted_width);
  input->level();
  const InputOutline& outline = input->outline();
  const InputHint& hint = outline.hint;
  const std::size_t width = hint.type ? hint.type->leaves().size() : hint.columns.size();
  const Type element = width == 1 ? atom : Type::tuple(std::vector(width, atom));
  Table table{.lists = outline.lists, .is_matrix = outline.is_matrix};
  table.parts.push_back(input->read(element, no_progress));
  std::string written;
  const ByteSink sink = [&](std::string_view part) { written += part; };
  write_text(table, outline.has_comma_columns ? ',' : ' ', sink);
  expect_to_read_back(table, written);
  written.clear();
  require_npy_type(element);
  write_npy(table, sink);
  expect_to_read_back(table, written);
}

}  // namespace

// Text or .npy. Its size picks the type of the atoms, so that each type soon meets each kind of data.
void take(const std::string& bytes) {
  static const std::vector<Type> atoms{Base::Bool, Base::Int, Base::Rat,         Base::I8,
                                       Base::U64,  Base::I64, Base::F32,         Base::F64,
                                       Base::C64,  Base::U16, Type::modular(641)};
  succeeds([&] { read_and_write(bytes, 0, Base::C128); });
  read_and_write(bytes, bytes.size() % 3, atoms[bytes.size() % atoms.size()]);
}

}  // namespace tiezip::fuzz
