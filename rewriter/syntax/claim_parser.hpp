#pragma once

#include "rewriter/syntax/phrase_parser.hpp"

namespace tiezip {

// Reads an `example`, or a `theorem`, `have` or `lemma`, from that word to the end of its goal.
ast::Claim parse_claim(PhraseParser& parser);

}  // namespace tiezip
