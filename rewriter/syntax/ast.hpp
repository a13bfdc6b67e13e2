#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rewriter/base/source.hpp"
#include "rewriter/terms/term.hpp"

// A spec as it is written. Nothing here is typed or resolved.
namespace tiezip::ast {

struct Number {
  Rational value;
  bool is_decimal = false;
  bool is_imaginary = false;
  bool is_hexadecimal = false;
};

// An expression or a pattern. `a + b` is the Application of the Operator + to a and b.
struct Expr {
  enum class Form {
    Name,
    Wildcard,
    Number,
    Boolean,
    Operator,
    Constructor,
    Composition,
    Application,
    Tuple,
    List
  };
  Form form = Form::Name;
  Span span;
  std::string name;
  Number number;  // of a Boolean, 0 or 1
  Op op = Op::If;
  Constructor constructor = Constructor::Tie;
  std::vector<Expr> parts;  // of an Application, the function and then the arguments
  int depth = 1;

  bool is(Form wanted) const { return form == wanted; }
  bool applies(Form head) const { return is(Form::Application) && parts[0].is(head); }
  bool is_negated_number() const {
    return applies(Form::Operator) && parts[0].op == Op::Negate && parts[1].is(Form::Number);
  }
};

struct LevelExpr {
  std::string variable;  // empty for a constant
  int offset = 0;
};

struct TypeExpr {
  enum class Form { Name, Tuple, List, Function };
  Form form = Form::Name;
  Span span;
  std::string name;
  std::optional<LevelExpr> level;
  std::vector<TypeExpr> parts;
};

struct Binding {
  Expr pattern;
  Expr value;
};

struct Clause {
  Span span;
  std::vector<Expr> patterns;
  Expr body;
  std::vector<Binding> bindings;
};

struct Definition {
  std::string name;
  Span span;  // of the name in the first clause
  std::optional<TypeExpr> signature;
  std::vector<Clause> clauses;
  bool is_partial = false;
};

struct Variable {
  std::string name;
  Span span;
  std::optional<TypeExpr> type;
};

// One side is a truth; two are an equation.
using Sides = std::vector<Expr>;

// For all `bound`, the premises imply each conclusion. The parser spells out `associative op` and its kin.
struct Proposition {
  Span span;
  std::vector<Variable> bound;
  std::vector<Proposition> premises;
  std::vector<Sides> conclusions;
};

struct Block;

struct Claim {
  enum class Form { Example, Theorem };
  Form form = Form::Theorem;
  std::string name;  // of an example, its line
  Span span;         // with its proof
  Proposition proposition;
  std::shared_ptr<const Block> proof;  // null if it has none
};

struct Import {
  std::string path;
  Span span;
};

struct File {
  std::vector<Import> imports;
  std::vector<Definition> definitions;
  std::vector<Claim> claims;
};

}  // namespace tiezip::ast
