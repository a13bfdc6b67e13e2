#pragma once

#include <span>

#include "rewriter/syntax/block_ast.hpp"
#include "rewriter/syntax/lexer.hpp"

namespace tiezip {

// Reads a block, from the word `proof` to its last token. Throws Error.
ast::Block parse_block(std::span<const Token> tokens);

}  // namespace tiezip
