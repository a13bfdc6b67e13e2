#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>

#include "exec/data/input.hpp"
#include "exec/data/number_text.hpp"
#include "exec/data/output.hpp"
#include "exec/data/text_doubts.hpp"
#include "exec/data/text_scanner.hpp"

namespace tiezip {
namespace {

using Token = TextScanner::Token;
using Written = InputHint::Written;

constexpr std::size_t kProgressCells = 1 << 16;

// Tells whether empty lines part the rows into runs of one length above 1.
class Paragraphs {
 public:
  void add(std::string_view row) {
    if (rows_ > 0) {
      const bool is_parted = row.data() == last_end_ + 2 && std::string_view(last_end_, 2) == "\n\n";
      if (is_parted && length_ == 0) length_ = rows_;
      is_even_ = is_even_ && (length_ == 0 || is_parted == (rows_ % length_ == 0));
    }
    last_end_ = row.data() + row.size();
    ++rows_;
  }

  std::size_t count() const { return is_even_ && length_ > 1 && rows_ % length_ == 0 ? rows_ / length_ : 1; }

 private:
  const char* last_end_ = nullptr;
  std::size_t rows_ = 0;
  std::size_t length_ = 0;
  bool is_even_ = true;
};

class TextInput : public Input {
 public:
  TextInput(std::string text, const std::string& name, std::size_t width) : text_(std::move(text)) {
    outline_.name = name;
    // One record is a row of elements. Otherwise each record is an element.
    TextScanner scanner(text_, name);
    outline_.headings.assign(scanner.headings().begin(), scanner.headings().end());
    std::size_t first_record = 0;
    while (scanner.next() == Token::Cell) ++first_record;
    const bool is_tuple = width == 0 && scanner.has_ended_tuple();
    const bool is_row = !is_tuple && scanner.next() == Token::TextEnd;
    survey(width > 0 ? width : is_row ? 1 : first_record, is_row);
    if (width == 0 && !is_row && !doubtful_row_.empty() &&
        !names_columns(line_above(doubtful_row_), doubtful_row_, first_record))
      throw ambiguous(scanner, first_record);
    split_into_lists();
  }

  Series read(Type element, const Progress& progress) override {
    Series series = Series::of_size(element, outline_.length, outline_.lists);
    const std::size_t elements = outline_.length * outline_.lists;
    TextScanner scanner(text_, outline_.name);
    for (std::size_t index = 0; index < elements; ++index) {
      if (index % kProgressCells == 0) progress("reading", index, elements);
      for (Column& column : series.columns) {
        while (scanner.next() == Token::RecordEnd) continue;
        if (store_number(scanner.cell(), column, index)) continue;
        throw scanner.error(
            fmt::format("{:.60} is outside the type {}", scanner.cell(), column.type().to_string()),
            "correct the value, or choose a type that holds it with --type");
      }
    }
    std::string().swap(text_);
    return series;
  }

 private:
  void survey(std::size_t width, bool is_row) {
    std::vector<Written>& kinds = outline_.hint.columns;
    kinds.assign(width, Written::Bool);
    TextScanner scanner(text_, outline_.name);
    std::size_t column = 0;
    std::size_t record_cells = 0;
    const char* row_start = nullptr;
    bool is_bracketed = false;
    Paragraphs paragraphs;
    for (Token token = scanner.next(); token != Token::TextEnd; token = scanner.next()) {
      if (token == Token::RecordEnd) {
        const std::string_view row(row_start, scanner.cell().data() + scanner.cell().size());
        if (is_row ? column != 0 : record_cells != width) throw uneven(scanner, row, record_cells, width);
        if (outline_.length == 1 && width > 1) doubtful_row_ = row;
        if (!doubtful_row_.empty() && (is_bracketed || !may_be_one_number(row))) doubtful_row_ = {};
        paragraphs.add(row);
        record_cells = 0;
        continue;
      }
      if (record_cells == 0) {
        row_start = scanner.cell().data();
        is_bracketed = scanner.is_in_brackets();
      }
      const std::optional<Written> kind = written_kind(scanner.cell());
      if (!kind) throw not_a_number(scanner);
      kinds[column] = std::max(kinds[column], *kind);
      ++record_cells;
      if (++column < width) continue;
      column = 0;
      ++outline_.length;
    }
    outline_.has_comma_columns = width > 1 && scanner.has_tight_comma();
    outline_.paragraphs = paragraphs.count();
  }

  // The last that is not blank.
  std::string_view line_above(std::string_view row) const {
    std::string_view above = std::string_view(text_).substr(0, row.data() - text_.data());
    above = above.substr(0, above.rfind('\n') + 1);
    above = above.substr(0, above.find_last_not_of(" \t\n,;") + 1);
    return above.substr(above.rfind('\n') + 1);
  }

  Error ambiguous(const TextScanner& scanner, std::size_t width) const {
    const bool has_comma = doubtful_row_.find(',') != std::string_view::npos;
    return scanner.error_at(
        doubtful_row_,
        fmt::format("`{:.60}` could be {} values or one number with {}, and so could every other row",
                    doubtful_row_, width,
                    has_comma ? "a decimal comma or a thousands separator" : "a thousands separator"),
        fmt::format("for one number, write a decimal point and nothing between thousands; for a tuple, write "
                    "`1, 5` or `(1,5)`, name the columns in a header, or give --type '({})'",
                    fmt::join(std::vector<const char*>(width, "int"), ", ")));
  }

  // Only the line that `lists_comment` writes makes text more than one list.
  void split_into_lists() {
    if (!text_.starts_with(kListsComment)) return;
    std::size_t lists = 0;
    std::from_chars(text_.data() + kListsComment.size(), text_.data() + text_.size(), lists);
    if (lists == 0 || !text_.starts_with(lists_comment(lists, outline_.length / lists) + "\n") ||
        outline_.length % lists != 0) {
      throw Error(fmt::format("{} has {} elements, which is not what its first line announces", outline_.name,
                              outline_.length),
                  "write it again, or delete that line to read it as one list");
    }
    outline_.lists = lists;
    outline_.paragraphs = 1;
    outline_.length /= lists;
    outline_.is_matrix = true;
  }

  Error not_a_number(const TextScanner& scanner) const {
    const std::string_view cell = scanner.cell();
    const bool is_grouped =
        std::ranges::any_of(std::array{"\xA0", "\u202F", "\u2009", "\u2007", "_"}, [&](const char* mark) {
          return cell.find(mark) != cell.npos &&
                 written_kind(cell.substr(0, cell.find_first_not_of("+-0123456789")));
        });
    return scanner.error(fmt::format("`{:.60}` is not a number{}", cell,
                                     is_grouped ? ": it may have a thousands separator" : ""),
                         is_grouped
                             ? "put nothing between thousands, and a plain space between values"
                             : fmt::format("write values such as 7, -1.5e3, 1/2, 0xff, 1 + 2i or true{}",
                                           outline_.length == 0 ? ", and start a title with #" : ""));
  }

  static Error uneven(const TextScanner& scanner, std::string_view row, std::size_t cells,
                      std::size_t width) {
    return scanner.error(fmt::format("this row has {} {}, but an element has {}{}", cells,
                                     cells == 1 ? "value" : "values", width,
                                     scanner.has_tight_comma() || may_be_one_number(row)
                                         ? "; a decimal comma or a thousands separator would cause that"
                                         : ""),
                         "give one element a line, with a point for decimals and nothing between thousands");
  }

  std::string text_;
  std::string_view doubtful_row_;  // the first, if each row may be one number
};

}  // namespace

std::unique_ptr<Input> text_input(std::string bytes, const std::string& name, std::size_t width) {
  return std::make_unique<TextInput>(plain_text(std::move(bytes), name), name, width);
}

}  // namespace tiezip
