#include "workspace/verify.hpp"

#include <deque>
#include <set>

#include <fmt/core.h>

#include "prover/claims/claims.hpp"
#include "prover/claims/generated_claims.hpp"
#include "rewriter/base/stopwatch.hpp"
#include "rewriter/base/thread_pool.hpp"
#include "workspace/processors.hpp"
#include "workspace/spec_files.hpp"
#include "workspace/specs.hpp"
#include "workspace/verifying/cache.hpp"
#include "workspace/verifying/family_sieve.hpp"

namespace tiezip {
namespace {

// More would hold too many terms at once.
constexpr std::size_t kSiftedTogether = 256;

// A claim, or a definition with the claims that are generated for it.
struct Declaration {
  const ast::Claim* claim = nullptr;
  const ast::Definition* definition = nullptr;
  std::vector<ClaimResult> results;
  std::optional<Error> error;

  const std::string& name() const { return claim ? claim->name : definition->name; }
  const Span& span() const { return claim ? claim->span : definition->span; }
  std::string key() const { return std::to_string(span().begin); }
};

struct SpecFile {
  FileReport report;
  std::shared_ptr<const Spec> spec;
  VerifyCache cache;
  std::vector<Declaration> declarations;
};

// A fault of the program in one claim is no reason to lose the others.
void run_timed(ClaimResult& result, const std::function<Finding()>& check) {
  const Stopwatch stopwatch;
  try {
    result.finding = check();
  } catch (const std::bad_alloc&) {
    result.finding = {.reason = "the memory ran out"};
  } catch (const Stopped&) {
    throw;
  } catch (const Error& error) {
    if (result.kind == "example") throw;
    result.finding = {.reason = error.what()};
  } catch (const std::exception& fault) {
    result.finding = {.reason = std::string("internal fault: ") + fault.what()};
  }
  result.seconds += stopwatch.seconds();
}

ClaimResult& add_result(Declaration& declaration, std::string kind) {
  return declaration.results.emplace_back(
      ClaimResult{declaration.span().line(), declaration.name(), std::move(kind)});
}

void check_definition(const Spec& spec, Declaration& declaration, const CheckLimits& limits) {
  TermStore store;
  Specialiser specialiser(spec, store, Purpose::Proving);
  const std::optional<Abstraction> function = specialiser.generic(*declaration.definition);
  if (!function) return;
  const Analysis analysis = analyse(store, *function);
  if (!is_family(analysis.function_class)) return;
  const Factors& factors = analysis.calls[0].factors;
  std::vector<Finding> findings;
  for (const Statement& claim : claims_of_factors(store, *function, factors)) {
    run_timed(add_result(declaration, claim.name), [&] { return check_generated(store, claim, limits); });
    findings.push_back(declaration.results.back().finding);
  }
  run_timed(add_result(declaration, "rounds"), [&] { return check_rounds(store, factors, findings); });
}

class Batch {
 public:
  explicit Batch(const VerifyRequest& request)
      : request_(request),
        limits_{request.max_level, request.timeout, request.cancelled},
        pool_(request.threads > 0 ? request.threads : usable_processors(), ThreadPool::Stack::Deep) {}

  std::vector<FileReport> run() {
    for (const std::filesystem::path& path : request_.paths) add_path(path);
    if (request_.loaded)
      add_declarations(files_.emplace_back(SpecFile{{request_.loaded->source->name()}, request_.loaded}));
    // The theorems of a file are the longest task, so they start first.
    for (SpecFile& file : files_) schedule_theorems(file);
    for (SpecFile& file : files_) schedule_others(file);
    pool_.run(tasks_.size(), [this](const Ticket& ticket) { task_at(ticket.index)(ticket); });
    std::vector<FileReport> reports;
    for (SpecFile& file : files_) reports.push_back(conclude(file));
    return reports;
  }

 private:
  using Ticket = ThreadPool::Ticket;

  const ThreadPool::Job& task_at(std::size_t index) {
    const std::lock_guard lock(mutex_);
    return tasks_[index];
  }

  void add_task(const Ticket& running, ThreadPool::Job task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    pool_.add_part(running);
  }

  void add_path(const std::filesystem::path& path) {
    try {
      for (const std::filesystem::path& file : spec_files_at(path)) add_file(file);
    } catch (const Error& error) {
      files_.push_back({{path.string(), error}});
    }
  }

  void add_file(const std::filesystem::path& path) {
    std::error_code problem;
    const std::filesystem::path identity = std::filesystem::canonical(path, problem);
    if (!problem && !seen_.insert(identity).second) return;
    request_.progress("reading " + path.string(), 0, 0);
    SpecFile& file = files_.emplace_back(SpecFile{{path.string()}});
    try {
      file.spec = loader_.load(path);
    } catch (const Error& error) {
      file.report.error = error;
      return;
    }
    if (request_.uses_cache) file.cache = VerifyCache(path, *file.spec, request_.max_level);
    add_declarations(file);
  }

  void add_declarations(SpecFile& file) const {
    for (const ast::Definition& definition : file.spec->file.definitions)
      file.declarations.push_back({.definition = &definition});
    for (const ast::Claim& claim : file.spec->file.claims) file.declarations.push_back({.claim = &claim});
    std::erase_if(file.declarations, [&](const Declaration& each) {
      return !request_.only.empty() && std::ranges::count(request_.only, each.name()) == 0;
    });
    std::ranges::sort(file.declarations, {}, [](const Declaration& each) { return each.span().begin; });
  }

  // Those of the file's declarations that are theorems, or are not, and that the cache does not have.
  std::vector<Declaration*> open_declarations(SpecFile& file, bool wants_theorems) {
    std::vector<Declaration*> open;
    for (Declaration& each : file.declarations) {
      if ((each.claim && each.claim->form == ast::Claim::Form::Theorem) != wants_theorems) continue;
      if (const auto* cached = file.cache.find(each.key())) {
        each.results = *cached;
      } else {
        open.push_back(&each);
      }
    }
    total_ += open.size();
    return open;
  }

  void schedule_others(SpecFile& file) {
    std::vector<Declaration*> definitions;
    for (Declaration* each : open_declarations(file, false)) {
      if (each->claim) tasks_.push_back(checking(*file.spec, *each));
      if (each->definition) definitions.push_back(each);
    }
    for (std::span rest(definitions); !rest.empty();) {
      const std::span some = rest.first(std::min(rest.size(), kSiftedTogether));
      rest = rest.subspan(some.size());
      tasks_.emplace_back(
          [this, &spec = *file.spec, sifted = std::vector(some.begin(), some.end())](const Ticket& ticket) {
            FamilySieve sieve(spec);
            for (Declaration* each : sifted)
              sieve.may_be_family(*each->definition) ? add_task(ticket, checking(spec, *each))
                                                     : count_done(*each);
          });
    }
  }

  // Each has a store of its own, so that its verdict does not depend on the others.
  ThreadPool::Job checking(const Spec& spec, Declaration& each) {
    return [this, &spec, &each](const Ticket& /*ticket*/) {
      try {
        if (each.claim)
          run_timed(add_result(each, "example"), [&] { return check_example(spec, *each.claim, limits_); });
        if (each.definition) check_definition(spec, each, limits_);
      } catch (const Error& error) {
        each.error = error.location() ? error : Error(each.span(), error.what(), error.remedy());
      }
      count_done(each);
    };
  }

  // Proofs go in order, since each may use those before it. What is left of a claim can go to any thread.
  void schedule_theorems(SpecFile& file) {
    const std::vector<Declaration*> theorems = open_declarations(file, true);
    if (theorems.empty()) return;
    tasks_.emplace_back([this, &spec = *file.spec, theorems](const Ticket& ticket) {
      TheoremProver prover(spec);
      bool has_lost_lemma = false;
      for (Declaration* each : theorems) {
        ClaimResult& result = add_result(*each, "theorem");
        run_timed(result, [&] { return start_theorem(prover, *each->claim, limits_); });
        if (result.finding.verdict != Verdict::Unknown) {
          count_done(*each);
          continue;
        }
        has_lost_lemma = result.finding.is_cut_short = has_lost_lemma || result.finding.is_cut_short;
        add_task(ticket, [this, &spec, each](const Ticket& /*own*/) { finish(spec, *each); });
      }
    });
  }

  void finish(const Spec& spec, Declaration& theorem) {
    ClaimResult& result = theorem.results[0];
    CheckLimits rest = limits_;
    rest.seconds -= result.seconds;
    run_timed(result, [&] { return finish_theorem(spec, *theorem.claim, result.finding, rest); });
    count_done(theorem);
  }

  void count_done(const Declaration& declaration) {
    const std::lock_guard lock(mutex_);
    if (!declaration.error) std::ranges::for_each(declaration.results, request_.found);
    request_.progress(declaration.name(), ++done_, total_);
  }

  static FileReport conclude(SpecFile& file) {
    for (Declaration& each : file.declarations) {
      if (each.error) {
        if (!file.report.error) file.report.error = each.error;
        continue;
      }
      file.cache.add(each.key(), each.results);
      std::ranges::move(each.results, std::back_inserter(file.report.results));
    }
    file.cache.save();
    return std::move(file.report);
  }

  const VerifyRequest& request_;
  CheckLimits limits_;
  SpecLoader loader_{library_folder()};
  std::set<std::filesystem::path> seen_;
  std::deque<SpecFile> files_;
  std::mutex mutex_;  // for the tasks and the progress
  std::deque<ThreadPool::Job> tasks_;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
  ThreadPool pool_;
};

void require_each_name(const VerifyRequest& request, std::span<const FileReport> reports) {
  for (const std::string& name : request.only) {
    const auto may_have_it = [&](const FileReport& report) {
      return report.error || std::ranges::count(report.results, name, &ClaimResult::name) > 0;
    };
    if (std::ranges::none_of(reports, may_have_it))
      throw Error(fmt::format("no claim is named `{}`", name),
                  "give the name of a theorem or of a function with factors, or the line of an example");
  }
}

}  // namespace

std::vector<FileReport> verify(const VerifyRequest& request) {
  std::vector<FileReport> reports = Batch(request).run();
  require_each_name(request, reports);
  return reports;
}

bool is_accepted(const Finding& finding, const VerifyRequest& request) {
  if (finding.verdict == Verdict::Checked)
    return request.accepts_checked && finding.checked_to >= request.max_level;
  return finding.verdict == Verdict::Proved;
}

}  // namespace tiezip
