#include "workspace/explain.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/prediction.hpp"
#include "cli/spec_commands.hpp"
#include "cli/terminal.hpp"
#include "cli/type_option.hpp"
#include "rewriter/base/files.hpp"
#include "workspace/spec_files.hpp"
#include "workspace/specs.hpp"

namespace tiezip::cli {
namespace {

using Json = nlohmann::ordered_json;

struct Options {
  OpenSpec open;
  std::string file;
  std::string function;
  std::optional<Type> element;
  std::string dot;
  bool json = false;
  bool algorithm = false;
  PredictionRequest prediction{.ranks = 0};
};

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

bool is_template(const Explanation& explanation) { return is_family(explanation.function_class); }

Json factors_json(const ExplainedFactors& stage) {
  Json json = {{"down", stage.down}, {"homogeneous", or_null(stage.homogeneous)}, {"up", stage.up}};
  if (stage.permutation) json.update({{"split", or_null(stage.split)}, {"permutation", *stage.permutation}});
  return json;
}

Json to_json(const Explanation& explanation, bool with_algorithm) {
  const auto& [type, function_class, flow, stages, source, cost, obstacle, algorithm] = explanation;
  Json json = {{"class", name_of(function_class)},
               {"order", is_template(explanation) ? or_null(stages[0].order) : Json()},
               {"source", source},
               {"factors", is_template(explanation) ? factors_json(stages[0]) : Json()},
               {"call_groups", or_null(flow.call_groups)},
               {"strict", or_null(flow.strict)},
               {"grain", or_null(flow.grain)},
               {"type", type},
               {"rounds", cost ? Json(cost->rounds) : Json()},
               {"bound", cost ? or_null(cost->bound) : Json()},
               {"work", cost ? Json(cost->work) : Json()}};
  if (obstacle) json.update({{"subterm", obstacle->subterm}, {"reason", obstacle->reason}});
  if (function_class == FunctionClass::Composition) {
    json["stages"] = Json::array();
    for (const ExplainedFactors& stage : stages) {
      json["stages"].push_back({{"name", stage.call},
                                {"class", name_of(stage.function_class)},
                                {"order", or_null(stage.order)},
                                {"factors", factors_json(stage)}});
    }
  }
  if (with_algorithm) json["algorithm"] = or_null(algorithm);
  return json;
}

std::string class_text(const ExplainedFactors& stage) {
  return fmt::format("{}, {}", name_of(stage.function_class),
                     stage.order ? fmt::format("order {}", *stage.order) : "mutually recursive");
}

std::string factors_text(const ExplainedFactors& stage) {
  if (stage.permutation && stage.split)
    return fmt::format("{} . {} . {}", stage.up, *stage.permutation, *stage.split);
  return fmt::format("{} . {}", stage.up, stage.down) +
         (stage.homogeneous ? fmt::format("  =  {} . inv . {}", stage.up, *stage.homogeneous) : "");
}

std::string to_text(const Explanation& explanation, const std::string& function) {
  std::string text = fmt::format("{} : {}\n", function, explanation.type);
  const auto line = [&](std::string_view label, std::string_view value) {
    text += fmt::format("{:<9}{}\n", label, value);
  };
  line("class",
       is_template(explanation) ? class_text(explanation.stages[0]) : name_of(explanation.function_class));
  if (explanation.obstacle) line("because", explanation.obstacle->reason);
  for (const ExplainedFactors& stage : explanation.stages) {
    if (!is_template(explanation)) line("stage", stage.call + ": " + class_text(stage));
    line("factors", factors_text(stage));
  }
  if (explanation.cost) {
    const auto& [rounds, bound, work] = *explanation.cost;
    line("rounds", bound ? fmt::format("{}  (bound: {})", rounds, *bound) : rounds);
    line("work", work);
  }
  const auto& [call_groups, strict, grain] = explanation.flow;
  if (call_groups) line("groups", fmt::format("{} of independent recursive calls", *call_groups));
  if (strict) line("strict", fmt::format("{}", fmt::join(*strict, ", ")));
  if (grain) line("grain", fmt::format("{:.2f}", *grain));
  return explanation.source.empty() ? text : text + "\n" + explanation.source;
}

Exit run(const Options& options) {
  require_no_source("--dot", options.dot, options.file);
  const auto spec = options.open(options.file);
  const Explanation explanation = explain(*spec, options.function, options.element);
  if (!options.dot.empty())
    write_file(options.dot, to_dot(flow_graphs(*spec, options.function, options.element)));
  std::optional<PredictedTimes> times;
  if (options.prediction.ranks > 0)
    times = predict_times(*spec, options.function, options.element, options.prediction);
  if (options.json) {
    Json json = to_json(explanation, options.algorithm);
    if (times) json["prediction"] = prediction_json(*times);
    print_json(json);
  } else if (!options.algorithm) {
    print(to_text(explanation, options.function));
    if (times) print(prediction_text(*times));
  } else if (explanation.algorithm) {
    print(*explanation.algorithm);
  } else {
    throw Error(fmt::format("`{}` is outside the templates, so it has no program for a node: {}",
                            options.function, explanation.obstacle->reason));
  }
  return Exit::Done;
}

Command::Action declare(CLI::App& app) { return declare_explain(app, open_spec); }

const Command kExplain(3, "explain", "Show a function's class, factors, rounds and work", declare);

}  // namespace

Command::Action declare_explain(CLI::App& app, const OpenSpec& open) {
  const auto options = std::make_shared<Options>(Options{open});
  app.add_option("FILE", options->file, "The spec")->required();
  app.add_option("FN", options->function, "A function, such as sms or 'allreduce (+)'")->required();
  add_type_option(app, options->element);
  app.add_flag("--algorithm", options->algorithm, "Print the program that each node of the cube runs");
  app.add_option("--dot", options->dot, "Write the flow graph to this file, for Graphviz");
  add_prediction_options(app, options->prediction);
  app.add_flag("--json", options->json, "Print one JSON value");
  app.footer("Example: tiezip explain library/paper.pwl fft");
  return [options] { return run(*options); };
}

}  // namespace tiezip::cli
