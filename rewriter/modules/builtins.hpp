#pragma once

#include <optional>

#include "rewriter/terms/term.hpp"

namespace tiezip {

// A function or constant that is not defined by clauses.
struct Builtin {
  enum class Form {
    Operator,     // op
    Conversion,   // to type
    Primitive,    // kind
    Constructor,  // constructor
    Half,         // side `index` by constructor
    Projection,   // argument `index` of `count`
    Field,        // part `index` of `count`
    Tuples,       // a tuple of lists as a list of tuples
    Composition,
    Special  // nan (index 0) or inf (1), as a real (count 0) or an imaginary part (1)
  };
  Form form = Form::Operator;
  Op op = Op::If;
  Kind kind = Kind::Inv;
  Constructor constructor = Constructor::Tie;
  std::size_t index = 0;
  std::size_t count = 0;
  Type type;

  bool works_on_lists() const {
    return form == Form::Primitive || form == Form::Constructor || form == Form::Half || form == Form::Tuples;
  }
  // As it is written in an expression, such as `(+)` or `inv`.
  std::string name() const;
  friend bool operator==(const Builtin&, const Builtin&) = default;
};

// Before a built-in name, it reaches the built-in function even where a definition hides it.
inline constexpr std::string_view kBuiltinPrefix = "builtin_";

// Throws Error for a modulus that is no prime.
std::optional<Builtin> find_builtin(std::string_view name);

// All but the endless families of modP and partKofN.
const std::vector<std::pair<std::string, Builtin>>& named_builtins();

}  // namespace tiezip
