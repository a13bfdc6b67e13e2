#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Between the bytes of a file and the text that an editor shows.
namespace tiezip {

// Throws Error if it is no regular file, is too long, or is not text.
std::string read_text_file(const std::filesystem::path& path);

// With \n for each line ending and no byte order mark. U+FFFD stands for each byte that is no UTF-8, and for
// the characters that an editor would take as line breaks but the language does not.
std::string editable_text(std::string_view stored);

// The bytes for `text`, which is an edit of editable_text(stored). The byte order mark and each line that is
// unchanged stay as they were, and a new line ends as most do.
std::string stored_text(std::string_view text, std::string_view stored);

}  // namespace tiezip
