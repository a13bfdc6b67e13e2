#include "workspace/running/values.hpp"

#include "exec/data/npy.hpp"
#include "exec/data/output.hpp"

namespace tiezip {
namespace {

Type elements_of(Type type) {
  if (!type.is_tuple()) return type.element();
  std::vector<Type> parts;
  for (const Type part : type.parts()) parts.push_back(elements_of(part));
  return Type::tuple(std::move(parts));
}

}  // namespace

std::vector<Series> parts_of_result(Type result) {
  std::vector<Series> parts;
  for (const Type leaf : result.leaves()) parts.push_back({leaf.element(), length_of(leaf)});
  const std::size_t length = parts.front().length;
  if (std::ranges::all_of(parts, [&](const Series& part) { return part.length == length; })) {
    parts.resize(1);
    parts.front().element = elements_of(result);
  }
  return parts;
}

void describe_values(const RunJob& job, std::vector<Column> columns, RunResult& result) {
  const InputOutline& first = job.inputs().front()->outline();
  result.element = job.function().parameters.front().type().element();
  result.level = job.level();
  result.values = {parts_of_result(job.result()), first.lists, first.is_matrix};
  auto next = columns.begin();
  for (Series& part : result.values.parts) {
    while (next != columns.end() && part.columns.size() < part.element.leaves().size())
      part.columns.push_back(std::move(*next++));
  }
  if (first.has_comma_columns || has_extension(job.request().output, ".csv")) result.separator = ',';
  if (has_extension(job.request().output, ".tsv")) result.separator = '\t';
}

void open_output(const RunJob& job, std::optional<OutputFile>& file) {
  const std::string& path = job.request().output;
  if (has_extension(path, ".npy")) require_npy_type(job.result());
  if (!path.empty()) file.emplace(path);
}

void write_values(const RunJob& job, const RunResult& result, OutputFile& file) {
  const RunRequest& request = job.request();
  const ByteSink sink = [&](std::string_view bytes) {
    job.budget().check();
    file.write(bytes);
  };
  if (has_extension(request.output, ".npy")) {
    write_npy(result.values, sink, request.progress);
  } else {
    write_text(result.values, result.separator, sink, request.progress);
  }
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace tiezip
