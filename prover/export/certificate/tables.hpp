#pragma once

#include <map>
#include <set>

#include "prover/export/certificate/format.hpp"
#include "rewriter/terms/term_store.hpp"

// Reading a certificate. All of it throws Rejected, IllTyped or a JSON exception for what is malformed, and
// Error past a limit.
namespace tiezip::certificate {

// A whole number from 0 up to, but not including, `bound`.
std::size_t number_below(const Json& json, std::size_t bound);
// Its place among `words`.
std::size_t word_among(const Json& json, std::span<const std::string_view> words);
const std::vector<Json>& items_of(const Json& json);
int level_variable_from(const Json& json);
Level level_from(const Json& json);

// The names that are shown for those in the file. No two things share one, none is built in, and one that
// could pass for another has a number of its own.
class ShownNames {
 public:
  std::string fresh(const std::string& name);
  // The same each time. The kernel renames a variable by adding primes, so those are kept.
  std::string variable(const std::string& name);

 private:
  std::string numbered(const std::string& plain);

  std::set<std::string> taken_;
  std::set<std::string> stems_;  // those names without their primes
  std::set<std::string> variable_stems_;
  std::map<std::string, std::string> variables_;
  std::size_t count_ = 0;
};

// The types, functions and terms, made anew in a store. An entry may refer only to those before it, but for
// the clauses of functions.
class Tables {
 public:
  Tables(TermStore& store, const Json& certificate);

  ShownNames names;

  Term term(const Json& place) const;
  std::vector<Term> terms(const Json& places) const;

 private:
  Type type(const Json& place) const;
  Type read_type(const Json& entry);
  Function read_signature(const Json& entry);
  Term read_term(const Json& entry);
  void read_clauses(const Json& entry, Function& function);
  // Refuses a type that is too large, or whose levels are.
  std::size_t size_of(Type type);

  TermStore& store_;
  ShownNames type_names_;
  std::vector<Type> types_;
  std::vector<Function*> functions_;
  std::vector<Term> terms_;
  std::map<Type, std::size_t> sizes_;
};

}  // namespace tiezip::certificate
