#include <iterator>

#include <fmt/format.h>

#include "exec/data/output.hpp"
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

}  // namespace

std::string lists_comment(std::size_t lists, std::size_t length) {
  return fmt::format("{}{} lists of length {}\n", kListsComment, lists, length);
}

void write_text(const Table& table, char separator, const ByteSink& sink, const Progress& progress) {
  std::string text;
  for (std::size_t list = 0; list < table.lists; ++list) {
    for (const Series& part : table.parts) {
      if (list > 0 || &part != &table.parts.front()) text += '\n';
      for (std::size_t index = list * part.length; index < (list + 1) * part.length; ++index) {
        for (const Column& column : part.columns) {
          append_atom(column, index, text);
          text += separator;
        }
        text.back() = '\n';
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
