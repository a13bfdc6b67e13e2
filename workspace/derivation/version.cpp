#include "workspace/derivation/version.hpp"

#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "workspace/derivation/shown.hpp"
#include "workspace/derivation/spec_text.hpp"

namespace tiezip::derivation {
namespace {

using Case = Transcript::Case;

std::string mended(std::string block, std::span<const TextEdit> mends) {
  const TextEdit* latest = nullptr;
  for (const TextEdit& mend : mends) {
    // Goals that share their moves ask for the same mend more than once.
    if (latest &&
        (mend.range.end > latest->range.begin || (mend.range == latest->range && mend.text == latest->text)))
      continue;
    block = mend.applied_to(std::move(block));
    latest = &mend;
  }
  return block;
}

std::string statement_of(const ast::Claim& theorem) {
  return one_line(std::string(theorem.span.to(theorem.proposition.span).text()));
}

void settle_expression(Version& version) {
  const std::vector<Transcript::Entry>& entries = version.transcript.cases[0].entries;
  version.new_theorem->right = version.state.cases[0].rows.back().goal.left.text;
  if (entries.back().form != Transcript::Entry::Form::Gap) return;
  const TextRange gap = entries.back().rest;
  if (entries.size() == 1) {
    version.saved_block = going_on_from(entries[0], version.block, "auto").applied_to(version.block);
  } else if (gap.begin < gap.end) {
    version.saved_block =
        TextEdit{{before_blanks(version.block, gap.begin) - 1, gap.end}}.applied_to(version.block);
  }
}

// The check of `tiezip verify`, on the text as it would be saved. Empty if it proves the theorem.
std::string objection_to(const Version& version) {
  Desk& desk = *version.desk;
  const auto saved = reloaded(desk.spec(), version.saved_into(desk.spec()));
  const ast::Claim* const claim =
      version.new_theorem ? &saved->file.claims.back() : theorem_in(*saved, desk.claim().name);
  TheoremProver prover(*saved);
  const Finding finding = start_theorem(prover, *claim, desk.limits());
  if (const auto* cancelled = desk.limits().cancelled; cancelled && *cancelled)
    throw Stopped(StopReason::Cancelled);
  if (finding.verdict == Verdict::Proved) return "";
  if (finding.verdict == Verdict::Refuted) return "a test refutes the theorem";
  if (finding.stuck.empty() && finding.reason.empty())
    return "no values were found for which the hypotheses hold";
  return finding.stuck.empty() ? finding.reason : finding.stuck;
}

void judge(Version& version) {
  State& state = version.state;
  const auto broken = std::ranges::count_if(version.transcript.cases, &Case::is_broken);
  const auto open = std::ranges::count_if(version.transcript.cases, &Case::is_open);
  if (broken > 0) {
    state.summary = broken == 1 ? "Not proved: a step does not hold"
                                : fmt::format("Not proved: {} steps do not hold", broken);
  } else if (version.desk->is_expression() && state.cases[0].rows.size() == 1) {
    state.summary = "No step yet";
  } else if (open > 0 && state.cases.size() == 1 && state.cases[0].rows.size() == 1) {
    state.summary =
        "Not proved yet: 1 open goal. Make a move, or let the prover finish to step through its proof";
  } else if (open > 0 && !version.desk->is_expression()) {
    state.summary = fmt::format("Not proved yet: {} open {}", open, open == 1 ? "goal" : "goals");
  } else {
    const std::string objection = objection_to(version);
    state.is_proved = objection.empty();
    state.summary =
        state.is_proved ? "Proved: the kernel has checked every step" : "Not proved: " + objection;
  }
}

std::shared_ptr<const Version> version_from(const std::shared_ptr<Desk>& desk, std::string block,
                                            Transcript transcript) {
  const auto version = std::make_shared<Version>(Version{desk, std::move(block), std::move(transcript)});
  version->state.cases = cases_of(*desk, version->transcript);
  version->new_theorem = desk->new_theorem();
  version->saved_block = version->block;
  if (desk->is_expression()) settle_expression(*version);
  const ast::Claim& claim = desk->claim();
  version->state.statement =
      version->new_theorem ? heading_of(desk->spec(), *version->new_theorem) : statement_of(claim);
  judge(*version);
  return version;
}

std::multiset<std::string> faults_in(const Transcript& transcript) {
  std::multiset<std::string> faults;
  for (const Case& each : transcript.cases) {
    if (each.is_broken()) faults.insert(each.entries.back().fault);
  }
  return faults;
}

}  // namespace

const ast::Claim* Version::theorem_within(const Spec& spec) const {
  const ast::Claim* const theorem = theorem_in(spec, desk->claim().name);
  return theorem && (!new_theorem || statement_of(*theorem) == state.statement) ? theorem : nullptr;
}

std::string Version::saved_into(const Spec& spec) const {
  if (const ast::Claim* const theorem = theorem_within(spec)) return with_block(*theorem, saved_block);
  if (new_theorem) return with_theorem(spec, *new_theorem, saved_block);
  throw Error(fmt::format("there is no theorem `{}`", desk->claim().name), "state it again");
}

std::shared_ptr<const Version> version_of(const std::shared_ptr<Desk>& desk, std::string block) {
  Transcript transcript = desk->follow(block);
  return version_from(desk, std::move(block), std::move(transcript));
}

std::shared_ptr<const Version> edited(const Version& version, const Transcript::Entry& entry,
                                      const std::string& moves) {
  const TextEdit edit = going_on_from(entry, version.block, moves);
  std::string block = edit.applied_to(version.block);
  Transcript transcript =
      version.desk->follow(block, {edit.range.begin, edit.range.begin + edit.text.size()});
  // A case that one mend opens may need no proof, which is a second mend.
  for (int round = 0; round < 2 && !transcript.mends.empty(); ++round) {
    block = mended(std::move(block), transcript.mends);
    transcript = version.desk->follow(block);
  }
  std::vector<std::string> new_faults;
  std::ranges::set_difference(faults_in(transcript), faults_in(version.transcript),
                              std::back_inserter(new_faults));
  // Taking moves back is always allowed, though a later step may have rested on them.
  if (!new_faults.empty() && moves != "unfinished") throw Error(new_faults[0]);
  return version_from(version.desk, std::move(block), std::move(transcript));
}

}  // namespace tiezip::derivation
