#pragma once

#include <span>

#include "cli/command.hpp"
#include "workspace/verify.hpp"

// The parts of the commands that the repl uses too.
namespace tiezip::cli {

// Gives the spec that FILE stands for.
using OpenSpec = std::function<std::shared_ptr<const Spec>(const std::filesystem::path&)>;

Command::Action declare_eval(CLI::App& app, const OpenSpec& open);
Command::Action declare_explain(CLI::App& app, const OpenSpec& open);
Command::Action declare_derive(CLI::App& app, const OpenSpec& open);
Command::Action declare_run(CLI::App& app, const OpenSpec& open);

// Those that bound the check of a claim, and say which verdicts count as success.
void add_check_options(CLI::App& app, VerifyRequest& request);
void print_verdicts(const FileReport& report, const VerifyRequest& request);
Exit exit_for(std::span<const FileReport> reports, const VerifyRequest& request);

}  // namespace tiezip::cli
