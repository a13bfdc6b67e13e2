#pragma once

#include <optional>
#include <string>

#include "rewriter/base/budget.hpp"
#include "rewriter/modules/spec.hpp"

namespace tiezip {

// The value of an expression in source syntax. `element` settles its open element type. Throws Error.
std::string evaluate_expression(const Spec& spec, const std::string& expression, std::optional<Type> element,
                                Budget& budget);

}  // namespace tiezip
