#pragma once

#include "rewriter/base/error.hpp"

namespace tiezip {

// Within a handler of std::exception: what to tell the user.
Error current_error();

}  // namespace tiezip
