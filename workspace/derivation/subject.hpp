#pragma once

#include <string>
#include <vector>

namespace tiezip {
class Budget;
struct Spec;
}  // namespace tiezip

namespace tiezip::derivation {

// What a derivation is about.
struct Subject {
  enum class Form { Theorem, Decomposition, CrossHomogeneous, Expression };
  Form form = Form::Theorem;
  std::string text;  // the name of the theorem or the function, or the expression

  // What subject_named() takes.
  std::string name() const;
  friend bool operator==(const Subject&, const Subject&) = default;
};

// A theorem's name; `decomposition of f` or just `f` for a family, and `cross_homogeneous of f`; or
// else an expression. Throws Error for an imported theorem.
Subject subject_named(const Spec& spec, std::string name);

// The spec's own theorems, and then the claims that are generated for its own functions.
std::vector<Subject> claims_to_derive(const Spec& spec, Budget& budget);

// A theorem that a spec does not state yet: `theorem name variables : left = right`.
struct NewTheorem {
  std::string definitions;  // that it needs
  std::string name;         // a number may have to follow
  std::string variables;    // each with a space before it
  std::string left;
  std::string right;  // of an expression, one more variable, which stands for wherever the calculation ends
};

// For any subject but a theorem. Throws Error.
NewTheorem theorem_about(const Spec& spec, const Subject& subject);

}  // namespace tiezip::derivation
