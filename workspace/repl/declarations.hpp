#pragma once

#include "workspace/repl/entries.hpp"

namespace tiezip::repl {

// What is replaced or forgotten as one. A function's has the form Clause, with all its clauses and the
// signature just above them.
struct Declaration {
  TypedLine::Form form = TypedLine::Form::Clause;
  std::string name;  // of an example, its line; of a proof, none
  std::size_t line = 0;
  std::string text;

  bool is_claim() const { return form == TypedLine::Form::Theorem || form == TypedLine::Form::Example; }
  bool replaces(const Declaration& earlier) const;
};

using Declarations = std::vector<Declaration>;

// The declarations of an entry, cut wherever one replaces another of them.
std::vector<Declarations> batches_of(const Entry& entry);

// A spec in which each stands at the line where it was typed.
std::string spec_text(const Declarations& declarations);

// The declaration that imports `path`.
std::string import_text(const std::string& path);

}  // namespace tiezip::repl
