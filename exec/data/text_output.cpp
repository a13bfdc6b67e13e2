#include <iterator>

#include <fmt/format.h>

#include "exec/data/output.hpp"
#include "exec/data/text_doubts.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

constexpr std::size_t kBlockBytes = 1 << 16;

void append_atom(const Column& column, std::size_t index, std::string& text) {
  visit_storage(column.type(), [&]<class S>(S) {
    const auto& atom = *static_cast<const typename S::Element*>(column.data(index));
    if constexpr (Bases{kMachineIntegers, Base::Mod}.has(S::kBase)) {
      const fmt::format_int digits(+atom);
      text.append(digits.data(), digits.size());
    } else if constexpr (S::kBase == Base::Int) {
      text += atom.to_string();
    } else {
      text += to_source(Value::of(atom), column.type());
    }
  });
}

void append_row(const Series& part, std::size_t index, std::string_view gap, std::string& text) {
  for (const Column& column : part.columns) {
    if (&column != &part.columns.front()) text += gap;
    append_atom(column, index, text);
  }
}

// Such rows would not read back as tuples. A row alone is read as a list.
bool may_be_numbers(const Table& table, std::string_view gap) {
  const Series& part = table.parts.front();
  const std::size_t rows = table.lists * part.length;
  if (table.parts.size() > 1 || part.columns.size() < 2 || rows < 2) return false;
  std::string row;
  for (std::size_t index = 0; index < rows; ++index) {
    row.clear();
    append_row(part, index, gap, row);
    if (!may_be_one_number(row)) return false;
  }
  return true;
}

}  // namespace

std::string lists_comment(std::size_t lists, std::size_t length) {
  return fmt::format("{}{} lists of length {}", kListsComment, lists, length);
}

void write_text(const Table& table, char separator, const ByteSink& sink, const Progress& progress) {
  std::string gap(1, separator);
  if (may_be_numbers(table, gap)) gap += ' ';
  std::string text;
  if (table.lists > 1 && table.parts.size() == 1)
    text = lists_comment(table.lists, table.parts.front().length) + '\n';
  for (std::size_t list = 0; list < table.lists; ++list) {
    for (const Series& part : table.parts) {
      if (list > 0 || &part != &table.parts.front()) text += '\n';
      for (std::size_t index = list * part.length; index < (list + 1) * part.length; ++index) {
        append_row(part, index, gap, text);
        text += '\n';
        if (text.size() < kBlockBytes) continue;
        progress("writing", index, table.lists * part.length);
        sink(text);
        text.clear();
      }
    }
  }
  sink(text);
}

}  // namespace tiezip
