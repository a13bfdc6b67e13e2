#include "workspace/running/job.hpp"

#include <map>

#include <fmt/core.h>

#include "exec/data/output.hpp"
#include "exec/export/schedule_json.hpp"
#include "exec/passes/pipeline.hpp"
#include "rewriter/base/encoding.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/specialise/misfit.hpp"
#include "rewriter/terms/traversal.hpp"
#include "workspace/counted.hpp"

namespace tiezip {
namespace {

std::size_t text_width(std::size_t width, std::optional<Type> element) {
  return width == 0 && element && element->is_tuple() ? element->leaves().size() : width;
}

// The likeliest reason why a function does not take lists throughout.
void reject_scalar_parameter(const Abstraction& generic, const std::string& function) {
  const auto scalar = std::ranges::find_if(generic.parameters, &Type::is_scalar, &Term::type);
  if (scalar == generic.parameters.end()) return;
  throw Error(fmt::format("parameter {} of `{}` is a scalar, but each input is a list",
                          scalar - generic.parameters.begin() + 1, function),
              "give its value in FN, as in 'ripple false', or define a function that does");
}

void require_element(const Schedule& schedule, Type element) {
  for (const Type list : schedule.parameters) {
    if (list.element() == element || std::ranges::count(list.element().leaves(), element) > 0) return;
  }
  throw Error(fmt::format("the schedule is for {}, not {}", schedule.parameters.front().element().to_string(),
                          element.to_string()),
              "leave out --type, or export the schedule again");
}

}  // namespace

Schedule open_schedule(const ScheduleFile& file) {
  return schedule_from_json(read_json_text(file.path, kMostScheduleBytes));
}

RunJob::RunJob(const Spec& spec, const RunRequest& request, std::vector<std::unique_ptr<Input>> opened)
    : request_(request),
      name_(request.function),
      specialiser_(std::in_place, spec, store_, Purpose::Running) {
  open_inputs(specialiser_->input_widths(name_), std::move(opened));
  function_ = specialise(survey_inputs());
  match_levels();
}

RunJob::RunJob(const Schedule& schedule, const RunRequest& request,
               std::vector<std::unique_ptr<Input>> opened)
    : request_(request), name_(schedule.function), schedule_(&schedule) {
  if (request.element) require_element(schedule, *request.element);
  std::vector<std::size_t> widths;
  for (const Type list : schedule.parameters) {
    widths.push_back(list.element().leaves().size());
    function_.parameters.push_back(store_.variable(fmt::format("p{}", widths.size()), list));
  }
  function_.body = store_.variable("result", schedule.result);
  open_inputs(widths, std::move(opened));
  const std::vector<InputHint> hints = survey_inputs();
  for (std::size_t i = 0; i < hints.size(); ++i) {
    const std::optional<Type> type = hints[i].type;
    const std::size_t width = type ? type->leaves().size() : hints[i].columns.size();
    if (width == 0 || width == widths[i]) continue;
    throw Error(fmt::format("{} has {} in each element, but the schedule takes {}",
                            inputs_[i]->outline().name, counted(width, "value"),
                            schedule.parameters[i].element().to_string()));
  }
  match_levels();
}

std::vector<InputHint> RunJob::survey_inputs() const {
  std::vector<InputHint> hints;
  for (const auto& input : inputs_) {
    const InputOutline& outline = input->outline();
    input->level();
    hints.push_back(outline.hint);
    if (outline.lists != lists()) {
      throw Error(fmt::format("{} has {}, but {} has {}", inputs_.front()->outline().name,
                              counted(lists(), "list"), outline.name, outline.lists),
                  "give inputs with the same number of rows");
    }
    if (outline.paragraphs > 1) {
      request_.note(fmt::format(
          "{} is read as one list; if its empty lines part {} lists, start it with `{}`", outline.name,
          outline.paragraphs, lists_comment(outline.paragraphs, outline.length / outline.paragraphs)));
    }
    if (outline.headings.empty()) continue;
    request_.note(fmt::format("the data of {} starts below the heading `{:.60}`", outline.name,
                              outline.headings.back()));
  }
  return hints;
}

Abstraction RunJob::specialise(std::span<const InputHint> hints) {
  if (!specialiser_) return function_;
  try {
    return specialiser_->function(name_, request_.element, hints);
  } catch (const Misfit&) {
    reject_scalar_parameter(specialiser_->generic_function(name_), name_);
    throw;
  }
}

void RunJob::open_inputs(std::span<const std::size_t> widths, std::vector<std::unique_ptr<Input>> opened) {
  if (const auto* random = std::get_if<RandomData>(&request_.data)) {
    if (random->level < 0 || random->level > limits::kLevel) {
      throw Error(
          fmt::format("no memory holds 2^{} elements: a level is at most {}", random->level, limits::kLevel),
          "--random N makes 2^N elements");
    }
    // The shortest list has the level asked for, and the others as much more as the function needs.
    std::vector<int> offsets;
    for (const Term list : specialise({}).parameters) offsets.push_back(list.level().offset);
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      inputs_.push_back(random_input(random->level + offsets[i] - std::ranges::min(offsets), random->seed, i,
                                     random->name));
    }
    return;
  }
  const auto& given = std::get<GivenData>(request_.data);
  if (given.size() != widths.size()) {
    throw Error(
        fmt::format("`{}` takes {}, but is given {}", name_, counted(widths.size(), "list"), given.size()),
        "give one --input or --values for each list, or --random");
  }
  const auto is_standard_input = [](const auto& data) {
    return std::holds_alternative<DataFile>(data) && std::get<DataFile>(data).path == "-";
  };
  if (std::ranges::count_if(given, is_standard_input) > 1)
    throw Error("standard input is named twice", "give the other lists as files");
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (i < opened.size() && opened[i]) {
      inputs_.push_back(std::move(opened[i]));
      continue;
    }
    const std::size_t width = text_width(widths[i], request_.element);
    const auto* file = std::get_if<DataFile>(&given[i]);
    const auto* text = std::get_if<DataText>(&given[i]);
    inputs_.push_back(file ? open_input(file->path, width) : text_input(text->text, text->name, width));
  }
}

void RunJob::match_levels() {
  struct Solution {
    int value;
    const InputOutline* source;
  };
  std::map<int, Solution> variables;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const Level wanted = function_.parameters[i].level();
    const InputOutline& outline = inputs_[i]->outline();
    const int value = inputs_[i]->level() - wanted.offset;
    if (wanted.is_constant() ? value != 0 : value < 0) {
      throw Error(fmt::format("{} has {}, but `{}` needs {} {}, a list of level {}", outline.name,
                              counted(outline.length, "element"), name_,
                              wanted.is_constant() ? "exactly" : "at least", std::size_t{1} << wanted.offset,
                              wanted.offset));
    }
    if (wanted.is_constant()) continue;
    const Solution& known = variables.try_emplace(wanted.variable, Solution{value, &outline}).first->second;
    if (known.value == value) continue;
    throw Error(fmt::format("unequal levels: input {} ({}) has {}, but beside the {} of {} it must have {}",
                            i + 1, outline.name, counted(outline.length, "element"), known.source->length,
                            known.source->name, std::size_t{1} << (known.value + wanted.offset)),
                "give lists whose lengths suit the function");
  }
  result_ = map_levels(function_.body.type(), [&](Level level) {
    const int value = level.offset + (level.is_constant() ? 0 : variables.at(level.variable).value);
    if (value > limits::kLevel) throw Error(fmt::format("no memory holds a result of 2^{} elements", value));
    return Level::constant(value);
  });
}

Plan RunJob::plan(const PipelineOptions& options) {
  if (schedule_) return schedule_->plan;
  if (const Function* partial = first_partial_in({&function_.body, 1})) {
    throw Error(
        fmt::format("`{}` has no schedule for the cube: `{}` is partial, so its calls depend on the data",
                    name_, partial->name),
        "run it with no --engine or --trace, or with --engine native");
  }
  std::vector<int> levels;
  levels.reserve(inputs_.size());
  for (const auto& input : inputs_) levels.push_back(input->level());
  request_.progress("planning", 0, 0);
  Budget unlimited = budget();
  return make_plan(store_, function_, levels, unlimited, options);
}

std::vector<Column> RunJob::read_columns() {
  const Progress watched = [&](std::string_view task, std::uint64_t done, std::uint64_t total) {
    budget().check();
    request_.progress(task, done, total);
  };
  std::vector<Column> columns;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    Series series = inputs_[i]->read(function_.parameters[i].type().element(), watched);
    std::ranges::move(series.columns, std::back_inserter(columns));
  }
  return columns;
}

double RunJob::input_bytes() const {
  double bytes = 0;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    bytes += static_cast<double>(lists() * inputs_[i]->outline().length) *
             static_cast<double>(element_bytes(function_.parameters[i].type().element()));
  }
  return bytes;
}

Budget RunJob::budget() const { return {std::chrono::years(10), request_.cancelled}; }

}  // namespace tiezip
