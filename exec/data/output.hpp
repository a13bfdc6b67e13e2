#pragma once

#include <functional>
#include <string_view>

#include "exec/data/table.hpp"
#include "rewriter/base/progress.hpp"

namespace tiezip {

using ByteSink = std::function<void(std::string_view)>;

// One element a line, its atoms with `separator` between them. A space follows that if each row could
// else be one number. A blank line stands between two lists.
void write_text(const Table& table, char separator, const ByteSink& sink,
                const Progress& progress = no_progress);

// The first line of a text file of several lists, by which it reads back as those and not as one.
inline constexpr std::string_view kListsComment = "# tiezip: ";
std::string lists_comment(std::size_t lists, std::size_t length);

// Throws Error if no value of `type` can be written as .npy.
void require_npy_type(Type type);

// An int is written as int64, and throws Error before any byte is written if it does not fit. A modP is its
// least residue, unsigned.
void write_npy(const Table& table, const ByteSink& sink, const Progress& progress = no_progress);

// The pieces of such a file, for those who write it together. The header needs no columns.
std::string npy_header(const Table& table);
void write_npy_items(const Series& part, std::size_t first, std::size_t count, const ByteSink& sink);

}  // namespace tiezip
