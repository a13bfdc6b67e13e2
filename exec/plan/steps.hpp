#pragma once

#include "exec/plan/plan.hpp"

// What lowerings and passes put procedures together with.
namespace tiezip {

using PlanSteps = std::vector<PlanStep>;

void append(PlanSteps& steps, PlanSteps more);

// As place_in(), but procedures of differently named functions stay apart. drop_unused() makes them one.
std::size_t place_by_name(std::vector<Procedure>& procedures, const Procedure& procedure);

// The step, or none if it would do nothing.
PlanSteps moving(PermuteStep step, Caption caption);
PlanSteps splitting(Plan& plan, int bit, const Procedure& low, const Procedure& high, Caption caption);

// Whether any procedure does different things to halves that are interleaved.
bool forks_a_zip(const Plan& plan);

// Whether the steps exchange, permute, and go on in one half only, as a wavelet's do. In place, each turn of
// that takes several trips through memory.
bool is_shuffled_chain(const Plan& plan, const PlanSteps& steps);

}  // namespace tiezip
