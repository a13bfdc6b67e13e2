#include "prover/export/plain_name.hpp"

#include <fmt/core.h>

namespace tiezip {
namespace {

constexpr std::size_t kLongestName = 200;

// These are visible, run from left to right, and are letters to Coq.
bool is_kept_letter(unsigned char lead, unsigned char next) {
  const unsigned code = (lead & 0x1FU) << 6 | (next & 0x3FU);
  const auto is_in = [&](unsigned low, unsigned high) { return code >= low && code <= high; };
  return (lead & 0xE0) == 0xC0 && code != 0xD7 && code != 0xF7 &&
         (is_in(0xC0, 0xFF) || is_in(0x391, 0x3A1) || is_in(0x3A3, 0x3A9) || is_in(0x3B1, 0x3C9) ||
          is_in(0x410, 0x44F));
}

}  // namespace

std::string plain_name(const std::string& name) {
  std::string plain;
  for (std::size_t i = 0; i < name.size() && plain.size() < kLongestName; ++i) {
    const auto byte = static_cast<unsigned char>(name[i]);
    if (byte < 0x80) {
      plain += std::isalnum(byte) != 0 || byte == '\'' ? name[i] : '_';
    } else if (is_kept_letter(byte, name[i + 1])) {
      plain += name.substr(i++, 2);
    } else {
      plain += fmt::format("{}{:02x}", byte >= 0xC0 ? "u" : "", byte);
    }
  }
  const bool starts_well = !plain.empty() && plain.find_first_of("0123456789'_") != 0;
  return starts_well ? plain : "x" + plain;
}

}  // namespace tiezip
