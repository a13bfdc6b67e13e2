#pragma once

#include <cstddef>

#include "rewriter/base/error.hpp"

namespace tiezip {

inline constexpr std::size_t kExportBytes = std::size_t{64} << 20;

// Shared subterms can make the text of a small proof huge.
inline void require_export_size(std::size_t bytes) {
  if (bytes > kExportBytes) {
    throw Error("the text would be larger than the limit of 64 MiB",
                "split the theorem into lemmas, or name its repeated parts as functions");
  }
}

}  // namespace tiezip
