#pragma once

#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/templates/opener.hpp"

namespace tiezip {

// Passes over the definitions that cannot be a family, and so have no claims of their own. Those that go
// through one sieve share the work on what they call.
class FamilySieve {
 public:
  explicit FamilySieve(const Spec& spec) : specialiser_(spec, store_, Purpose::Proving) {}

  bool may_be_family(const ast::Definition& definition);

 private:
  TermStore store_;
  Specialiser specialiser_;
  Opener opener_{store_};
};

}  // namespace tiezip
