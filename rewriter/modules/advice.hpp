#pragma once

#include <filesystem>

#include "rewriter/base/error.hpp"

// Remedies that take a look at other files. `library` is the folder of the shipped specs.
namespace tiezip {

// For a spec that could not be loaded: a better error if its name is misspelt or it is no spec, else `error`.
Error with_advice(const Error& error, const std::filesystem::path& spec,
                  const std::filesystem::path& library);

// The spec beside `missing`, or else the shipped one, that was most likely meant. Empty if none is near.
std::filesystem::path nearest_spec(const std::filesystem::path& missing,
                                   const std::filesystem::path& library);

// The file name of the first shipped spec that defines `name`. Empty if none does.
std::string shipped_spec_defining(std::string_view name, const std::filesystem::path& library);

}  // namespace tiezip
