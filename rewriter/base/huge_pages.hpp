#pragma once

#include <memory_resource>

namespace tiezip {

// Ordinary memory, except that large blocks are on huge pages where the system allows.
std::pmr::memory_resource* huge_pages();

}  // namespace tiezip
