#include "prover/export/coq/names.hpp"

#include <regex>
#include <sstream>

#include <fmt/format.h>

#include "prover/export/coq/library.hpp"
#include "prover/export/plain_name.hpp"

namespace tiezip::coq {
namespace {

// Keywords, what the generated text takes from Coq's own library, and words that a reader searches a proof
// for.
constexpr const char* kReserved =
    "_ as at by cofix else end exists exists2 fix for forall fun if IF If in lazymatch let match mod "
    "multimatch "
    "return struct then using where with Prop SProp Set Type Axiom CoFixpoint Definition Fixpoint Hypothesis "
    "Lemma Parameter Theorem Variable Eval Inline Admitted admit dependent until eqn constr uconstr ltac "
    "beta "
    "zeta delta type of value S O Z nat unit tt true false fst snd negb andb orb xorb eq eq_refl f_equal "
    "proj1 "
    "proj2 Powerlists Claims";

bool is_reserved(const std::string& name) {
  static const std::set<std::string> words = [] {
    std::set<std::string> all = library_names();
    std::istringstream listed(kReserved);
    for (std::string word; listed >> word;) all.insert(word);
    return all;
  }();
  static const std::regex per_type(
      R"((bool|int|rat|complex|mod\d+|[iufc](8|16|32|64|128)|A\d*|(at_|get_)?[mM]ap\d+)(_.*)?)");
  return words.contains(name) || std::regex_match(name, per_type);
}

}  // namespace

std::string Names::fresh(const std::string& wish) {
  std::string stem = plain_name(wish);
  if (is_reserved(stem)) stem += '\'';
  std::string name = stem;
  while (!taken_.insert(name).second) name = fmt::format("{}'{}", stem, ++uses_[stem] + 1);
  return name;
}

const std::string& Names::of(const std::string& role, const std::string& wish) {
  std::string& name = known_[{role, wish}];
  if (name.empty()) name = fresh(wish);
  return name;
}

std::string comment(const std::string& text) {
  std::string safe;
  for (const char c : text) {
    if (!safe.empty() && ((c == '*' && safe.back() == '(') || (c == ')' && safe.back() == '*'))) safe += ' ';
    safe += c == '"' ? '\'' : static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return "(* " + safe + " *)";
}

}  // namespace tiezip::coq
