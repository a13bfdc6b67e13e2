#pragma once

#include <functional>
#include <string>

#include "rewriter/base/budget.hpp"
#include "rewriter/modules/spec.hpp"
#include "rewriter/rules/step.hpp"

namespace tiezip {

// A closed term ends in its value. Throws Error if that takes more than `most_steps`.
std::vector<Step> steps_to_normal_form(TermStore& store, Term term, std::size_t most_steps, Budget& budget);

// Rewrites an expression, whose unknown names are variables, to its normal form, and gives `line` the
// calculation: the expression, and then each step with its justification. A closed expression ends in its
// value. Throws Error, also if it takes more than `most_steps`.
void derive_expression(const Spec& spec, const std::string& expression, std::size_t most_steps,
                       Budget& budget, const std::function<void(const std::string&)>& line);

}  // namespace tiezip
