#pragma once

#include <unordered_map>

#include "prover/export/coq/names.hpp"
#include "rewriter/numbers/cyclotomic.hpp"
#include "rewriter/rules/rule.hpp"

namespace tiezip::coq {

// Gives the text that stands for a subterm, or nothing to print it in full.
using Shorthand = std::function<std::string(Term)>;
// Gives the text that stands for the function of a call, likewise.
using CallHead = std::function<std::string(Term)>;

// Types, terms and rules in Coq. It keeps what they mention, so that preamble() can declare it.
//
// Lifting is map1, map2 and so on. Where only the length of a list matters, its level stands for it. An
// operator that the library does not have at some type is a section variable.
class Printer {
 public:
  Names names;

  const std::string& variable(const std::string& name) { return names.of("variable", name); }
  const std::string& level_variable(int index) {
    return names.of("level", Level::of_variable(index).to_string());
  }
  const std::string& function(const Function& function);

  // These can stand as arguments.
  std::string level(Level level);
  std::string type(Type type);
  std::string argument(Term term, const Shorthand& shorthand = {});
  std::string some_value(Type type);

  std::string term(Term term, const Shorthand& shorthand = {}, const CallHead& head = {});
  // With a `let` for each of `named`, and for each other subterm that occurs twice.
  std::string with_lets(Term term, std::span<const Binding> named, const CallHead& head = {});
  // Such as ` (n : nat) (p q : pl Z n)`.
  std::string binders(std::span<const int> levels, std::span<const Term> variables);
  std::string rule(const Rule& rule);

  // Those that were named so far.
  const std::vector<const Function*>& functions() const { return functions_; }
  // The library, the start of the section, and its types and operators.
  std::string preamble();

 private:
  class Writer;
  struct TypeUse {
    Type type;
    std::string name;
    bool has_equality = false;
    bool has_roots = false;
  };

  TypeUse& use(Type atom);
  // A section variable.
  std::string unknown(const std::string& name, const std::string& signature, const std::string& meaning);

  std::deque<TypeUse> types_;
  std::vector<const Function*> functions_;
  std::map<const Function*, std::string> function_names_;
  std::map<std::string, std::string> unknowns_;
  std::map<Term, std::size_t> float_numbers_;
  std::size_t arity_ = 2;
  std::size_t written_ = 0;
};

}  // namespace tiezip::coq
