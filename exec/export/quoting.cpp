#include "exec/export/quoting.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace tiezip {

using Json = nlohmann::json;

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char byte : Json::parse(json_string(text)).get<std::string>()) {
    if (std::string_view("<>&\"").find(byte) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(byte));
    } else {
      escaped += static_cast<unsigned char>(byte) < ' ' && byte != '\n' ? ' ' : byte;
    }
  }
  return escaped;
}

std::string c_string(std::string_view bytes) {
  std::string literal = "\"";
  for (const char byte : bytes) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?';
    literal += is_plain ? std::string{byte} : fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
  }
  return literal + '"';
}

}  // namespace tiezip
