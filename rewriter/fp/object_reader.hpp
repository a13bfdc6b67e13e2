#pragma once

#include "rewriter/base/error.hpp"
#include "rewriter/fp/object.hpp"
#include "rewriter/syntax/scanner.hpp"

namespace tiezip::fp {

// Reads objects, and FP's symbols in each of their spellings. Throws Error.
class ObjectReader : protected Scanner {
 public:
  explicit ObjectReader(const Source& source) : Scanner(source) {}

  Object object();
  void expect_end(std::string_view expected, const std::string& remedy);

 protected:
  // Goes to the start of the next token. False at the end.
  bool next_token();
  // Reads the symbol or word, if it is next.
  bool take(std::string_view symbol);
  void expect(std::string_view symbol, const std::string& remedy);
  Error unexpected(std::string_view expected, const std::string& remedy);
  Span since(std::uint32_t begin) const { return {&source_, begin, end_}; }

  std::uint32_t end_ = 0;  // of the last token that was read

 private:
  Object atom();
  Object number();
  Rational unsigned_number();
};

}  // namespace tiezip::fp
