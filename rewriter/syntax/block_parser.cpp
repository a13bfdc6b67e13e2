#include "rewriter/syntax/block_parser.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "rewriter/base/limits.hpp"
#include "rewriter/base/nesting.hpp"
#include "rewriter/syntax/claim_parser.hpp"

namespace tiezip {
namespace {

using ast::Move;
using Tokens = std::span<const Token>;

constexpr std::array<std::pair<std::string_view, Move::Form>, 14> kMoves = {{
    {"induct", Move::Form::Induct},
    {"cases", Move::Form::Cases},
    {"congruence", Move::Form::Congruence},
    {"split", Move::Form::Split},
    {"have", Move::Form::Have},
    {"lemma", Move::Form::Lemma},
    {"use", Move::Form::Use},
    {"decompose", Move::Form::Decompose},
    {"solver", Move::Form::Solver},
    {"using", Move::Form::Using},
    {"generalise", Move::Form::Generalise},
    {"generalize", Move::Form::Generalise},
    {"auto", Move::Form::Auto},
    {"unfinished", Move::Form::Unfinished},
}};
constexpr const char* kStepRemedy = "write each step as `= term by reason`, under the first term";

// A line of the block, with those that continue it.
struct Row {
  Tokens tokens;
  int column = 0;
  bool starts_calculation = false;

  Span span() const { return tokens.front().span.to(tokens.back().span); }
  bool is_step() const { return tokens[0].is("="); }
  bool is_heading() const {
    return !starts_calculation &&
           (tokens[0].is_word("base") || tokens[0].is_word("step") || tokens[0].is_word("case"));
  }
};

bool opens(const Token& token) { return token.is("(") || token.is("["); }
bool closes(const Token& token) { return token.is(")") || token.is("]"); }

// Whether it has something on each side.
bool is_link(const Token& token) {
  if (token.form != Token::Form::Symbol)
    return token.is_word("by") || token.is_word("with") || token.is_word("generalising");
  return !opens(token) && !closes(token) && !token.is("true") && !token.is("false");
}

bool continues(Tokens row, const Token& next) {
  if (std::ranges::count_if(row, opens) > std::ranges::count_if(row, closes)) return true;
  if (next.is("=")) return std::ranges::any_of(row, [](const Token& token) { return token.is(":"); });
  // `induct p by |` is whole.
  if (is_link(row.back()) && (!row[0].is_word("induct") || row.back().is(","))) return true;
  return is_link(next) && !next.is("-") && !next.is("if");
}

std::vector<Row> rows_of(Tokens tokens) {
  std::vector<Row> rows;
  while (!tokens.empty()) {
    std::size_t length = 1;
    while (length < tokens.size() &&
           (!tokens[length].starts_line || continues(tokens.first(length), tokens[length])))
      ++length;
    const Row row{tokens.first(length), tokens[0].column};
    // The first term of a calculation may stand to the right of its `=` signs.
    if (row.is_step() && !rows.empty() && !rows.back().is_step()) {
      rows.back().starts_calculation = true;
      rows.back().column = std::min(rows.back().column, row.column);
    }
    rows.push_back(row);
    tokens = tokens.subspan(length);
  }
  return rows;
}

// Takes `word` and all that follows it off the end of `tokens`, but leaves their first two.
std::optional<PhraseParser> cut(Tokens& tokens, std::string_view word) {
  int depth = 0;
  for (std::size_t i = tokens.size(); i-- > 2;) {
    depth += (closes(tokens[i]) ? 1 : 0) - (opens(tokens[i]) ? 1 : 0);
    if (depth > 0 || !tokens[i].is_word(word)) continue;
    PhraseParser tail(tokens.subspan(i));
    tail.take();
    tokens = tokens.first(i);
    return tail;
  }
  return std::nullopt;
}

std::string cut_name(Tokens& tokens) {
  if (tokens.size() < 4 || !tokens[tokens.size() - 2].is_word("as") ||
      tokens.back().form != Token::Form::Name)
    return {};
  return std::exchange(tokens, tokens.first(tokens.size() - 2)).back().text;
}

// A name, which may go on as in H1.2.
ast::Word word(PhraseParser& parser) {
  const Token& first = parser.expect_name("a name", "separate names by commas");
  ast::Word word{first.text, first.span};
  while (parser.accept(".")) {
    word.text += '.';
    word.text += parser.take().span.text();
  }
  word.span = parser.since(word.span);
  return word;
}

std::vector<ast::Word> words(PhraseParser& parser) {
  std::vector<ast::Word> all;
  do {
    if (parser.peek().is_word("definition") && parser.peek(1).is_word("of")) {
      parser.take();
      parser.take();
    }
    all.push_back(word(parser));
  } while (parser.accept(","));
  if (!parser.at_end()) throw parser.unexpected("a comma", "separate names by commas");
  return all;
}

std::vector<ast::Setting> settings(PhraseParser& parser) {
  std::vector<ast::Setting> all;
  do {
    const Token& name = parser.expect_name("a variable", "write `p = u | v`, with commas between several");
    all.push_back({{name.text, name.span}, {.span = name.span, .name = name.text}});
    if (parser.accept("=")) all.back().value = parser.expression();
  } while (parser.accept(","));
  return all;
}

Constructor constructor(PhraseParser& parser) {
  const bool is_parenthesised = parser.accept("(");
  const bool is_tie = parser.peek().is("|") || parser.peek().is_word("tie");
  if (!is_tie && !parser.peek().is("><") && !parser.peek().is_word("zip"))
    throw parser.unexpected("a constructor", "write `by tie` or `by zip`");
  parser.take();
  if (is_parenthesised) parser.expect(")", "close the `(`");
  parser.expect_end();
  return is_tie ? Constructor::Tie : Constructor::Zip;
}

// The first row may hold a step too.
void read_lines(const Row& row, std::vector<ast::Line>& lines) {
  Tokens tokens = row.tokens;
  const bool has_step = std::ranges::any_of(tokens, [](const Token& token) { return token.is("="); });
  auto reasons = has_step ? cut(tokens, "by") : std::nullopt;
  PhraseParser parser(tokens);
  if (lines.empty()) {
    lines.push_back({row.span(), parser.expression()});
    if (row.starts_calculation && parser.at_end()) return;
    if (!parser.peek().is("=")) {
      throw Error(row.tokens[0].span, "this is neither a calculation nor a move of a proof",
                  "the moves are induct, base, step, cases, case, congruence, split, have, lemma, use, "
                  "decompose, solver, using, generalise, auto and unfinished");
    }
  }
  parser.take();
  ast::Line line{row.span(), parser.expression()};
  if (!parser.at_end()) throw parser.unexpected("`by`", kStepRemedy);
  if (!reasons) throw Error(row.span(), "this step gives no reason", kStepRemedy);
  line.reasons = words(*reasons);
  lines.push_back(std::move(line));
}

void read_induction(Tokens tokens, Move& move) {
  move.name = cut_name(tokens);
  for (const char* spelling : {"generalising", "generalizing"}) {
    if (auto tail = cut(tokens, spelling)) move.words = words(*tail);
  }
  if (auto tail = cut(tokens, "by")) move.constructor = constructor(*tail);
  constexpr const char* kRemedy = "write `induct p by zip generalising k`; lists of p's level go with it";
  PhraseParser parser(tokens);
  parser.take();
  if (parser.peek().is_word("on") && parser.peek(1).form == Token::Form::Name) parser.take();
  const Token& list = parser.expect_name("a list", kRemedy);
  move.subject = {.span = list.span, .name = list.text};
  if (!parser.at_end()) throw parser.unexpected("the end of the line", kRemedy);
}

void read_operands(Tokens tokens, Move& move) {
  using enum Move::Form;
  if (move.form == Induct) return read_induction(tokens, move);
  if (move.form == Cases || move.form == Use) move.name = cut_name(tokens);
  PhraseParser parser(tokens);
  if (move.form == Have || move.form == Lemma) {
    ast::Claim claim = parse_claim(parser);
    move.name = claim.name;
    move.claim = std::move(claim.proposition);
    return parser.expect_end();
  }
  parser.take();
  if (move.form == Cases) move.subject = parser.expression();
  if (move.form == Split) move.settings = settings(parser);
  if (move.form == Decompose || move.form == Using || move.form == Generalise ||
      (move.form == Solver && !parser.at_end()))
    move.words = words(parser);
  if (move.form == Use) {
    move.words = {word(parser)};
    if (!parser.at_end() && !parser.peek().is_word("with"))
      throw parser.unexpected("`with`", "write `use IH with p = u, k = k + 1 as name`");
    if (parser.take().is_word("with")) move.settings = settings(parser);
  }
  parser.expect_end();
}

class BlockParser {
 public:
  explicit BlockParser(std::span<const Row> rows) : rows_(rows) {}

  // The moves to the right of `column`.
  void read_moves(int column, ast::Block& block) {
    const Nesting nesting(depth_, limits::kNesting, "this proof", block.span);
    while (!rows_.empty() && rows_[0].column > column) {
      block.moves.push_back(move());
      block.moves.back().end = end_;
    }
  }

 private:
  const Row& take() {
    end_ = rows_[0].span().end;
    return std::exchange(rows_, rows_.subspan(1)).front();
  }

  Move move() {
    using enum Move::Form;
    const Row& row = rows_[0];
    Move move{.form = row.is_heading() ? Goals : Calculation, .span = row.span()};
    for (const auto& [keyword, form] : kMoves) {
      if (!row.starts_calculation && row.tokens[0].is_word(keyword)) move.form = form;
    }
    if (move.form == Calculation) {
      if (row.is_step()) throw Error(row.tokens[0].span, "this calculation has no first term", kStepRemedy);
      do {
        read_lines(take(), move.lines);
      } while (!rows_.empty() && rows_[0].is_step());
      return move;
    }
    if (move.form != Goals) read_operands(take().tokens, move);
    if (move.form == Have || move.form == Lemma) {
      ast::Block proof{.span = move.span};
      read_moves(row.column, proof);
      if (!proof.moves.empty()) move.cases.push_back(std::move(proof));
    }
    if (std::ranges::count(std::array{Induct, Cases, Congruence, Goals, Use}, move.form) == 0) return move;
    while (!rows_.empty() && rows_[0].is_heading() && rows_[0].column >= row.column) read_case(move);
    return move;
  }

  void read_case(Move& move) {
    const Row& row = take();
    PhraseParser parser(row.tokens);
    ast::Block block{.span = row.span(), .label = parser.take().text};
    if (block.label == "case") {
      if (!parser.peek().is("true") && !parser.peek().is("false") &&
          parser.peek().form != Token::Form::Number) {
        throw parser.unexpected("true, false or a number",
                                "the cases of an induction are headed `base p = [x]` and `step p = u | v`");
      }
      block.label = parser.take().span.text();
    }
    if (!parser.at_end()) block.splits = settings(parser);
    parser.expect_end();
    if (std::ranges::count(move.cases, block.label, &ast::Block::label) > 0)
      throw Error(block.span, fmt::format("the case `{}` stands twice", block.label), "remove one");
    read_moves(row.column, block);
    move.cases.push_back(std::move(block));
  }

  std::span<const Row> rows_;
  std::uint32_t end_ = 0;  // of the last row that was taken
  int depth_ = 0;
};

}  // namespace

ast::Block parse_block(Tokens tokens) {
  ast::Block block{.span = tokens[0].span};
  const std::vector<Row> rows = rows_of(tokens.subspan(1));
  BlockParser(rows).read_moves(-1, block);
  return block;
}

bool names_move(std::string_view word) {
  return std::ranges::any_of(kMoves, [&](const auto& move) { return move.first == word; });
}

}  // namespace tiezip
