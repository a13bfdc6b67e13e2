#include <algorithm>
#include <array>

#include "exec/data/text_scanner.hpp"
#include "rewriter/base/encoding.hpp"

namespace tiezip {
namespace {

struct Respelling {
  std::string_view from;
  std::string_view to;
};

// The lone byte is the no-break space of Latin-1.
constexpr auto kRespellings = std::to_array<Respelling>(
    {{"\r\n", "\n"},   {"\r", "\n"},     {"\x1A", ""},    {"\uFEFF", ""},   {"\u200B", ""},
     {"\u200E", ""},   {"\u00A0", " "},  {"\u2007", " "}, {"\u2009", " "},  {"\u202F", " "},
     {"\u3000", " "},  {"\u2212", "-"},  {"\u2013", "-"}, {"\u2018", "'"},  {"\u2019", "'"},
     {"\u201C", "\""}, {"\u201D", "\""}, {"\u27E8", "["}, {"\u27E9", "]"},  {"\u221E", "inf"},
     {"\u2002", " "},  {"\u2003", " "},  {"\u200A", " "}, {"\u2028", "\n"}, {"\u2029", "\n"},
     {"\xA0", " "}});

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

// How much of `rest` continues `before` as thousands, in the manner of 1 234 567 with no-break spaces.
std::size_t thousands_length(std::string_view before, std::string_view rest) {
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t first_digit = before.find_last_not_of(kDigits) + 1;
  const std::size_t digits = before.size() - first_digit;
  if (digits == 0 || digits > 3 || before.substr(0, first_digit).ends_with('.')) return 0;
  std::size_t length = 0;
  while (length < rest.size() && may_need_respelling(rest[length])) {
    const Respelling space = respell(rest.substr(length));
    const std::string_view group = rest.substr(length + space.from.size(), 4);
    const std::size_t group_digits = std::min(group.find_first_not_of(kDigits), group.size());
    if (space.to != " " || group_digits == 0) break;
    if (group_digits != 3) return 0;
    length += space.from.size() + group_digits;
  }
  return length;
}

}  // namespace

std::string plain_text(std::string bytes, const std::string& name) {
  bytes = decoded(std::move(bytes), name);
  if (bytes.find('\0') != std::string::npos) {
    throw Error(name + " is neither text nor a .npy file",
                "unpack an archive or a .npz file, and save a spreadsheet as CSV");
  }
  std::size_t kept = std::ranges::find_if(bytes, may_need_respelling) - bytes.begin();
  bool has_odd_space = false;  // so far in this line
  for (std::string_view rest = std::string_view(bytes).substr(kept); !rest.empty();) {
    Respelling step = respell(rest);
    if (step.to == "\n") has_odd_space = false;
    if (step.to == " " && step.from != " ") {
      // Spaces that may group thousands stay, so that the groups are not taken for values.
      const std::size_t length = has_odd_space ? 0 : thousands_length({bytes.data(), kept}, rest);
      if (length > 0) step = {rest.substr(0, length), rest.substr(0, length)};
      has_odd_space = true;
    }
    for (const char byte : step.to) bytes[kept++] = byte;
    rest.remove_prefix(step.from.size());
  }
  bytes.resize(kept);
  return bytes;
}

}  // namespace tiezip
