#include "rewriter/syntax/claim_parser.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "rewriter/base/limits.hpp"
#include "rewriter/base/nesting.hpp"

namespace tiezip {
namespace {

using ast::Expr;
using ast::Proposition;

using Names = std::set<std::string>;

constexpr int kMostVariables = 10000;

Expr bind_fresh(Proposition& law, std::string name, const Names& taken) {
  while (taken.contains(name)) name += '\'';
  // No user can write this type's name, so it is shared by the law's variables alone.
  law.bound.push_back(
      {name, law.span, ast::TypeExpr{.span = law.span, .name = fmt::format("#{}", law.span.begin)}});
  return {.span = law.span, .name = name};
}

std::optional<Proposition> spell_out_law(const Expr& use, const Names& taken) {
  if (!use.applies(Expr::Form::Name)) return std::nullopt;
  const std::string& name = use.parts[0].name;
  const bool takes_unit = name == "identity";
  if (!takes_unit && name != "associative" && name != "commutative" && name != "idempotent")
    return std::nullopt;
  if (use.parts.size() != (takes_unit ? 3 : 2)) {
    throw Error(use.span, fmt::format("`{}` has the wrong number of operands", name),
                fmt::format("write `{} op{}`, with parentheses around a compound operator", name,
                            takes_unit ? " e" : ""));
  }
  Proposition law{.span = use.span};
  const auto op = [&](const Expr& a, const Expr& b) { return application(use.span, use.parts[1], a, b); };
  const Expr x = bind_fresh(law, "x", taken);
  if (takes_unit) {
    law.conclusions = {{op(use.parts[2], x), x}, {op(x, use.parts[2]), x}};
  } else if (name == "idempotent") {
    law.conclusions = {{op(x, x), x}};
  } else if (const Expr y = bind_fresh(law, "y", taken); name == "commutative") {
    law.conclusions = {{op(x, y), op(y, x)}};
  } else {
    const Expr z = bind_fresh(law, "z", taken);
    law.conclusions = {{op(op(x, y), z), op(x, op(y, z))}};
  }
  return law;
}

bool mentions(const Expr& expr, const std::string& name) {
  return expr.name == name ||
         std::ranges::any_of(expr.parts, [&](const Expr& part) { return mentions(part, name); });
}

bool has_free(const Proposition& proposition, const std::string& name) {
  if (std::ranges::count(proposition.bound, name, &ast::Variable::name) > 0) return false;
  const auto in_sides = [&](const ast::Sides& sides) {
    return mentions(sides.front(), name) || mentions(sides.back(), name);
  };
  return std::ranges::any_of(proposition.conclusions, in_sides) ||
         std::ranges::any_of(proposition.premises,
                             [&](const Proposition& premise) { return has_free(premise, name); });
}

void reject_capture(const std::vector<ast::Variable>& variables, const Proposition& hypotheses) {
  for (const ast::Variable& variable : variables) {
    if (!has_free(hypotheses, variable.name)) continue;
    throw Error(variable.span, fmt::format("`{}` means something else in the hypotheses", variable.name),
                "rename it");
  }
}

class ClaimParser {
 public:
  explicit ClaimParser(PhraseParser& parser) : parser_(parser) {
    for (std::size_t i = 0; parser.peek(i).form != Token::Form::End; ++i) names_.insert(parser.peek(i).text);
  }

  ast::Claim example() {
    const Span start = parser_.take().span;
    ast::Claim claim{.form = ast::Claim::Form::Example, .name = std::to_string(start.line())};
    claim.proposition.span = parser_.peek().span;
    claim.proposition.conclusions.push_back(sides());
    claim.proposition.span = parser_.since(claim.proposition.span);
    claim.span = parser_.since(start);
    return claim;
  }

  ast::Claim theorem() {
    const Span start = parser_.take().span;
    const std::string remedy = fmt::format("write `{} name p q : left = right`", start.text());
    ast::Claim claim{.name = parser_.expect_name("its name", remedy).text};
    std::vector<ast::Variable> bound = variables();
    parser_.expect(":", remedy);
    claim.proposition = implication(std::move(bound));
    claim.span = parser_.since(start);
    return claim;
  }

 private:
  std::vector<ast::Variable> variables() {
    constexpr const char* kRemedy = "annotate names as in `(p q : [int])`";
    std::vector<ast::Variable> all;
    while (parser_.peek().form == Token::Form::Name || parser_.peek().is("(")) {
      const bool is_annotated = parser_.accept("(");
      const std::size_t first = all.size();
      do {
        const Token& name = parser_.expect_name("a name", kRemedy);
        if (++variables_ > kMostVariables)
          throw Error(name.span,
                      fmt::format("this claim has more variables than the limit of {}", kMostVariables));
        all.push_back({name.text, name.span});
      } while (is_annotated && !parser_.peek().is(":"));
      if (!is_annotated) continue;
      parser_.take();
      const ast::TypeExpr type = parser_.type();
      parser_.expect(")", kRemedy);
      for (ast::Variable& variable : std::span(all).subspan(first)) variable.type = type;
    }
    return all;
  }

  // The goal's own quantifiers and premises join those before it.
  Proposition implication(std::vector<ast::Variable> bound) {
    const Nesting nesting(depth_, limits::kNesting, "this claim", parser_.peek().span);
    Proposition whole{.span = parser_.peek().span, .bound = std::move(bound)};
    Proposition last = proposition();
    bool after_comma = false;
    while (parser_.peek().is(",") || parser_.peek().is("=>")) {
      after_comma = parser_.take().is(",");
      whole.premises.push_back(std::move(last));
      last = proposition();
    }
    if (after_comma)
      throw parser_.unexpected("`=>` and a goal",
                               "commas separate hypotheses; state two goals as two theorems");
    reject_capture(last.bound, whole);
    std::ranges::move(last.bound, std::back_inserter(whole.bound));
    std::ranges::move(last.premises, std::back_inserter(whole.premises));
    whole.conclusions = std::move(last.conclusions);
    whole.span = parser_.since(whole.span);
    return whole;
  }

  Proposition proposition() {
    const Span start = parser_.peek().span;
    const bool is_parenthesised = parser_.peek().is("(") && parser_.peek(1).is("forall");
    if (is_parenthesised) parser_.take();
    if (parser_.accept("forall")) {
      constexpr const char* kRemedy = "write `(forall x y, left = right)`";
      std::vector<ast::Variable> bound = variables();
      parser_.expect(",", kRemedy);
      Proposition quantified = implication(std::move(bound));
      if (is_parenthesised) parser_.expect(")", kRemedy);
      quantified.span = parser_.since(start);
      return quantified;
    }
    Proposition plain;
    plain.conclusions.push_back(sides());
    plain.span = parser_.since(start);
    if (plain.conclusions[0].size() == 1) {
      if (auto law = spell_out_law(plain.conclusions[0][0], names_)) return std::move(*law);
    }
    return plain;
  }

  ast::Sides sides() {
    ast::Sides sides;
    sides.push_back(parser_.expression());
    if (parser_.accept("=")) sides.push_back(parser_.expression());
    return sides;
  }

  PhraseParser& parser_;
  int variables_ = 0;
  Names names_;  // all in the claim, which the variables of a law must not capture
  int depth_ = 0;
};

}  // namespace

ast::Claim parse_claim(PhraseParser& parser) {
  return parser.peek().is_word("example") ? ClaimParser(parser).example() : ClaimParser(parser).theorem();
}

}  // namespace tiezip
