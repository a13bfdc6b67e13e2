#pragma once

#include "rewriter/syntax/ast.hpp"

// A `proof` block as it is written.
namespace tiezip::ast {

struct Word {
  std::string text;
  Span span;
};

// `variable = value`
struct Setting {
  Word variable;
  Expr value;
};

// The first line of a calculation has no reasons.
struct Line {
  Span span;
  Expr term;
  std::vector<Word> reasons;
};

struct Move {
  enum class Form {
    Calculation,  // lines
    Induct,       // on subject, by constructor, generalising words, as name
    Cases,        // on subject, as name
    Congruence,
    Goals,       // the cases of a theorem that has several goals
    Split,       // settings
    Have,        // name and claim, with its proof, if any, as the one case
    Lemma,       // likewise
    Use,         // words[0] with settings, as name
    Decompose,   // words
    Solver,      // words
    Using,       // words
    Generalise,  // words
    Auto,
    Unfinished
  };
  Form form = Form::Calculation;
  Span span;              // of its first line
  std::uint32_t end = 0;  // of its last line, cases and all
  std::string name;
  Expr subject;
  std::optional<Constructor> constructor;
  std::vector<Word> words;
  std::vector<Setting> settings;
  Proposition claim;
  std::vector<Line> lines;
  std::vector<Block> cases;
};

// What stands under `proof`, `have`, `lemma` or the heading of a case.
struct Block {
  Span span;          // of that line
  std::string label;  // base, step, true, false or a number
  std::vector<Setting> splits;
  std::vector<Move> moves;
};

}  // namespace tiezip::ast
