#include "workspace/export_schedule.hpp"

#include <fmt/core.h>

#include "exec/export/c_library.hpp"
#include "exec/export/mpi_program.hpp"
#include "exec/export/schedule_json.hpp"
#include "exec/export/traffic.hpp"
#include "exec/mpi/rank_program.hpp"
#include "exec/native/tuning.hpp"
#include "workspace/processors.hpp"
#include "workspace/running/engines.hpp"
#include "workspace/running/values.hpp"

namespace tiezip {
namespace {

Schedule schedule_for(const Spec& spec, const ScheduleExportRequest& request) {
  const RunRequest run{.function = request.function,
                       .data = RandomData{.level = request.level, .name = "the list of -n"},
                       .element = request.element,
                       .progress = request.progress,
                       .cancelled = request.cancelled};
  RunJob job(spec, run);
  Plan plan = job.plan({.forks_only_ties = request.format == ScheduleFormat::Cpp});
  Schedule schedule{request.function, {}, job.result(), std::move(plan)};
  for (std::size_t i = 0; i < job.inputs().size(); ++i) {
    schedule.parameters.push_back(
        Type::list(job.function().parameters[i].type().element(), Level::constant(job.inputs()[i]->level())));
  }
  if (request.format != ScheduleFormat::Cpp && request.format != ScheduleFormat::Mpi) return schedule;
  if (const std::optional<std::string> refusal = native_refusal(schedule.plan))
    throw Error("this cannot be exported as C++: " + *refusal, "give a --type such as i64, f64 or c128");
  schedule.plan = native_plan(job, schedule.plan).value_or(schedule.plan);
  return schedule;
}

ScheduleExport header_and_name(const ScheduleExportRequest& request) {
  if (!request.name.empty() && !is_safe_c_name(request.name)) {
    throw Error(fmt::format("`{}` cannot start the names of C functions", request.name),
                "give a letter and then letters, digits or _, and no prefix that the C library uses");
  }
  const std::filesystem::path header = header_beside(request.output);
  std::error_code ignored;
  if (header == request.output || std::filesystem::is_other(request.output, ignored))
    throw Error("there is no place for a header beside " + request.output.string(), "name a .cpp file");
  return {header, request.name.empty() ? c_name_for(request.function) : request.name};
}

}  // namespace

std::filesystem::path header_beside(std::filesystem::path output) { return output.replace_extension(".h"); }

ScheduleExport export_schedule(const Spec& spec, const ScheduleExportRequest& request) {
  using enum ScheduleFormat;
  if (request.format == Mpi) mpi::bits_of_ranks(request.ranks);
  if (request.tune_seconds > 0 && request.format != Cpp)
    throw Error("only the format cpp has plans to tune", "leave out --tune");
  ScheduleExport result = request.format == Cpp ? header_and_name(request) : ScheduleExport();
  OutputFile file(request.output);
  std::optional<OutputFile> header;
  if (request.format == Cpp) header.emplace(result.header);
  Schedule schedule = schedule_for(spec, request);
  request.progress("writing", 0, 0);
  Budget budget(std::chrono::years(10), request.cancelled);
  const ByteSink sink = [&](std::string_view bytes) {
    budget.check();
    file.write(bytes);
  };
  if (header) {
    NativeOptions options{.threads = usable_processors()};
    if (request.tune_seconds > 0)
      options.choices =
          native::tune(schedule.plan, options, {request.tune_seconds, request.progress, request.cancelled});
    const CLibrary library = c_library(schedule, result.name, options);
    sink(library.source);
    header->write(library.header);
    header->commit();
  }
  if (request.format == Mpi) sink(mpi_program(schedule, {parts_of_result(schedule.result)}, request.ranks));
  if (request.format == Goal) write_goal(schedule, sink);
  if (request.format == Svg) write_svg(schedule, sink);
  if (request.format == Perfetto) write_perfetto(schedule, sink);
  if (request.format == Json) sink(schedule_to_json(std::move(schedule)));
  file.commit();
  return result;
}

}  // namespace tiezip
