#pragma once

#include "rewriter/templates/family.hpp"

namespace tiezip {

enum class FunctionClass { Scalar, Hdf, Cdf, Mixed, Composition, General };

// As the command line spells it: scalar, HDF, CDF, mixed, composition or general.
std::string_view name_of(FunctionClass function_class);

// Whether a function of that class is one family, and so has factors of its own.
inline bool is_family(FunctionClass function_class) {
  return function_class == FunctionClass::Hdf || function_class == FunctionClass::Cdf ||
         function_class == FunctionClass::Mixed;
}

// Of the family that has these factors.
FunctionClass class_of(const Factors& factors);

// One use of an HDF, a CDF or a mixed family.
struct TemplateCall {
  Term call;      // a subterm of Analysis::body
  Term argument;  // its list operand
  // The same call on a list variable of level n, made from the user's clauses alone.
  Abstraction whole;
  std::optional<int> order;  // none under mutual recursion
  Family family;
  Factors factors;
};

// The name of the function that it calls.
std::string name_of(const TemplateCall& call);

// Why a function is outside the templates.
struct Obstacle {
  Term subterm;
  std::string function;  // in whose clause it stands; empty for the expression itself
  Span clause;
  std::string reason;  // a sentence without its full stop, which goes on from the subterm
};

// The subterm, its place and the reason, as one sentence without its full stop.
std::string describe(const Obstacle& obstacle);

struct Analysis {
  FunctionClass function_class = FunctionClass::General;
  Abstraction function;
  // Unless there is an obstacle: function.body with helpers unfolded, a list or a tuple of lists that is
  // local in the parameters and the calls. A family is one call of its parameter, and a scalar
  // function has none.
  Term body;
  std::vector<TemplateCall> calls;  // each after those in its argument
  std::optional<Obstacle> obstacle;
};

Analysis analyse(TermStore& store, const Abstraction& function);

}  // namespace tiezip
