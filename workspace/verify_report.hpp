#pragma once

#include <span>

#include <nlohmann/json_fwd.hpp>

#include "workspace/verify.hpp"

// What verify() found, for people and for programs.
namespace tiezip {

// Such as `sms (decomposition)` or `example`.
std::string title_of(const ClaimResult& result);
// The lines that explain a verdict: the counterexample, the reason, the stuck subgoal.
std::vector<std::string> details_of(const Finding& finding);
// Such as `41 claims in 2 files: 40 proved, 1 refuted`.
std::string summary_of(std::span<const FileReport> reports);

nlohmann::ordered_json to_json(std::span<const FileReport> reports);
std::string to_json_text(std::span<const FileReport> reports);
// One test suite for each file. A claim that is not accepted is a failure, and a bad file an error.
std::string to_junit(std::span<const FileReport> reports, const VerifyRequest& request);

}  // namespace tiezip
