#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rewriter/base/error.hpp"

namespace tiezip {

// UTF-8 with \n between lines, and with ASCII in place of the spaces, minus signs and quotes that editors put
// in. Throws Error if the bytes are no text.
std::string plain_text(std::string bytes, const std::string& name);

// Cuts plain text into cells, and those into records: lines, or what stands in brackets. Headings above the
// data, comments and blank rows are passed over. Throws Error where the layout is broken or ambiguous.
class TextScanner {
 public:
  enum class Token { Cell, RecordEnd, TextEnd };

  TextScanner(std::string_view text, std::string name);

  Token next();
  // The last cell.
  std::string_view cell() const { return cell_; }
  bool is_in_brackets() const { return !open_brackets_.empty(); }
  // Whether the record that has just ended is a tuple within a list, as in [(1, 5)].
  bool has_ended_tuple() const { return is_in_brackets() && text_[place_ - 1] == ')'; }
  // An error that points at the last cell, or at another part of the text.
  Error error(const std::string& message, std::string remedy = {}) const {
    return error_at(cell_, message, std::move(remedy));
  }
  Error error_at(std::string_view part, const std::string& message, std::string remedy) const;
  // The lines that were passed over as headings.
  const std::vector<std::string_view>& headings() const { return headings_; }
  // Whether a comma alone has stood between two digits.
  bool has_tight_comma() const { return has_tight_comma_; }

 private:
  // Where the values of a line stand among its separators.
  struct Fields {
    std::size_t separators = 0;
    std::size_t tabs = 0;  // of those
    std::size_t values = 0;
    std::size_t sum_of_places = 0;
  };

  // Whether a record may hold thousands between its separators, as 1 500;2 300 and 1,500, 2,300 do.
  struct Groups {
    std::string_view cell;      // the last that follows a lone space or comma
    bool is_ruled_out = false;  // by such a cell that is no group of thousands
    bool is_fenced = false;     // by quotes or another separator
  };

  void skip_headings();
  void skip_line();
  bool is_comment() const;
  void take_cell();
  void check_gap(std::string_view previous);
  void note_groups(std::string_view previous, std::string_view gap);
  void check_fields();
  bool take_bracket(char bracket);
  Token end_record();

  std::string_view text_;
  std::string name_;
  std::size_t place_ = 0;
  std::string_view cell_;
  std::vector<std::string_view> headings_;
  std::string open_brackets_;
  Fields fields_;
  Fields first_fields_;
  Groups groups_;
  std::size_t record_cells_ = 0;
  bool is_quoted_ = false;
  bool has_tight_comma_ = false;
  bool record_has_tight_comma_ = false;
  bool record_has_other_gap_ = false;
};

}  // namespace tiezip
