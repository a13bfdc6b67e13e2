#pragma once

#include "rewriter/rules/step.hpp"
#include "rewriter/terms/function.hpp"

// `FFT = CDF (><) id FFT FFT ...` makes two functions: FFT, and the template's instance, to which it hands
// its list. The first is an alias of the second, and the page shows both under its name.
namespace tiezip {

// Null unless `function` is an instance that calls an alias of itself, directly or not.
const Function* alias_of(const Function& function);
// Null unless `function` is such an alias.
const Function* instance_behind(const Function& function);
// Whether the terms call an alias, directly or not.
bool has_alias(std::span<const Term> terms);

// `term` with the aliases in the place of their instances.
Term with_aliases(TermStore& store, Term term);
// The step's rule, or the alias if it folds or unfolds an instance.
const std::string& shown_rule(const Step& step);

}  // namespace tiezip
