#pragma once

#include "workspace/explain.hpp"

namespace tiezip {

// Read off the plans of a function outside the templates, at several levels. Nothing if it cannot be run on
// lists as it stands, or not at all those levels.
std::optional<ExplainedCost> general_cost(const Spec& spec, const std::string& expression,
                                          std::optional<Type> element);

}  // namespace tiezip
