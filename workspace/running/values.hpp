#pragma once

#include "rewriter/base/files.hpp"
#include "workspace/running/job.hpp"

namespace tiezip {

// The parts of a result of that type, each with no columns yet.
std::vector<Series> parts_of_result(Type result);

// Fills in all that does not depend on the engine. `columns` are the result's atoms, or none.
void describe_values(const RunJob& job, std::vector<Column> columns, RunResult& result);

// Refuses at once a file that cannot be written or cannot hold the result. Leaves `file` empty if none is
// asked for.
void open_output(const RunJob& job, std::optional<OutputFile>& file);
// As .npy or as text, by the file's extension.
void write_values(const RunJob& job, const RunResult& result, OutputFile& file);

double median(std::vector<double> values);

}  // namespace tiezip
