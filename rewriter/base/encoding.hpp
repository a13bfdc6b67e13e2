#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// From the bytes of a file to text. Every reader of text comes through here.
namespace tiezip {

// Whether they start with the byte order mark of UTF-16, as Notepad and PowerShell write it.
bool is_utf16(std::string_view bytes);

// UTF-8 with no byte order mark. Bytes that are no UTF-8 stay, since a comment or a heading may hold any.
// Throws Error, which calls the text `name`, for damaged UTF-16.
std::string decoded(std::string bytes, const std::string& name);

// UTF-8 text as UTF-16, with the byte order mark that `model` starts with.
std::string utf16_like(std::string_view model, std::string text);

// The text of a JSON file, with plain spaces for no-break ones. Throws Error.
std::string read_json_text(const std::filesystem::path& path, std::size_t limit);

inline constexpr const char* kNotUtf8 = "not UTF-8 text, but may be Latin-1 or another older encoding";

}  // namespace tiezip
