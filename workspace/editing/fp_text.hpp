#pragma once

#include <memory>

#include "workspace/editing/colouring.hpp"
#include "workspace/editing/meaning.hpp"

// For the editor of a .fp file, what colouring.hpp, spec_outline.hpp and meaning.hpp give for a spec.
namespace tiezip {

struct OutlineEntry;
namespace fp {
struct Program;
}

// Throws Error at the first fault. Call it on a deep stack.
std::shared_ptr<const fp::Program> read_fp_text(const std::string& file, const std::string& text);

std::vector<ColouredRange> colour_fp_line(std::string_view line);
std::vector<OutlineEntry> outline_entries(const fp::Program& program);
std::optional<NameMeaning> meaning_at(const fp::Program& program, std::size_t offset);

}  // namespace tiezip
