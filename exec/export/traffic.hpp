#pragma once

#include "exec/data/output.hpp"
#include "exec/export/schedule.hpp"

// The messages of a schedule on the cube, for other programs to simulate or show. Each throws Error, before
// it writes anything, if there are more nodes or messages than docs/limits.md allows it.
namespace tiezip {

// For LogGOPSim.
void write_goal(const Schedule& schedule, const ByteSink& sink);
// In the Chrome trace format.
void write_perfetto(const Schedule& schedule, const ByteSink& sink);
void write_svg(const Schedule& schedule, const ByteSink& sink);

}  // namespace tiezip
