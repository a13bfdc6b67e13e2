#pragma once

#include <memory>

#include "rewriter/base/error.hpp"

namespace CLI {
class App;
class FormatterBase;
}  // namespace CLI

// How the command line is explained. A command's footer is an example of its use.
namespace tiezip::cli {

std::shared_ptr<CLI::FormatterBase> help_formatter();

// For arguments that `program` could not parse. `cause` is kept unless a word was left over.
Error usage_error(const CLI::App& program, const std::string& cause);

}  // namespace tiezip::cli
