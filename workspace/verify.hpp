#pragma once

#include <atomic>
#include <filesystem>

#include "prover/verdict.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/progress.hpp"

namespace tiezip {

struct ClaimResult;
struct Spec;

struct VerifyRequest {
  std::vector<std::filesystem::path> paths;  // specs, and folders to search for them
  std::vector<std::string> only;             // the names of the claims to check; all, if empty
  int max_level = 6;
  double timeout = 10;   // in seconds, for each claim
  unsigned threads = 0;  // one for each processor, if 0
  bool accepts_checked = false;
  bool uses_cache = true;
  Progress progress = no_progress;
  const std::atomic<bool>* cancelled = nullptr;
  std::shared_ptr<const Spec> loaded;  // one more to check, whose text need not be in any file
  // Told, by one thread at a time, of each result that is worked out, as soon as it is final.
  std::function<void(const ClaimResult&)> found = [](const ClaimResult& /*result*/) {};
};

struct ClaimResult {
  std::size_t line = 0;
  std::string name;
  std::string kind;  // example, theorem, decomposition, cross_homogeneous or rounds
  Finding finding;
  double seconds = 0;
  bool is_cached = false;
};

struct FileReport {
  std::string file;
  std::optional<Error> error;        // why it could not be read, or one of its examples evaluated
  std::vector<ClaimResult> results;  // in the order of their lines
};

// Checks each claim of each file. A file that cannot be read has its error in its report, and does not stop
// the others. Throws Error if `only` has a name that no claim has, and Stopped when cancelled.
std::vector<FileReport> verify(const VerifyRequest& request);

// Whether the finding counts as success.
bool is_accepted(const Finding& finding, const VerifyRequest& request);

}  // namespace tiezip
