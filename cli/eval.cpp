#include <CLI/CLI.hpp>

#include "cli/spec_commands.hpp"
#include "cli/terminal.hpp"
#include "cli/type_option.hpp"
#include "workspace/evaluate.hpp"
#include "workspace/specs.hpp"

namespace tiezip::cli {
namespace {

struct Options {
  OpenSpec open;
  std::string file;
  std::string expression;
  std::optional<Type> element;
};

Exit eval(const Options& options) {
  Budget unlimited;
  print(evaluate_expression(*options.open(options.file), options.expression, options.element, unlimited) +
        "\n");
  return Exit::Done;
}

Command::Action declare(CLI::App& app) { return declare_eval(app, open_spec); }

const Command kEval(2, "eval", "Print the value of an expression", declare);

}  // namespace

Command::Action declare_eval(CLI::App& app, const OpenSpec& open) {
  const auto options = std::make_shared<Options>(Options{open});
  app.add_option("FILE", options->file, "The spec")->required();
  app.add_option("EXPR", options->expression, "An expression, such as 'sms [4, 1, 3, 7]'")->required();
  add_type_option(app, options->element);
  app.footer("Example: tiezip eval library/paper.pwl 'max [4, 1, 3, 7]'");
  return [options] { return eval(*options); };
}

}  // namespace tiezip::cli
