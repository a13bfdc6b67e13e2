#pragma once

#include "rewriter/specialise/instances.hpp"
#include "rewriter/specialise/query.hpp"
#include "rewriter/terms/statement.hpp"

namespace tiezip {

// Thrown for a quantified function that takes a function or a list, since an opaque one is scalar.
class NotScalar : public Error {
 public:
  using Error::Error;
};

// The quantified functions, by name and by parameters and result. Claims share them, so that a theorem about
// `op` is a lemma for the next one.
using OpaqueFunctions = std::map<std::pair<std::string, std::vector<Type>>, const Function*>;

// The terms of a settled query. A variable is a list if it is used as one, or if it is an input and
// `inputs_are_lists`. Throws Error.
Statement make_statement(Instances& instances, OpaqueFunctions& known_functions, const Query& query,
                         Purpose purpose, bool inputs_are_lists);

}  // namespace tiezip
