#pragma once

#include <cstdint>
#include <span>

#include <nlohmann/json_fwd.hpp>

namespace tiezip::fuzz {

// Changes the first `size` bytes of `room`, and gives their new number. Changed bytes are seldom still JSON,
// so it mostly changes a value of the document, and then calls `finish` on the whole.
std::size_t mutate_json(std::span<std::uint8_t> room, std::size_t size, unsigned seed,
                        void (*finish)(nlohmann::json&));

}  // namespace tiezip::fuzz
