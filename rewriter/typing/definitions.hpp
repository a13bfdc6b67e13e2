#pragma once

#include "rewriter/modules/spec.hpp"
#include "rewriter/typing/typing.hpp"

namespace tiezip {

// Infers the most general type of each definition of a spec whose imports are typed. Throws Error.
std::shared_ptr<const Typing> type_definitions(const Spec& spec);

}  // namespace tiezip
