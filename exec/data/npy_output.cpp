#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "exec/data/npy.hpp"
#include "exec/data/output.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

constexpr std::size_t kBlockItems = 1 << 16;
constexpr std::string_view kTextRemedy = "write text instead, or run at a type of fixed size with --type";

Base stored_base(Type atom) {
  if (atom.base() == Base::Mod) return storage_bytes(atom) == sizeof(std::uint32_t) ? Base::U32 : Base::U64;
  return atom == Base::Int ? Base::I64 : atom.base();
}

std::string description(Type scalar) {
  if (scalar.is_atom()) return fmt::format("'{}'", npy_code(scalar));
  std::vector<std::string> fields;
  for (const Type part : scalar.parts())
    fields.push_back(fmt::format("('f{}', {})", fields.size(), description(part)));
  return fmt::format("[{}]", fmt::join(fields, ", "));
}

// Parts of different lengths make one record for each list, with an array in each field.
std::string dictionary(const Table& table) {
  const Series& first = table.parts.front();
  std::string type = description(first.element);
  std::string shape =
      table.is_matrix ? fmt::format("{}, {}", table.lists, first.length) : fmt::format("{},", first.length);
  if (table.parts.size() > 1) {
    std::vector<std::string> fields;
    fields.reserve(table.parts.size());
    for (const Series& part : table.parts)
      fields.push_back(
          fmt::format("('f{}', {}, ({},))", fields.size(), description(part.element), part.length));
    type = fmt::format("[{}]", fmt::join(fields, ", "));
    shape = table.is_matrix ? fmt::format("{},", table.lists) : "";
  }
  return fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}), }}", type, shape);
}

void require_int64(const Column& column) {
  if (column.type() != Base::Int) return;
  const std::span integers(static_cast<const Integer*>(column.data()), column.size());
  const auto large =
      std::ranges::find_if(integers, [](const Integer& integer) { return !integer.to_int64(); });
  if (large == integers.end()) return;
  throw Error(fmt::format("element {} of the result does not fit 64 bits, the most that a .npy file holds",
                          large - integers.begin()),
              std::string(kTextRemedy));
}

void pack(const Column& column, std::size_t first, std::size_t count, char* field, std::size_t item_bytes) {
  visit_storage(column.type(), [&]<class S>(S) {
    for (const auto& atom : std::span(static_cast<const typename S::Element*>(column.data(first)), count)) {
      if constexpr (S::kBase == Base::Int) {
        const std::uint64_t bits = atom.low_bits();
        std::memcpy(field, &bits, sizeof bits);
      } else if constexpr (kFixedSize.has(S::kBase)) {
        std::memcpy(field, &atom, sizeof atom);
      }
      field += item_bytes;
    }
  });
}

}  // namespace

std::string npy_code(Type atom) {
  const char order = std::endian::native == std::endian::little ? '<' : '>';
  return fmt::format("{}{}", storage_bytes(atom) == 1 ? '|' : order,
                     std::ranges::find(kNpyCodes, stored_base(atom), &NpyCode::base)->code);
}

std::string npy_header(const Table& table) {
  constexpr std::size_t kAlignment = 64;
  std::string text = dictionary(table);
  const bool is_short = text.size() + kAlignment <= 0xFFFF;
  const std::size_t length_bytes = is_short ? 2 : 4;
  std::string bytes = std::string(kNpyMagic) + (is_short ? '\1' : '\2') + '\0';
  text.append(kAlignment - 1 - (bytes.size() + length_bytes + text.size()) % kAlignment, ' ') += '\n';
  for (std::size_t i = 0; i < length_bytes; ++i) bytes += static_cast<char>(text.size() >> (8 * i));
  return bytes + text;
}

void write_npy_items(const Series& part, std::size_t first, std::size_t count, const ByteSink& sink) {
  std::size_t item_bytes = 0;
  for (const Column& column : part.columns) item_bytes += storage_bytes(stored_base(column.type()));
  if (part.element.is_in(kFixedSize))
    return sink({static_cast<const char*>(part.columns.front().data(first)), count * item_bytes});
  std::string items(count * item_bytes, '\0');
  char* field = items.data();
  for (const Column& column : part.columns) {
    pack(column, first, count, field, item_bytes);
    field += storage_bytes(stored_base(column.type()));
  }
  sink(items);
}

void require_npy_type(Type type) {
  if (!type.element().is_atom()) {
    for (const Type part : type.parts()) require_npy_type(part);
  } else if (!type.element().is_in({kFixedSize, Base::Int})) {
    throw Error("a .npy file cannot hold the type " + type.element().to_string(), std::string(kTextRemedy));
  }
}

void write_npy(const Table& table, const ByteSink& sink, const Progress& progress) {
  for (const Series& part : table.parts) {
    require_npy_type(part.element);
    std::ranges::for_each(part.columns, require_int64);
  }
  sink(npy_header(table));
  const std::size_t lists_at_once = table.parts.size() == 1 ? table.lists : 1;
  for (std::size_t list = 0; list < table.lists; list += lists_at_once) {
    for (const Series& part : table.parts) {
      const std::size_t end = (list + lists_at_once) * part.length;
      for (std::size_t first = list * part.length; first < end; first += kBlockItems) {
        progress("writing", first, table.lists * part.length);
        write_npy_items(part, first, std::min(kBlockItems, end - first), sink);
      }
    }
  }
}

}  // namespace tiezip
