#include "rewriter/syntax/parser.hpp"

#include <map>
#include <set>

#include <fmt/core.h>

#include "rewriter/syntax/block_parser.hpp"
#include "rewriter/syntax/claim_parser.hpp"
#include "rewriter/syntax/habits.hpp"

namespace tiezip {
namespace {

using Tokens = std::span<const Token>;

// Whether the line that `tokens` start reads `pattern = ...`. Nothing but a binding does.
bool starts_binding(Tokens tokens) {
  int open = 0;
  for (const Token& token : tokens) {
    if ((token.starts_line && &token != tokens.data() && open == 0) || token.is(";") || open < 0)
      return false;
    if (token.is("=")) return open == 0;
    if (token.is("(") || token.is("[")) ++open;
    if (token.is(")") || token.is("]")) --open;
  }
  return false;
}

ast::Binding parse_binding(Tokens tokens) {
  if (tokens.size() > 1 && tokens[0].form == Token::Form::Name && PhraseParser(tokens.subspan(1)).at_atom()) {
    throw Error(tokens[0].span.to(tokens[1].span), "a binding after `where` takes no parameters",
                fmt::format("define `{}` at the top level, with what it needs from here as parameters",
                            tokens[0].text));
  }
  PhraseParser parser(tokens);
  ast::Binding binding{.pattern = parser.pattern(Precedence::Construct)};
  parser.expect("=", "a binding is written `pattern = expression`");
  binding.value = parser.expression();
  parser.expect_end();
  return binding;
}

std::vector<ast::Binding> parse_bindings(Tokens tokens) {
  std::vector<ast::Binding> bindings;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= tokens.size(); ++i) {
    const bool is_separator = i == tokens.size() || tokens[i].is(";");
    if (!is_separator) {
      const bool is_aligned =
          tokens[i].column == tokens[0].column && PhraseParser(tokens.subspan(i)).at_atom();
      if (!tokens[i].starts_line || !(is_aligned || starts_binding(tokens.subspan(i)))) continue;
    }
    if (i > start) bindings.push_back(parse_binding(tokens.subspan(start, i - start)));
    start = is_separator ? i + 1 : i;
  }
  return bindings;
}

ast::Clause parse_clause(PhraseParser& parser, const Span& span) {
  ast::Clause clause{.span = span};
  while (parser.at_atom()) clause.patterns.push_back(parser.pattern());
  parser.expect("=", "a clause is written `f patterns = expression`, with parentheses around (p | q)");
  clause.body = parser.expression();
  if (parser.accept("where")) {
    if (parser.at_end()) throw parser.unexpected("a binding", "indent the bindings after `where`");
    clause.bindings = parse_bindings(parser.take_rest());
  }
  return clause;
}

// Takes the first line and those that are indented past `margin`.
Tokens take_lines(Tokens& tokens, int margin, bool stops_at_proof) {
  const auto end = std::find_if(tokens.begin() + 1, tokens.end(), [&](const Token& token) {
    return token.starts_line && (token.column <= margin || (stops_at_proof && token.is_word("proof")));
  });
  const Tokens taken(tokens.begin(), end);
  tokens = tokens.subspan(taken.size());
  return taken;
}

class FileParser {
 public:
  ast::File run(Tokens tokens) {
    const int margin = tokens.empty() ? 0 : tokens[0].column;
    while (!tokens.empty()) {
      const bool is_theorem = tokens[0].is_word("theorem");
      declaration(take_lines(tokens, margin, is_theorem));
      if (is_theorem && !tokens.empty() && tokens[0].is_word("proof"))
        add_proof(take_lines(tokens, margin, false));
    }
    for (auto& [name, signature] : signatures_) {
      if (!places_.contains(name)) {
        throw Error(signature.span, fmt::format("`{}` has a signature but no definition", name),
                    "define it, or remove the signature");
      }
      file_.definitions[places_[name]].signature = std::move(signature);
    }
    return std::move(file_);
  }

 private:
  void declaration(Tokens tokens) {
    try {
      read_declaration(tokens);
    } catch (const Error& error) {
      const std::string remedy = remedy_for_habit(tokens);
      if (remedy.empty() || !error.location()) throw;
      throw Error(*error.location(), error.what(), remedy);
    }
  }

  void read_declaration(Tokens tokens) {
    PhraseParser parser(tokens);
    const Token& first = parser.peek();
    if (first.is_word("example") || first.is_word("theorem")) {
      add_claim(parse_claim(parser));
    } else if (first.is_word("import")) {
      parser.take();
      if (parser.peek().form != Token::Form::String)
        throw parser.unexpected("a path in quotes", "write `import \"file.pwl\"`");
      const Token& path = parser.take();
      file_.imports.push_back({path.text, path.span});
    } else if (first.is_word("proof")) {
      throw Error(first.span, "this proof belongs to no theorem",
                  "put it right after its theorem, which has one proof at most");
    } else {
      const bool is_partial = first.is_word("partial");
      if (is_partial) parser.take();
      const Token& name = is_partial ? parser.expect_name("a function's name", "write `partial f x = ...`")
                                     : parser.expect_name("a definition or a claim",
                                                          "indent a line that continues the one before it");
      if (!parser.accept(":")) {
        add_clause(name, parse_clause(parser, name.span.to(tokens.back().span)));
        if (is_partial) mark_partial(first);
      } else if (is_partial) {
        throw Error(first.span, "`partial` stands before a signature", "put it before the first clause");
      } else if (!signatures_.emplace(name.text, parser.type()).second) {
        throw Error(name.span, fmt::format("`{}` has two signatures", name.text), "remove one");
      }
    }
    parser.expect_end();
  }

  void mark_partial(const Token& word) {
    ast::Definition& definition = file_.definitions.back();
    if (definition.clauses.size() > 1 && !definition.is_partial)
      throw Error(word.span, "`partial` stands before a later clause", "put it before the first clause");
    definition.is_partial = true;
  }

  void add_claim(ast::Claim claim) {
    if (!claim_names_.insert(claim.name).second) {
      throw Error(claim.span, fmt::format("there is already a theorem named `{}`", claim.name),
                  "rename one of them");
    }
    file_.claims.push_back(std::move(claim));
  }

  void add_proof(Tokens tokens) {
    ast::Claim& theorem = file_.claims.back();
    theorem.proof = std::make_shared<ast::Block>(parse_block(tokens));
    theorem.span = theorem.span.to(tokens.back().span);
  }

  void add_clause(const Token& name, ast::Clause clause) {
    const auto [place, is_new] = places_.try_emplace(name.text, file_.definitions.size());
    if (is_new) file_.definitions.push_back({.name = name.text, .span = name.span});
    ast::Definition& definition = file_.definitions[place->second];
    if (!is_new && (&definition != &file_.definitions.back() || clause.patterns.empty())) {
      throw Error(name.span,
                  fmt::format("`{}` is already defined at line {}", name.text, definition.span.line()),
                  "keep the clauses of one function together, or rename one of the two");
    }
    if (!is_new && clause.patterns.size() != definition.clauses[0].patterns.size()) {
      throw Error(name.span,
                  fmt::format("this clause of `{}` has {} parameters, but the first has {}", name.text,
                              clause.patterns.size(), definition.clauses[0].patterns.size()),
                  "give every clause the same number");
    }
    definition.clauses.push_back(std::move(clause));
  }

  ast::File file_;
  std::map<std::string, std::size_t> places_;
  std::map<std::string, ast::TypeExpr> signatures_;
  std::set<std::string> claim_names_;
};

template <class Read>
auto parse_whole(const Source& source, Read read) {
  const std::vector<Token> tokens = tokenise(source);
  const auto end = static_cast<std::uint32_t>(source.text().size());
  PhraseParser parser(tokens, {&source, end, end});
  auto result = read(parser);
  parser.expect_end();
  return result;
}

}  // namespace

ast::File parse_file(const Source& source) { return FileParser().run(tokenise(source)); }

ast::Expr parse_expression(const Source& source) {
  return parse_whole(source, [](PhraseParser& parser) { return parser.expression(); });
}

ast::TypeExpr parse_type(const Source& source) {
  return parse_whole(source, [](PhraseParser& parser) { return parser.type(); });
}

}  // namespace tiezip
