#pragma once

#include <span>

#include "rewriter/syntax/block_ast.hpp"
#include "rewriter/syntax/lexer.hpp"

namespace tiezip {

// Reads a block, from the word `proof` to its last token. Throws Error.
ast::Block parse_block(std::span<const Token> tokens);

// Whether a line of a block that starts with this word is a move.
bool names_move(std::string_view word);

}  // namespace tiezip
