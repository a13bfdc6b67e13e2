#pragma once

#include "exec/export/schedule.hpp"
#include "exec/native/native.hpp"

namespace tiezip {

struct CLibrary {
  std::string source;  // C++, which does not need the header
  std::string header;  // C
};

// Whether NAME_create() and the rest may be defined in any C or C++ program.
bool is_safe_c_name(std::string_view name);
// A safe name that resembles the function's text.
std::string c_name_for(std::string_view function);

// The native engine's code, behind the C interface of docs/schedules.md. That engine must accept the plan.
CLibrary c_library(const Schedule& schedule, const std::string& name, const NativeOptions& options = {});

}  // namespace tiezip
