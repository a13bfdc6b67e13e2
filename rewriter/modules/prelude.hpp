#pragma once

#include "rewriter/modules/spec.hpp"

namespace tiezip {

// The templates HDF, CDF and DC, which are defined in the language itself.
const std::shared_ptr<const Spec>& prelude();

bool is_in_prelude(const Span& span);

// The name that users know a definition by: HDF for the prelude's variant HDF_zip.
std::string shown_name(const ast::Definition& definition);

}  // namespace tiezip
