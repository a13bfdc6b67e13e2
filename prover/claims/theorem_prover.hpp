#pragma once

#include <map>

#include "prover/search/prove.hpp"
#include "rewriter/specialise/specialiser.hpp"

namespace tiezip {

// Proves the theorems of one spec and its imports for every level. The theorems before one serve it as
// lemmas, once they are proved. All share one store, so that each is proved once for each element type at
// which it is used.
class TheoremProver {
 public:
  // The spec must outlive it.
  explicit TheoremProver(const Spec& spec);

  TermStore& store() { return store_; }
  Specialiser& specialiser() { return specialiser_; }
  // With its open element types as general as they can be.
  const Statement& statement(const ast::Claim& claim);

  // Throws Stopped if the budget runs out, on the claim or on a lemma that was still to be proved.
  const Attempt& attempt(const ast::Claim& claim, Budget& budget);

  // What a block under the claim may use, if it gives the names `cited`. Those are proved within `budget`,
  // and the other earlier theorems that bear on the claim as far as `spare` goes.
  std::vector<Theorem> lemmas_for(const ast::Claim& claim, const std::set<std::string>& cited, Budget& budget,
                                  Budget& spare);

  // Keeps a theorem from being tried as a lemma, because it is false or has had its time.
  void set_aside(const ast::Claim& claim) { set_aside_.insert(places_.at(&claim)); }

 private:
  struct Version {
    Statement statement;
    std::optional<Attempt> attempt;
  };
  struct Entry {
    const ast::Claim* claim;
    const Spec* home;
    std::vector<std::string> mentions;  // the list functions that it uses, directly or not
    std::map<std::optional<Type>, std::shared_ptr<Version>> versions;
  };

  using Candidates = std::vector<std::pair<std::size_t, Version*>>;

  Version& version(std::size_t place, std::optional<Type> element);
  const Attempt& attempt(std::size_t place, Version& version, Budget& budget);
  void index_up_to(std::size_t place);
  std::vector<std::size_t> related_to(std::size_t place, const std::set<std::string>& cited);
  Candidates candidates_for(std::size_t place, const Statement& statement, const std::set<std::string>& cited,
                            Budget& budget);
  bool proves_lemma(std::size_t place, Version& lemma, Budget& budget);
  std::vector<Theorem> proved_among(const Candidates& candidates, const Statement& statement, Budget& budget);

  TermStore store_;
  Specialiser specialiser_;
  std::vector<Entry> entries_;  // imported theorems first
  std::unordered_map<const ast::Claim*, std::size_t> places_;
  std::size_t indexed_ = 0;
  std::unordered_map<std::string, std::vector<std::size_t>> mentioners_;
  std::set<std::size_t> set_aside_;
};

}  // namespace tiezip
