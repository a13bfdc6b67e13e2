#pragma once

#include <CLI/CLI.hpp>

#include "rewriter/specialise/specialiser.hpp"

namespace tiezip::cli {

inline void add_type_option(CLI::App& app, std::optional<Type>& element) {
  const auto take = [&element](const std::string& name) {
    if (!name.empty()) element = parse_scalar_type(name);
  };
  app.add_option_function<std::string>("--type", take,
                                       "The element type, such as i64, f32, c128 or mod998244353");
}

}  // namespace tiezip::cli
