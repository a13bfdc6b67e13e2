#pragma once

#include <memory>
#include <optional>

#include "rewriter/terms/printed_term.hpp"

// A derivation as a front end shows it. There are no terms in it, so any thread may read it.
namespace tiezip::derivation {

enum class Side { Left, Right };

// A term with what has changed in it.
struct MarkedText {
  std::string text;
  std::vector<TextRange> changed;
};

struct Givens {
  struct Given {
    std::string name;
    std::string text;
  };
  std::vector<Given> variables;  // neighbours of one type together, with that type
  std::vector<Given> facts;
};

struct ShownGoal {
  std::shared_ptr<const Givens> givens;
  PrintedTerm left;
  PrintedTerm right;  // with no parts if an expression is derived

  const PrintedTerm& side(Side which) const { return which == Side::Left ? left : right; }
};

struct Row {
  enum class Form { Move, Start, Line, Open };
  Form form = Form::Move;
  MarkedText shown;
  std::string reasons;  // of a Line
  std::string fault;    // why the case goes no further than this
  ShownGoal goal;       // before it
  Side side = Side::Left;
};

// A move of a `proof` block that fits an open goal.
struct Suggestion {
  std::string move;
  std::string effect;
};

struct ShownCase {
  // From best to worst.
  enum class Progress { Closed, Open, Broken };
  std::optional<std::size_t> parent;
  std::string title;
  Progress progress = Progress::Closed;  // the worst of it and the cases within it
  std::vector<Row> rows;
  std::vector<Suggestion> suggestions;

  // Whether moves can be made in it: at its last row.
  bool is_open() const { return !rows.empty() && rows.back().form == Row::Form::Open; }
  // Whether the next line of that side adds to a calculation, rather than starting one.
  bool continues_on(Side side) const {
    return rows.size() > 1 && rows.end()[-2].form == Row::Form::Line && rows.end()[-2].side == side;
  }
};

// One row of one case.
struct Spot {
  std::size_t case_index = 0;
  std::size_t row = 0;
  friend bool operator==(const Spot&, const Spot&) = default;
};

struct State {
  std::string statement;         // as it is saved
  std::vector<ShownCase> cases;  // each before those within it
  // The kernel has accepted the block, in the spec as it would be saved.
  bool is_proved = false;
  std::string summary;

  // The last row of that case, or of the last case if there are fewer.
  Spot end_of(std::size_t index) const;
  // The nearest open goal from that case on, and then from the start; else a fault; else that case's last
  // row.
  Spot next_to_do(std::size_t from) const;
  // In the order of reading. It stays at either end.
  Spot step_from(Spot spot, bool is_forward) const;
};

// A rule that applies at a subterm, or within it.
struct Offer {
  enum class Form { Fact, Unfold, Fold, Law };
  Form form = Form::Law;
  std::string title;    // such as `unfold rev` or `IH, backwards`
  std::string reasons;  // as a block gives them
  std::string result;   // what the subterm becomes, cut short if it is long
  std::string rule;     // its equation, if it is a fact or a lemma
  Side side = Side::Left;
  MarkedText line;    // the whole side afterwards
  std::string inner;  // the term that it rewrites, if that is not the whole subterm
  // The result holds all of what it replaces. Such steps apply almost anywhere.
  bool only_wraps = false;
  bool has_premises = false;

  // Whether each word of the query occurs in it, in either case of letters.
  bool matches(std::string_view query) const;
};

}  // namespace tiezip::derivation
