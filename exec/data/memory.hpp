#pragma once

#include <string_view>

namespace tiezip {

// The bytes that this process can still take: the least that the machine, its control groups and its resource
// limits leave.
double available_memory();

// Throws Error unless `bytes` more fit. `purpose` is the subject of its message.
void require_memory(double bytes, std::string_view purpose);

}  // namespace tiezip
