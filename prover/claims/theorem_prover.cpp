#include "prover/claims/theorem_prover.hpp"

#include <deque>

#include "prover/blocks/block.hpp"
#include "prover/refute/quick_test.hpp"
#include "prover/search/transport.hpp"
#include "prover/smt/formula.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

// More would slow each search, and make a long file cost the square of its length.
constexpr std::size_t kMostLemmas = 40;
// Each lemma slows each step, and most proofs are short and need few.
constexpr std::size_t kFewLemmas = 4;
constexpr std::uint64_t kBriefWork = 50000;

Attempt try_briefly(TermStore& store, const Statement& statement, std::span<const Theorem> lemmas,
                    const Budget& budget) {
  Budget brief = budget.limited_to(kBriefWork);
  try {
    return prove(store, statement, lemmas, {}, brief);
  } catch (const Stopped& stopped) {
    if (stopped.reason() != StopReason::Work) throw;
    return {};
  }
}

// A theorem that uses no defined function mentions the empty name, which bears on every other.
std::vector<std::string> mentions_of(const Statement& statement) {
  std::vector<std::string> names;
  for (const Function* function : functions_of(sides_of(statement))) {
    if (!function->is_quantified() && std::ranges::count(names, function->name) == 0)
      names.push_back(function->name);
  }
  return names.empty() ? std::vector<std::string>(1) : names;
}

std::vector<Type> list_elements_in(const Statement& statement) {
  std::vector<Type> elements;
  for (const Term term : terms_behind(statement)) {
    const bool is_recursed_on = (term.is(Kind::Call) && !term.function().is_scalar()) || term.is(Kind::Inv);
    for (const Term operand : term.operands()) {
      if (is_recursed_on && operand.type().is_list() &&
          std::ranges::count(elements, operand.type().element()) == 0)
        elements.push_back(operand.type().element());
    }
  }
  return elements;
}

}  // namespace

TheoremProver::TheoremProver(const Spec& spec) : specialiser_(spec, store_, Purpose::Proving) {
  for (const Spec* home : spec.closure()) {
    for (const ast::Claim& claim : home->file.claims) {
      if (claim.form != ast::Claim::Form::Theorem) continue;
      places_[&claim] = entries_.size();
      entries_.push_back({&claim, home});
    }
  }
}

const Statement& TheoremProver::statement(const ast::Claim& claim) {
  return version(places_.at(&claim), {}).statement;
}

const Attempt& TheoremProver::attempt(const ast::Claim& claim, Budget& budget) {
  const std::size_t place = places_.at(&claim);
  return attempt(place, version(place, {}), budget);
}

TheoremProver::Version& TheoremProver::version(std::size_t place, std::optional<Type> element) {
  Entry& entry = entries_[place];
  if (const auto known = entry.versions.find(element); known != entry.versions.end()) return *known->second;
  if (!element)
    return *(entry.versions[element] =
                 std::make_shared<Version>(Version{specialiser_.statement(*entry.claim)}));
  const Version& general = version(place, {});
  std::shared_ptr<Version>& special = entry.versions[element] = entry.versions.at({});
  try {
    Statement statement = specialiser_.statement(*entry.claim, element);
    if (statement.variables != general.statement.variables)
      special = std::make_shared<Version>(Version{std::move(statement)});
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it cannot be stated at that type, so the general
                            // one stands
  }
  return *special;
}

void TheoremProver::index_up_to(std::size_t place) {
  for (; indexed_ <= place; ++indexed_) {
    entries_[indexed_].mentions = mentions_of(version(indexed_, {}).statement);
    for (const std::string& name : entries_[indexed_].mentions) mentioners_[name].push_back(indexed_);
  }
}

// The earlier theorems that its block names; those that share a function with it, the latest first; then
// those that share one with them.
std::vector<std::size_t> TheoremProver::related_to(std::size_t place, const std::set<std::string>& cited) {
  index_up_to(place);
  std::vector<std::size_t> related;
  std::deque<std::string> names(entries_[place].mentions.begin(), entries_[place].mentions.end());
  names.emplace_back();
  const std::vector<const Spec*> visible = entries_[place].home->closure();
  for (std::size_t earlier = 0; !cited.empty() && earlier < place; ++earlier) {
    if (cited.contains(entries_[earlier].claim->name) && !set_aside_.contains(earlier) &&
        std::ranges::count(visible, entries_[earlier].home) > 0)
      related.push_back(earlier);
  }
  for (std::set<std::string> seen; !names.empty() && related.size() < kMostLemmas; names.pop_front()) {
    if (!seen.insert(names.front()).second) continue;
    const std::vector<std::size_t>& all = mentioners_[names.front()];
    for (auto next = std::ranges::lower_bound(all, place);
         next != all.begin() && related.size() < kMostLemmas;) {
      const Entry& earlier = entries_[*--next];
      if (set_aside_.contains(*next) || std::ranges::count(related, *next) > 0 ||
          std::ranges::count(visible, earlier.home) == 0)
        continue;
      related.push_back(*next);
      names.insert(names.end(), earlier.mentions.begin(), earlier.mentions.end());
    }
  }
  std::ranges::sort(related);
  return related;
}

// Those that are cited have had their attempt afterwards.
TheoremProver::Candidates TheoremProver::candidates_for(std::size_t place, const Statement& statement,
                                                        const std::set<std::string>& cited, Budget& budget) {
  std::vector<Type> elements = list_elements_in(statement);
  if (elements.empty()) elements.push_back(statement.element);
  Candidates candidates;
  for (const std::size_t earlier : related_to(place, cited)) {
    for (const Type element : elements) {
      const std::pair candidate(earlier, &version(earlier, element));
      if (std::ranges::count(candidates, candidate) == 0) candidates.push_back(candidate);
    }
  }
  for (const auto& [earlier, lemma] : candidates) {
    if (cited.contains(lemma->statement.name)) attempt(earlier, *lemma, budget);
  }
  return candidates;
}

bool TheoremProver::proves_lemma(std::size_t place, Version& lemma, Budget& budget) {
  if (!lemma.attempt && quick_test(store_, lemma.statement, budget) == TestOutcome::Failed)
    lemma.attempt.emplace();
  return attempt(place, lemma, budget).theorem.has_value();
}

std::vector<Theorem> TheoremProver::proved_among(const Candidates& candidates, const Statement& statement,
                                                 Budget& budget) {
  std::vector<Theorem> lemmas;
  for (const auto& [earlier, lemma] : candidates) {
    if (!lemma->attempt || !lemma->attempt->theorem) continue;
    lemmas.push_back(*lemma->attempt->theorem);
    if (lemma->statement.functions.empty()) continue;
    std::ranges::copy(instances_for(store_, *lemma->attempt->theorem, sides_of(statement), budget),
                      std::back_inserter(lemmas));
  }
  return lemmas;
}

std::vector<Theorem> TheoremProver::lemmas_for(const ast::Claim& claim, const std::set<std::string>& cited,
                                               Budget& budget, Budget& spare) {
  const Candidates candidates = candidates_for(places_.at(&claim), statement(claim), cited, budget);
  try {
    for (const auto& [earlier, lemma] : candidates) proves_lemma(earlier, *lemma, spare);
  } catch (const Stopped& stopped) {
    if (stopped.reason() == StopReason::Cancelled) throw;
  }
  return proved_among(candidates, statement(claim), budget);
}

const Attempt& TheoremProver::attempt(std::size_t place, Version& wanted, Budget& budget) {
  if (wanted.attempt) return *wanted.attempt;
  const ast::Claim& claim = *entries_[place].claim;
  const Candidates candidates = candidates_for(place, wanted.statement, names_cited_in(claim), budget);
  const auto try_with_lemmas = [&] {
    const std::vector<Theorem> lemmas = proved_among(candidates, wanted.statement, budget);
    if (!claim.proof && lemmas.size() > kFewLemmas) {
      Attempt brief = try_briefly(store_, wanted.statement, std::span(lemmas).last(kFewLemmas), budget);
      if (brief.theorem) return brief;
    }
    return prove_claim(specialiser_, store_, claim, wanted.statement, lemmas, budget);
  };
  // Most theorems need no lemma, so those still to be proved wait until the ones at hand have failed.
  Attempt made = try_with_lemmas();
  bool has_more = false;
  for (const auto& [earlier, lemma] : candidates) {
    if (made.theorem || lemma->attempt) continue;
    has_more = proves_lemma(earlier, *lemma, budget) || has_more;
  }
  return wanted.attempt.emplace(has_more ? try_with_lemmas() : std::move(made));
}

}  // namespace tiezip
