#include "rewriter/base/encoding.hpp"

#include <algorithm>
#include <memory>

#include <boost/algorithm/string/replace.hpp>
#include <iconv.h>
#include <utf8proc.h>

#include "rewriter/base/error.hpp"
#include "rewriter/base/files.hpp"

namespace tiezip {
namespace {

constexpr std::string_view kMark = "\uFEFF";

std::string converted(std::string bytes, const char* from, const char* to, const std::string& name) {
  const std::unique_ptr<void, int (*)(iconv_t)> converter(::iconv_open(to, from), ::iconv_close);
  std::string result(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = result.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = result.size();
  ::iconv(converter.get(), &in, &in_left, &out, &out_left);
  if (in_left > 0)
    throw Error(name + " is " + from + " that is damaged or cut off", "save it again, as UTF-8");
  result.resize(result.size() - out_left);
  return result;
}

}  // namespace

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

std::string decoded(std::string bytes, const std::string& name) {
  if (is_utf16(bytes)) return converted(std::move(bytes), "UTF-16", "UTF-8", name);
  if (bytes.starts_with(kMark)) bytes.erase(0, kMark.size());
  return bytes;
}

std::string utf16_like(std::string_view model, std::string text) {
  return converted(std::move(text.insert(0, kMark)), "UTF-8", model[0] == '\xFE' ? "UTF-16BE" : "UTF-16LE",
                   "the text");
}

std::string read_json_text(const std::filesystem::path& path, std::size_t limit) {
  std::string text = decoded(read_file(path, limit), path.string());
  if (std::ranges::none_of(text, [](char byte) { return byte & 0x80; })) return text;
  if (utf8proc_decompose(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), nullptr, 0,
                         UTF8PROC_STABLE) < 0)
    throw Error(path.string() + " is " + kNotUtf8, "save the file as UTF-8, or export it again");
  for (const char* space : {"\u00A0", "\u202F"}) boost::replace_all(text, space, " ");
  return text;
}

}  // namespace tiezip
