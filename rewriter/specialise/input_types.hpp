#pragma once

#include "rewriter/specialise/query.hpp"
#include "rewriter/specialise/specialiser.hpp"

namespace tiezip {

// Settles the element types of a function's parameters: by `element`, else by each input's type, else by what
// its text holds. Throws Error if the function cannot take `element`, or elements with that many parts.
void settle_inputs(Query& function, std::optional<Type> element, std::span<const InputHint> hints);

// Makes `element` the open element type of the query. Throws Error if none can be that.
void require_element(Query& query, Type element);

}  // namespace tiezip
