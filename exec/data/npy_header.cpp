#include <algorithm>
#include <bit>
#include <charconv>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/core.h>

#include "exec/data/npy.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip {
namespace {

constexpr std::size_t kLongestHeader = 1 << 20;
constexpr int kDeepestField = 32;

// Reads the Python dictionary that describes an array.
class HeaderParser {
 public:
  HeaderParser(std::string_view text, std::string name) : rest_(text), name_(std::move(name)) {}

  NpyHeader parse() {
    bool has_shape = false;
    expect("{");
    while (!take("}")) {
      const std::string_view key = string();
      expect(":");
      if (key == "descr") {
        if (header_.item_bytes > 0) damaged();
        header_.element = description(0).value_or(Type());
      } else if (key == "shape") {
        header_.shape = shape();
        has_shape = true;
      } else if (key == "fortran_order") {
        header_.is_fortran_order = take("True");
        if (!header_.is_fortran_order) expect("False");
      } else {
        damaged();
      }
      take(",");
    }
    if (!has_shape) damaged();
    if (header_.fields.empty()) refuse("no numbers");
    return header_;
  }

 private:
  [[noreturn]] void damaged() const {
    throw Error("the header of " + name_ + " is damaged", "save it again with numpy.save");
  }

  [[noreturn]] void refuse(std::string_view what) const {
    throw Error(fmt::format("{} holds {}, which is no element type", name_, what),
                "convert it with astype to bool, an integer type, float32, float64, complex64 or complex128");
  }

  bool take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) damaged();
  }

  std::string_view string() {
    const char quote = take("\"") ? '"' : '\'';
    if (quote == '\'') expect("'");
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] != quote) end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) damaged();
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  std::size_t number(std::string_view& text) const {
    std::size_t value = 0;
    const auto read = std::from_chars(text.data(), text.data() + text.size(), value);
    if (read.ec != std::errc()) damaged();
    text.remove_prefix(read.ptr - text.data());
    return value;
  }

  std::vector<std::size_t> shape() {
    std::vector<std::size_t> sizes;
    expect("(");
    while (!take(")")) {
      sizes.push_back(number(rest_));
      take("L");
      take(",");
    }
    return sizes;
  }

  // It may be a pair of a title and a name.
  void skip_field_name() {
    const bool has_title = take("(");
    string();
    if (!has_title) return;
    expect(",");
    string();
    expect(")");
  }

  // Nothing for padding.
  std::optional<Type> description(int depth) {
    if (!take("[")) return atom(string());
    if (depth >= kDeepestField)
      throw Error(fmt::format("the fields of {} nest deeper than the limit of {}", name_, kDeepestField));
    std::vector<Type> parts;
    while (!take("]")) {
      expect("(");
      skip_field_name();
      expect(",");
      if (const std::optional<Type> part = description(depth + 1)) parts.push_back(*part);
      if (take(",") && take("(")) refuse("an array in a field");
      expect(")");
      take(",");
    }
    if (parts.empty()) return std::nullopt;
    return parts.size() == 1 ? parts.front() : Type::tuple(std::move(parts));
  }

  std::optional<Type> atom(std::string_view text) {
    const bool is_swapped = text.starts_with(std::endian::native == std::endian::little ? '>' : '<');
    std::string_view code = text.substr(text.find_first_of("<>|=") == 0 ? 1 : 0);
    if (code.starts_with('V')) {
      code.remove_prefix(1);
      const std::size_t padding = number(code);
      if (padding > kLongestHeader) damaged();
      header_.item_bytes += padding;
      return std::nullopt;
    }
    if (code == "f2") {
      header_.fields.push_back({Base::F32, header_.item_bytes, is_swapped, true});
      header_.item_bytes += 2;
      return Base::F32;
    }
    const auto* known = std::ranges::find(kNpyCodes, code, &NpyCode::code);
    if (known == kNpyCodes.end())
      refuse(code == "O" ? "Python objects" : fmt::format("the dtype {:.20}", text));
    header_.fields.push_back({known->base, header_.item_bytes, is_swapped});
    header_.item_bytes += storage_bytes(known->base);
    return known->base;
  }

  std::string_view rest_;
  std::string name_;
  NpyHeader header_;
};

}  // namespace

NpyHeader read_npy_header(ByteSource& source) {
  const auto read = [&](std::size_t count) {
    std::string bytes = source.read(count);
    if (bytes.size() < count)
      throw Error(source.name() + " is cut off in its header", "copy or save it again");
    return bytes;
  };
  const int version = static_cast<unsigned char>(read(2).front());
  if (version < 1 || version > 3)
    throw Error(fmt::format("{} has version {} of the .npy format; versions 1 to 3 can be read",
                            source.name(), version));
  std::size_t length = 0;
  const std::string length_bytes = read(version == 1 ? 2 : 4);
  for (std::size_t i = length_bytes.size(); i-- > 0;)
    length = length << 8 | static_cast<unsigned char>(length_bytes[i]);
  if (length > kLongestHeader) {
    throw Error(fmt::format("the header of {} is damaged, or longer than the limit of 1 MiB", source.name()),
                "save it again with numpy.save");
  }
  return HeaderParser(read(length), source.name()).parse();
}

bool has_extension(std::string_view path, std::string_view extension) {
  return boost::iends_with(path, extension);
}

}  // namespace tiezip
