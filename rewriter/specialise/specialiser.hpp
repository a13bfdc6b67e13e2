#pragma once

#include <memory>
#include <optional>

#include "rewriter/modules/spec.hpp"
#include "rewriter/terms/abstraction.hpp"
#include "rewriter/terms/statement.hpp"
#include "rewriter/terms/term_store.hpp"
#include "rewriter/typing/defaults.hpp"

namespace tiezip {

// What is known of the elements of one input.
struct InputHint {
  // The narrowest kind of number that holds a column of text.
  enum class Written { Bool, Integer, Fraction, Decimal, Complex };

  std::optional<Type> type;      // of a typed file
  std::vector<Written> columns;  // of text; empty for random data
};

// What is fixed where a term of a proof stands.
struct Context {
  std::vector<Term> variables;
  std::vector<const Function*> functions;  // the quantified ones
  std::vector<Type> types;                 // in which the abstract types occur that may be named
};

// Turns the text of a spec into terms: puts in function arguments, fixes element types, makes lifting
// explicit and solves levels. Each definition gives one Function for each way in which it is used. Throws
// Error. The spec and the store must outlive it, and it must outlive the Spans in its results.
class Specialiser {
 public:
  Specialiser(const Spec& spec, TermStore& store, Purpose purpose);
  ~Specialiser();

  // A claim of the spec or of one that it imports. `element`, if given, is tried first for the open element
  // types.
  Statement statement(const ast::Claim& claim, std::optional<Type> element = {});

  // A claim within a proof. Its variables are its own alone, and the levels that they do not share with the
  // context are new. In a type, a list of the context names its level: [a]^(p+1).
  Statement statement(const ast::Proposition& claim, const Context& context, Type element);

  // An expression within a proof, with the elements of `like`.
  Term term(const ast::Expr& expr, const Context& context, Type like);

  // A definition applied to variables, as generally as it can be: a parameter is a list only if it must be,
  // and a function parameter is an opaque scalar function. Nothing if that does not suit the definition.
  std::optional<Abstraction> generic(const ast::Definition& definition);

  // An expression with a value. `element` settles its open element type.
  Term expression(const std::string& text, std::optional<Type> element = {});

  // An expression in which unknown names are variables, as in a theorem. A function is applied to `input`.
  Term open_expression(const std::string& text);

  // For each parameter of the function that `text` denotes, the atoms in an element, or 0 if that is open.
  std::vector<std::size_t> input_widths(const std::string& text);

  // The function that `text` denotes, applied to one list for each parameter. `element` settles the open
  // element types before `hints` do. There is one hint for each parameter, or none.
  Abstraction function(const std::string& text, std::optional<Type> element,
                       std::span<const InputHint> hints = {});

  // Like generic(), for any expression that denotes a function.
  Abstraction generic_function(const std::string& text, std::optional<Type> element = {});

 private:
  class Session;
  std::unique_ptr<Session> session_;
};

// Specialises each definition and claim of a spec once, to find its faults before anything runs. Throws
// Error.
void check_shapes_and_levels(const Spec& spec);

// A scalar type as the user writes it, such as i64 or (f64, bool). Throws Error.
Type parse_scalar_type(const std::string& text);

}  // namespace tiezip
