#pragma once

#include "rewriter/syntax/ast.hpp"

namespace tiezip {

// Each throws Error at the first fault. The results point into the source.
ast::File parse_file(const Source& source);
ast::Expr parse_expression(const Source& source);
ast::TypeExpr parse_type(const Source& source);

}  // namespace tiezip
