#pragma once

#include "workspace/repl/entries.hpp"

namespace tiezip::cli {

// The lines of a standard input that is no terminal, in any encoding and with any ending that a spec may
// have.
class PipedLines : public repl::LineSource {
 public:
  std::optional<std::string> read(bool continues_entry) override;
  bool has_more() override { return true; }

 private:
  void fill();

  std::string text_;
  std::size_t start_ = 0;
  bool has_ended_ = false;
};

}  // namespace tiezip::cli
