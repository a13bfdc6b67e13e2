#pragma once

#include <memory_resource>

namespace tiezip {

// Memory that starts as zeros. Large blocks are on huge pages where the system allows.
std::pmr::memory_resource* huge_pages();

}  // namespace tiezip
