#pragma once

#include <functional>

#include "rewriter/modules/spec.hpp"

// Which names a claim rests on, and whether they still mean at the prompt what they mean to it.
namespace tiezip::repl {

// Told of each use of a name that is not bound, and whether it is applied or composed there.
using NameVisitor = std::function<void(const ast::Expr& name, bool is_function)>;
void for_each_free_name(const ast::Proposition& proposition, const NameVisitor& visit);

// Why a verdict on the claim or function `name` of `home` would not be about what the user sees at `prompt`:
// it rests on a definition that a typed one hides, or it names one that the prompt would not find.
std::optional<std::string> hidden_ground(const Spec& prompt, const Spec& home, const std::string& name,
                                         bool is_claim);

}  // namespace tiezip::repl
