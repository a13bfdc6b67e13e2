#pragma once

#include <filesystem>
#include <optional>

namespace tiezip {

// Where what a user did is kept between sessions, made if need be. Empty if there is none that only the user
// can write.
std::optional<std::filesystem::path> state_folder();

}  // namespace tiezip
