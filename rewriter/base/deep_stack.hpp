#pragma once

#include <functional>

namespace tiezip {

// Runs `work` on a stack that holds recursion as deep as limits.hpp allows, waits for it and passes on what
// it throws. Each thread that reads specs or walks terms must start here.
void on_deep_stack(const std::function<void()>& work);

}  // namespace tiezip
