#pragma once

#include <filesystem>

#include "exec/tree/machine.hpp"

// Call these on a deep stack. They throw Error.
namespace tiezip {

fp::Program open_fp(const std::filesystem::path& file);

// `given` is an object's text, or @ and a file's name, or - for standard input.
fp::Object read_fp_object(const std::string& given);

// Applies a function, which may call the program's definitions. 0 threads means as many as can run at once.
// Throws Stopped too.
tree::Run run_fp(fp::Program program, const std::string& function, const fp::Object& object,
                 tree::Options options, const Budget& budget = {});

}  // namespace tiezip
