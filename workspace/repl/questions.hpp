#pragma once

#include "workspace/repl/session.hpp"
#include "workspace/verify.hpp"

// What can be asked of a session, beside all that takes its spec. Each throws Error.
namespace tiezip::repl {

bool denotes_function(const Spec& spec, const std::string& expression);
// Whether it is no declaration, but could follow the colon of a theorem.
bool is_statement_alone(const std::string& text);
// With levels. Of a theorem's name, its statement.
std::string type_text(const Spec& spec, const std::string& expression);

// These check as `verify` does, within the limits of `request`. They refuse while the session is outdated,
// and a claim that rests on a hidden definition is Unknown.

// `target`, typed at `line`, is a claim's name, a function with factors, or a statement whose unknown names
// are variables. If it is empty, it stands for all claims of the loaded file and all that were typed.
std::vector<FileReport> prove(const Session& session, const std::string& target, std::size_t line,
                              const VerifyRequest& request);
// The claims among some declarations that the session has just accepted.
std::vector<FileReport> prove(const Session& session, const Declarations& accepted,
                              const VerifyRequest& request);

// Throws Error if `target` names a claim that rests on a hidden definition.
void require_unhidden(const Session& session, const std::string& target);

}  // namespace tiezip::repl
