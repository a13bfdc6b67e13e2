#include "exec/native/kernel_text.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "rewriter/values/storage.hpp"

namespace tiezip::native {
namespace {

std::string real_literal(double value) {
  if (std::isfinite(value)) return fmt::format("{:a}", value);
  return fmt::format("{}__builtin_{}", std::signbit(value) ? "-" : "",
                     std::isnan(value) ? "nan(\"\")" : "inf()");
}

// Of a complex atom, of the part that `op` takes.
std::string literal(Type type, const Value& atom, Op op) {
  if (type.is_in(kComplexFloats)) {
    const Type real = real_base(type.base());
    return literal(real, apply(op, {&type, 1}, {&atom, 1}, real), op);
  }
  if (type.is_in(kRealFloats))
    return fmt::format("{}({})", type.to_string(), real_literal(convert(atom, type, Base::F64).as<double>()));
  const auto bits = convert(atom, type, Base::U64).as<std::uint64_t>();
  if (bits < 128) return std::to_string(bits);
  const bool is_signed = type.is_in({kSigned, Base::Int});
  return fmt::format("{}{}({:#x})", is_signed ? 'i' : 'u', type == Base::Int ? 64 : 8 * storage_bytes(type),
                     bits);
}

}  // namespace

std::string class_of(Type atom) {
  switch (atom.base()) {
    case Base::Bool: return "Bools";
    case Base::Int: return "Checked";
    case Base::F32:
    case Base::F64: return fmt::format("Floats<{}>", atom.to_string());
    case Base::C64: return "Complexes<f32>";
    case Base::C128: return "Complexes<f64>";
    case Base::Mod: return fmt::format("Residues<u{}, {}u>", 8 * storage_bytes(atom), atom.modulus());
    default: return fmt::format("Words<{}>", atom.to_string());
  }
}

Name KernelText::value(const std::string& expression) {
  const auto [entry, is_new] = names_.try_emplace(expression, fmt::format("v{}", names_.size()));
  if (is_new) statement(fmt::format("[[maybe_unused]] const auto {} = {}", entry->second, expression));
  return entry->second;
}

Name KernelText::call(Type type, std::string_view function, const std::vector<std::string>& arguments) {
  types_.insert(type);
  return value(fmt::format("as_{}.{}({})", type.to_string(), function, fmt::join(arguments, ", ")));
}

Name KernelText::constant(Type type, std::span<const Value> atoms) {
  const auto vector = [&](Op op) {
    std::vector<std::string> literals(lanes_);
    for (int lane = 0; lane < lanes_; ++lane) literals[lane] = literal(type, atoms[lane % atoms.size()], op);
    return fmt::format("{}::{}{{{}}}", class_of(type), type.is_in(kComplexFloats) ? 'R' : 'V',
                       fmt::join(literals, ", "));
  };
  if (type.is_in(kComplexFloats)) return call(type, "make", {vector(Op::Re), vector(Op::Im)});
  return call(type, "make", {vector(Op::Re)});
}

Name KernelText::shuffle(const Name& a, const Name& b, const std::vector<int>& sources) {
  std::vector<int> whole(lanes_);
  for (const int first : {0, lanes_}) {
    std::iota(whole.begin(), whole.end(), first);
    if (sources == whole) return first == 0 ? a : b;
  }
  return bounded(value(fmt::format("shuffle<{}>({}, {})", fmt::join(sources, ", "), a, b)),
                 std::max(bound(a), bound(b)));
}

Name KernelText::bounded(const Name& name, int bound) {
  if (bound > 1) bounds_[name] = bound;
  return name;
}

void KernelText::statement(const std::string& text) { statements_ += fmt::format("    {};\n", text); }

void KernelText::open(const std::string& heading) {
  statements_ += fmt::format("    {} {{\n", heading);
  outer_names_.push_back(names_);
}

void KernelText::close() {
  statements_ += "    }\n";
  names_ = std::move(outer_names_.back());
  outer_names_.pop_back();
}

std::string KernelText::number(long value) {
  preamble_ += fmt::format("  const long n{0} = numbers[{0}];\n", numbers_.size());
  numbers_.push_back(value);
  return fmt::format("n{}", numbers_.size() - 1);
}

std::string KernelText::pointer(Type type, int array, bool from_origin) {
  const auto [entry, is_new] = pointers_.try_emplace(array, fmt::format("p{}", pointers_.size()));
  if (is_new) {
    types_.insert(type);
    preamble_ += fmt::format("  auto* const {} = static_cast<{}::Atom*>(arrays[numbers[{}]]){};\n",
                             entry->second, class_of(type), numbers_.size(), from_origin ? " + origin" : "");
    numbers_.push_back(array);
  }
  return entry->second;
}

std::size_t KernelText::cursor_index(const std::vector<long>& strides) {
  const std::size_t index = std::ranges::find(cursors_, strides) - cursors_.begin();
  if (index == cursors_.size()) cursors_.push_back(strides);
  return index;
}

std::string KernelText::cursor(const std::vector<long>& strides) {
  return fmt::format("cursors.at[{}]", cursor_index(strides));
}

std::string KernelText::cursor_leap(const std::vector<long>& strides) {
  leaps_ = true;
  return fmt::format("leaps.at[{}]", cursor_index(strides));
}

// A row of zeros after the loop's rows, and after the block's, takes the last carry.
void KernelText::append_cursor_rows(int loop_bits) {
  for (int bit = 0; bit < loop_bits; ++bit) {
    for (const std::vector<long>& strides : cursors_)
      numbers_.push_back(strides[bit] - std::accumulate(strides.begin(), strides.begin() + bit, 0L));
  }
  numbers_.resize(numbers_.size() + cursors_.size());
  for (std::size_t bit = loop_bits; bit < cursors_[0].size(); ++bit) {
    for (const std::vector<long>& strides : cursors_) numbers_.push_back(strides[bit]);
  }
  numbers_.resize(numbers_.size() + cursors_.size());
}

KernelText::Finished KernelText::finish(int loop_bits, Counting counting) {
  // Sorted by name, since the order of types differs from one process to the next.
  std::set<std::string> classes;
  for (const Type type : types_)
    classes.insert(fmt::format("  {} as_{};\n", class_of(type), type.to_string()));
  std::string loop = "  {\n";
  if (!cursors_.empty()) {
    const std::string bits = number(loop_bits);
    loop = fmt::format("  Cursors<{}> cursors(numbers + {}, {}, block);\n", cursors_.size(), numbers_.size(),
                       bits);
    if (leaps_) loop += fmt::format("  const auto leaps = cursors.leaps({}, block);\n", bits);
    const auto is_even = [&](const std::vector<long>& strides) {
      const auto end = strides.begin() + loop_bits;
      return std::adjacent_find(strides.begin(), end, [](long a, long b) { return b != 2 * a; }) == end;
    };
    const bool is_plain = counting != Counting::Tabled && std::ranges::all_of(cursors_, is_even);
    const bool is_early = counting == Counting::Early;
    for (std::size_t k = 0; is_early && k < cursors_.size(); ++k)
      loop += fmt::format("  cursors.at[{0}] -= cursors.rows[{0}];\n", k);
    loop += fmt::format("{}  for (long i = {}; i < 1L << {}; {}) {{\n", beginning_, is_early ? -1 : 0, bits,
                        is_plain ? "cursors.add(0), ++i" : "cursors.advance_to(++i)");
    append_cursor_rows(loop_bits);
  }
  std::string ending;
  for (const std::string& statement : endings_) ending += "  " + statement + ";\n";
  return {fmt::format("{}{}{}{}  }}\n{}  return {};\n", fmt::join(classes, ""), preamble_, loop, statements_,
                      ending, types_.contains(Base::Int) ? "as_int.overflowed()" : "false"),
          numbers_, lanes_, std::ldexp(std::ranges::count(statements_, '\n'), loop_bits),
          folded({footprints_.begin(), footprints_.end()}, loop_bits)};
}

}  // namespace tiezip::native
