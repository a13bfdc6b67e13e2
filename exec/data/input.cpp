#include "exec/data/input.hpp"

#include <bit>

#include <fmt/core.h>

#include "exec/data/npy.hpp"
#include "exec/data/text_scanner.hpp"
#include "rewriter/base/encoding.hpp"

namespace tiezip {

Series Input::read_part(Type /*element*/, std::size_t /*first*/, std::size_t /*count*/) {
  throw std::logic_error("this input has no parts");
}

int Input::level() const {
  const std::size_t length = outline_.length;
  const std::string headings =
      outline_.headings.empty() ? "" : fmt::format(" below the heading `{:.60}`", outline_.headings.back());
  if (length == 0 || outline_.lists == 0)
    throw Error(fmt::format("{} is empty: it has no elements{}", outline_.name, headings),
                "give at least one element");
  if (std::has_single_bit(length)) return std::countr_zero(length);
  throw Error(fmt::format("{}{} has {} elements{}, which is no power of two; the nearest are {} and {}",
                          outline_.is_matrix ? "each row of " : "", outline_.name, length, headings,
                          std::bit_floor(length), 2 * std::bit_floor(length)),
              "cut or pad the data to such a length");
}

std::unique_ptr<Input> open_input(const std::string& path, std::size_t width) {
  ByteSource source(path);
  std::string bytes = source.read(kNpyMagic.size());
  if (bytes == kNpyMagic) return npy_input(std::move(source));
  if (has_extension(path, ".npy")) {
    throw Error(
        path + (kNpyMagic.starts_with(bytes) ? " is cut off before its header" : " is not a .npy file"),
        "save it again with numpy.save");
  }
  // The first bytes are enough to refuse most of what is no text, however long it is.
  if (!is_utf16(bytes)) plain_text(bytes, source.name());
  source.read_rest(bytes);
  return text_input(std::move(bytes), source.name(), width);
}

}  // namespace tiezip
