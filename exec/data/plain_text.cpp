#include <algorithm>
#include <array>

#include <boost/locale/encoding_utf.hpp>

#include "exec/data/text_scanner.hpp"

namespace tiezip {
namespace {

struct Respelling {
  std::string_view from;
  std::string_view to;
};

// The lone byte is the no-break space of Latin-1.
constexpr auto kRespellings = std::to_array<Respelling>(
    {{"\r\n", "\n"},  {"\r", "\n"},      {"\x1A", ""},    {"\uFEFF", ""},   {"\u200B", ""},   {"\u200E", ""},
     {"\u00A0", " "}, {"\u2007", " "},   {"\u2009", " "}, {"\u202F", " "},  {"\u3000", " "},  {"\u2212", "-"},
     {"\u2013", "-"}, {"\u2018", "'"},   {"\u2019", "'"}, {"\u201C", "\""}, {"\u201D", "\""}, {"\u27E8", "["},
     {"\u27E9", "]"}, {"\u221E", "inf"}, {"\xA0", " "}});

bool may_need_respelling(char byte) { return byte == '\r' || byte == '\x1A' || (byte & 0x80) != 0; }

// The first character of `text`, and what stands for it.
Respelling respell(std::string_view text) {
  if (!may_need_respelling(text[0])) return {text.substr(0, 1), text.substr(0, 1)};
  for (const Respelling& known : kRespellings) {
    if (text.starts_with(known.from)) return known;
  }
  // A lead byte keeps what follows it, which may look like the space of Latin-1.
  std::size_t length = 1;
  while (length < text.size() && (text[length] & 0xC0) == 0x80) ++length;
  const std::string_view character = text.substr(0, length);
  constexpr std::string_view kFullWidth = "＋，－．／０１２３４５６７８９";
  constexpr std::string_view kNarrow = "+,-./0123456789";
  const std::size_t place = length == 3 ? kFullWidth.find(character) : text.npos;
  return {character, place == text.npos ? character : kNarrow.substr(place / 3, 1)};
}

std::string from_utf16(std::string_view bytes, bool is_big_endian) {
  std::u16string units;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const auto high = static_cast<unsigned char>(bytes[i + (is_big_endian ? 0 : 1)]);
    const auto low = static_cast<unsigned char>(bytes[i + (is_big_endian ? 1 : 0)]);
    units += static_cast<char16_t>(high << 8 | low);
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace

std::string plain_text(std::string bytes, const std::string& name) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    bytes = from_utf16(bytes, bytes[0] == '\xFE');
  if (bytes.find('\0') != std::string::npos) {
    throw Error(name + " is neither text nor a .npy file",
                "unpack an archive or a .npz file, and save a spreadsheet as CSV");
  }
  std::size_t kept = std::ranges::find_if(bytes, may_need_respelling) - bytes.begin();
  for (std::string_view rest = std::string_view(bytes).substr(kept); !rest.empty();) {
    const Respelling step = respell(rest);
    for (const char byte : step.to) bytes[kept++] = byte;
    rest.remove_prefix(step.from.size());
  }
  bytes.resize(kept);
  return bytes;
}

}  // namespace tiezip
