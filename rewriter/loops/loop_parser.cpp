#include "rewriter/loops/loop_parser.hpp"

#include <map>
#include <set>

#include <fmt/core.h>

#include "rewriter/base/limits.hpp"
#include "rewriter/base/nesting.hpp"
#include "rewriter/syntax/phrase_parser.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::loops {
namespace {

using Line = std::span<const Token>;

constexpr const char* kLoopRemedy = "a loop is written `for i = 0 to n - 1`, with its body indented below";
constexpr const char* kSymbolRemedy = "symbols are declared as in `symbol n, s >= 1, s <= n`";
constexpr const char* kAssignmentRemedy = "a line is `symbol ...`, `for ...` or an assignment, `a[i] = ...`";

// A line goes on while a bracket is open.
std::vector<Line> lines_of(Line tokens) {
  std::vector<Line> lines;
  int open = 0;
  for (const Token& token : tokens) {
    if (lines.empty() || (token.starts_line && open <= 0)) lines.emplace_back(&token, 0);
    lines.back() = {lines.back().data(), lines.back().size() + 1};
    if (token.is("(") || token.is("[")) ++open;
    if (token.is(")") || token.is("]")) --open;
  }
  return lines;
}

const Operator* infix_among(const Token& token, std::initializer_list<Precedence> precedences) {
  for (const Operator& info : kOperators) {
    if (info.is_infix() && token.is(info.name) && std::ranges::count(precedences, info.precedence))
      return &info;
  }
  return nullptr;
}

constexpr int kMostSymbols = 1000;

class LoopParser {
 public:
  explicit LoopParser(TermStore& store) : store_(store) {}

  LoopNests run(const std::vector<Line>& lines) {
    for (const Line line : lines) assigned_.insert(line[0].text);
    for (const Line line : lines) {
      close_loops(line[0]);
      PhraseParser parser(line);
      if (line[0].is_word("for")) {
        read_loop(parser);
      } else if (line[0].is_word("symbol")) {
        read_symbols(parser);
      } else {
        read_assignment(parser);
      }
      parser.accept(";");
      if (!parser.at_end()) throw parser.unexpected("an operator or the end of the line", kAssignmentRemedy);
    }
    require_body();
    return std::move(nests_);
  }

 private:
  struct OpenLoop {
    std::size_t index;
    const Token* keyword;
    std::optional<int> body_column;
  };

  void require_body() const {
    if (!open_.empty() && !open_.back().body_column)
      throw Error(open_.back().keyword->span, "this loop has no body", kLoopRemedy);
  }

  void close_loops(const Token& first) {
    while (!open_.empty() && first.column <= open_.back().keyword->column) {
      require_body();
      names_.erase(nests_.loops[open_.back().index].range.variable.name());
      open_.pop_back();
    }
    std::optional<int>& column = open_.empty() ? top_column_ : open_.back().body_column;
    if (column.value_or(first.column) != first.column) {
      throw Error(first.span, "this line's indentation is not that of the lines beside it",
                  "indent the lines of one body alike, and do not mix tabs with spaces");
    }
    column = first.column;
  }

  Term declare(const Token& name) {
    if (names_.contains(name.text) || arrays_.contains(name.text))
      throw Error(name.span, fmt::format("`{}` is already in use here", name.text), "choose another name");
    return names_[name.text] = store_.variable(name.text, Base::Int);
  }

  void read_loop(PhraseParser& parser) {
    const Token& keyword = parser.take();
    if (open_.size() >= kDeepestLoop)
      throw Error(keyword.span, fmt::format("loops nest deeper than the limit of {}", kDeepestLoop));
    const Token& name = parser.expect_name("the loop's variable", kLoopRemedy);
    parser.expect("=", kLoopRemedy);
    Loop loop{.range = {.low = index(parser)}, .line = keyword.span.line()};
    if (!parser.peek().is_word("to")) throw parser.unexpected("`to`", kLoopRemedy);
    parser.take();
    loop.range.high = index(parser);
    if (parser.peek().is_word("step") || parser.peek().is_word("by")) {
      throw Error(parser.peek().span, "a loop counts in steps of 1",
                  "put the step into the subscripts, as in a[2*i]");
    }
    parser.accept(":");
    loop.range.variable = declare(name);
    if (!open_.empty()) loop.outer = open_.back().index;
    open_.push_back({nests_.loops.size(), &keyword});
    nests_.loops.push_back(loop);
  }

  void read_symbols(PhraseParser& parser) {
    const Token& keyword = parser.take();
    if (!open_.empty()) throw Error(keyword.span, "symbols are declared outside all loops", kSymbolRemedy);
    do {
      const Token& name = parser.expect_name("a symbol's name", kSymbolRemedy);
      if (++symbol_mentions_ > kMostSymbols)
        throw Error(name.span,
                    fmt::format("there are more symbols and conditions than the limit of {}", kMostSymbols));
      const auto is_namesake = [&](const Loop& loop) { return loop.range.variable.name() == name.text; };
      if (std::ranges::any_of(nests_.loops, is_namesake))
        throw Error(name.span, fmt::format("`{}` is the variable of a loop above", name.text),
                    "choose another name");
      if (!names_.contains(name.text)) nests_.symbols.push_back({declare(name)});
      if (const Operator* relation = infix_among(parser.peek(), {Precedence::Compare})) {
        parser.take();
        const Term bound = index(parser);
        nests_.conditions.push_back(store_.apply(relation->op, {names_.at(name.text), bound}));
        narrow(names_.at(name.text), relation->op, bound);
      }
    } while (parser.accept(","));
  }

  void narrow(Term symbol, Op relation, Term bound) {
    const auto place = [&](Term term) { return std::ranges::find(nests_.symbols, term, &Range::variable); };
    if (std::ranges::any_of(variables_of(bound), [&](Term used) { return place(used) >= place(symbol); }))
      return;
    Range& range = *place(symbol);
    const Term one = store_.integer(1, Base::Int);
    if (relation == Op::Greater) range.low = store_.apply(Op::Add, {bound, one});
    if (relation == Op::Less) range.high = store_.apply(Op::Subtract, {bound, one});
    if (relation == Op::GreaterEqual || relation == Op::Equal) range.low = bound;
    if (relation == Op::LessEqual || relation == Op::Equal) range.high = bound;
  }

  void read_assignment(PhraseParser& parser) {
    const Token& name = parser.expect_name("an array's name", kAssignmentRemedy);
    read_access(parser, name, true);
    // `+=` and its kin also read the place that they write, which adds no dependence.
    if (infix_among(parser.peek(), {Precedence::Sum, Precedence::Product})) parser.take();
    parser.expect("=", kAssignmentRemedy);
    expression(parser, Precedence::Sum, false);
  }

  void read_access(PhraseParser& parser, const Token& name, bool writes) {
    if (names_.contains(name.text)) {
      throw Error(
          name.span,
          fmt::format("`{}` is a symbol or a loop's variable, so it is no array, and cannot be assigned",
                      name.text),
          "choose another name");
    }
    Access access{.array = name.text, .writes = writes};
    while (parser.accept("[")) {
      do {
        access.subscripts.push_back(index(parser));
      } while (parser.accept(","));
      parser.expect("]", "subscripts are written a[i, j] or a[i][j]");
    }
    access.span = parser.since(name.span);
    const std::size_t rank = arrays_.try_emplace(name.text, access.subscripts.size()).first->second;
    if (rank != access.subscripts.size()) {
      throw Error(access.span, fmt::format("the number of subscripts of `{}` is {} here, but {} before",
                                           name.text, access.subscripts.size(), rank));
    }
    if (open_.empty()) return;
    access.loop = open_.back().index;
    nests_.accesses.push_back(std::move(access));
  }

  Term index(PhraseParser& parser) { return expression(parser, Precedence::Sum, true); }

  // Outside an index only the references matter, so there it gives no term.
  Term expression(PhraseParser& parser, Precedence loosest, bool is_index) {
    const Nesting nesting(depth_, limits::kNesting, "this expression", parser.peek().span);
    Term left = operand(parser, is_index);
    for (;;) {
      const Operator* infix =
          infix_among(parser.peek(), {Precedence::Sum, Precedence::Product, Precedence::Power});
      if (!infix || infix->precedence < loosest) return left;
      const Token& symbol = parser.take();
      if (is_index && infix->op == Op::Divide)
        throw Error(symbol.span, "an index is an integer", "write `//`, which rounds down");
      const Term right = expression(
          parser, infix->op == Op::Power ? Precedence::Power : tighter(infix->precedence), is_index);
      if (is_index) left = store_.apply(infix->op, {left, right});
    }
  }

  Term operand(PhraseParser& parser, bool is_index) {
    if (parser.accept("-")) {
      const Term negated = expression(parser, Precedence::Power, is_index);
      return is_index ? store_.apply(Op::Negate, {negated}) : Term();
    }
    if (parser.accept("(")) {
      const Term inner = expression(parser, Precedence::Sum, is_index);
      parser.expect(")", "check the brackets");
      return inner;
    }
    if (parser.peek().form == Token::Form::Number)
      return is_index ? integer(parser.take()) : (parser.take(), Term());
    const Token& name = parser.expect_name("a number, a name or `(`", "write an expression, such as 2*i + 1");
    if (parser.accept("(")) return call(parser, name, is_index);
    if (names_.contains(name.text) && !parser.peek().is("[")) return names_.at(name.text);
    if (is_index && !parser.peek().is("[") && !assigned_.contains(name.text)) {
      throw Error(name.span,
                  fmt::format("`{}` is neither a symbol nor the variable of a loop around this", name.text),
                  fmt::format("declare it above, as in `symbol {} >= 1`", name.text));
    }
    read_access(parser, name, false);
    return is_index ? unknown() : Term();
  }

  Term call(PhraseParser& parser, const Token& name, bool is_index) {
    std::vector<Term> arguments;
    do {
      arguments.push_back(expression(parser, Precedence::Sum, is_index));
    } while (parser.accept(","));
    parser.expect(")", "a call is written f(x, y)");
    if (!is_index) return {};
    if (arguments.size() != 2 || (name.text != "min" && name.text != "max")) return unknown();
    return store_.apply(name.text == "min" ? Op::Smaller : Op::Larger, arguments);
  }

  Term integer(const Token& token) {
    if (token.number.is_imaginary) throw Error(token.span, "a product needs its `*`", "write it as in 2*i");
    if (token.number.is_decimal) throw Error(token.span, "an index is an integer");
    return store_.constant(number(Base::Int, token.number.value), Base::Int);
  }

  Term unknown() {
    return nests_.unknowns.emplace_back(
        store_.variable(fmt::format("?{}", nests_.unknowns.size()), Base::Int));
  }

  TermStore& store_;
  int symbol_mentions_ = 0;
  LoopNests nests_;
  std::set<std::string> assigned_;
  std::map<std::string, Term> names_;
  std::map<std::string, std::size_t> arrays_;  // with their numbers of subscripts
  std::vector<OpenLoop> open_;
  std::optional<int> top_column_;
  int depth_ = 0;
};

}  // namespace

LoopNests parse_loops(TermStore& store, const Source& source) {
  const std::vector<Token> tokens = tokenise(source);
  return LoopParser(store).run(lines_of(tokens));
}

}  // namespace tiezip::loops
