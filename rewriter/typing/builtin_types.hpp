#pragma once

#include "rewriter/modules/builtins.hpp"
#include "rewriter/syntax/ast.hpp"
#include "rewriter/typing/type_graph.hpp"

namespace tiezip {

// Each gives a new copy.
Ty* type_of(TypeGraph& graph, const Builtin& builtin, const Span& span);
Ty* type_of(TypeGraph& graph, const ast::Number& number);

}  // namespace tiezip
