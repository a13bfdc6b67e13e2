#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "exec/data/fit.hpp"
#include "exec/data/npy.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

constexpr std::size_t kBlockBytes = 1 << 18;

float from_half(const char* bytes, bool is_swapped) {
  std::uint16_t bits = 0;
  std::memcpy(&bits, bytes, sizeof bits);
  if (is_swapped) bits = __builtin_bswap16(bits);
  const int exponent = bits >> 10 & 0x1F;
  const int fraction = bits & 0x3FF;
  float size =
      std::ldexp(static_cast<float>(fraction + (exponent > 0 ? 0x400 : 0)), std::max(exponent, 1) - 25);
  if (exponent == 0x1F) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 != 0 ? -size : size;
}

// Copies one field of `count` items into `atoms`, in this machine's byte order.
void unpack(const char* items, std::size_t item_bytes, std::size_t count, const NpyField& field,
            Column& atoms) {
  if (field.is_half) {
    for (std::size_t i = 0; i < count; ++i)
      static_cast<float*>(atoms.data())[i] =
          from_half(items + i * item_bytes + field.offset, field.is_swapped);
    return;
  }
  visit_storage(field.atom, [&]<class S>(S) {
    using Atom = typename S::Element;
    if constexpr (kFixedSize.has(S::kBase)) {
      constexpr std::size_t kPart = sizeof(Atom) / (kComplexFloats.has(S::kBase) ? 2 : 1);
      auto* bytes = static_cast<char*>(atoms.data());
      for (std::size_t i = 0; i < count; ++i) {
        const char* item = items + i * item_bytes + field.offset;
        std::memcpy(bytes + i * sizeof(Atom), item, sizeof(Atom));
        if (S::kBase == Base::Bool) bytes[i] = *item != 0 ? 1 : 0;
      }
      if (!field.is_swapped) return;
      for (char* part = bytes; part != bytes + count * sizeof(Atom); part += kPart)
        std::reverse(part, part + kPart);
    }
  });
}

class NpyInput : public Input {
 public:
  explicit NpyInput(ByteSource source) : source_(std::move(source)), header_(read_npy_header(source_)) {
    const std::vector<std::size_t>& shape = header_.shape;
    if (shape.size() > 2) {
      throw Error(fmt::format("{} has {} dimensions, but a list has one and a set of lists two",
                              source_.name(), shape.size()),
                  "reshape it so that each row is a list");
    }
    outline_.name = source_.name();
    outline_.hint.type = header_.element;
    outline_.is_matrix = shape.size() == 2;
    outline_.lists = outline_.is_matrix ? shape.front() : 1;
    outline_.length = shape.empty() ? 1 : shape.back();
    if (__builtin_mul_overflow(outline_.lists, outline_.length, &items_) ||
        __builtin_mul_overflow(items_, header_.item_bytes, &bytes_))
      throw Error("the header of " + source_.name() + " gives a size that no memory can hold");
    if (const auto left = source_.bytes_left(); left && *left < bytes_) throw cut_off(*left);
    is_too_long_ = source_.bytes_left() > bytes_;
  }

  Series read(Type element, const Progress& progress) override {
    Series series = Series::of_size(element, outline_.length, outline_.lists);
    read_items(0, items_, series, progress);
    if (!source_.read(1).empty()) throw too_long();
    return series;
  }

  bool has_parts() const override { return source_.is_named_file() && !is_transposed(); }

  Series read_part(Type element, std::size_t first, std::size_t count) override {
    if (is_too_long_) throw too_long();
    Series series = Series::of_size(element, count, 1);
    source_.seek_from_end(bytes_ - first * header_.item_bytes);
    read_items(first, first + count, series, no_progress);
    return series;
  }

 private:
  void read_items(std::size_t start, std::size_t end, Series& series, const Progress& progress) {
    const std::size_t block = std::clamp<std::size_t>(kBlockBytes / header_.item_bytes, 1, items_);
    const NpyField& only = header_.fields.front();
    const bool is_ready = series.element == only.atom && only.atom != Base::Bool && !only.is_swapped &&
                          !only.is_half && !is_transposed() && header_.item_bytes == storage_bytes(only.atom);
    std::string items(is_ready ? 0 : block * header_.item_bytes, '\0');
    for (std::size_t first = start; first < end; first += block) {
      progress("reading", first, items_);
      const std::size_t count = std::min(block, end - first);
      const std::size_t wanted = count * header_.item_bytes;
      const std::size_t got =
          source_.read(is_ready ? series.columns.front().data(first - start) : items.data(), wanted);
      if (got < wanted) throw cut_off(first * header_.item_bytes + got);
      if (is_ready) continue;
      for (std::size_t i = 0; i < header_.fields.size(); ++i) {
        Column atoms(header_.fields[i].atom, count);
        unpack(items.data(), header_.item_bytes, count, header_.fields[i], atoms);
        place(atoms, first, start, series.columns[i]);
      }
    }
  }

  Error too_long() const {
    return Error(source_.name() + " goes on after the array that its header describes",
                 "save one array in each file");
  }

  bool is_transposed() const { return header_.is_fortran_order && outline_.lists > 1; }

  // Where an item of the file belongs in a column.
  std::size_t index_of(std::size_t item) const {
    return is_transposed() ? item % outline_.lists * outline_.length + item / outline_.lists : item;
  }

  void place(const Column& atoms, std::size_t first, std::size_t start, Column& column) const {
    if (!is_transposed()) return convert(atoms, first, column, first - start);
    Column converted(column.type(), atoms.size());
    convert(atoms, first, converted, 0);
    for (std::size_t i = 0; i < atoms.size(); ++i) copy_atoms(converted, i, column, index_of(first + i), 1);
  }

  void convert(const Column& atoms, std::size_t first, Column& column, std::size_t place) const {
    const std::size_t fitted = fit_atoms(atoms, atoms.size(), column, place);
    if (fitted == atoms.size()) return;
    throw Error(fmt::format("{} has {} at index {}, which is outside the type {}", source_.name(),
                            to_source(atoms.get(fitted), atoms.type()), index_of(first + fitted),
                            column.type().to_string()),
                "choose a type that holds it with --type");
  }

  Error cut_off(std::size_t found) const {
    return Error(fmt::format("{} is cut off: it has {} of the {} bytes of data that its header announces",
                             source_.name(), found, bytes_),
                 "copy or save it again");
  }

  ByteSource source_;
  NpyHeader header_;
  std::size_t items_ = 0;
  std::size_t bytes_ = 0;
  bool is_too_long_ = false;
};

}  // namespace

std::unique_ptr<Input> npy_input(ByteSource source) { return std::make_unique<NpyInput>(std::move(source)); }

}  // namespace tiezip
