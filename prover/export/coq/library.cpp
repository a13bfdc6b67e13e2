#include "prover/export/coq/library.hpp"

#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "prover/kernel/polynomial.hpp"

namespace tiezip::coq {
namespace {

using boost::replace_all_copy;

constexpr const char* kPowerlists =
#include "prover/export/coq/library/powerlists.v.inc"
    ;
constexpr const char* kMap =
#include "prover/export/coq/library/map.v.inc"
    ;
constexpr const char* kElements =
#include "prover/export/coq/library/elements.v.inc"
    ;
constexpr const char* kEquality =
#include "prover/export/coq/library/equality.v.inc"
    ;
constexpr const char* kRing =
#include "prover/export/coq/library/ring.v.inc"
    ;
constexpr const char* kWrapping =
#include "prover/export/coq/library/wrapping.v.inc"
    ;
constexpr const char* kField =
#include "prover/export/coq/library/field.v.inc"
    ;
constexpr const char* kRoots =
#include "prover/export/coq/library/roots.v.inc"
    ;

// `pattern` once for each operand, with its number in place of #.
std::string each(std::size_t arity, const std::string& pattern) {
  std::vector<std::string> parts;
  for (std::size_t i = 1; i <= arity; ++i) parts.push_back(replace_all_copy(pattern, "#", std::to_string(i)));
  return fmt::to_string(fmt::join(parts, " "));
}

std::string map_library(std::size_t arity) {
  std::string text = replace_all_copy(std::string(kMap), "$K", std::to_string(arity));
  for (const auto& [key, pattern] :
       std::initializer_list<std::pair<const char*, const char*>>{{"$TYPES", "A#"},
                                                                  {"$ARROWS", "A# ->"},
                                                                  {"$LISTS", "pl A# n ->"},
                                                                  {"$FRONTS", "(front p#)"},
                                                                  {"$BACKS", "(back p#)"},
                                                                  {"$ZIPS", "(zip p# q#)"},
                                                                  {"$GETS", "(get i p#)"},
                                                                  {"$ELEMENTS", "get i p# = q# ->"},
                                                                  {"$P", "p#"},
                                                                  {"$Q", "q#"}}) {
    boost::replace_all(text, key, each(arity, pattern));
  }
  return text;
}

Integer characteristic_of(Type atom) {
  return atom.is_in(kMachineIntegers) ? shift_left(Integer(1), atom.width()) : Integer(atom.modulus());
}

}  // namespace

std::string common_library(std::size_t arity) {
  std::string text = kPowerlists;
  std::string cases;
  for (std::size_t k = 1; k <= arity; ++k) {
    text += map_library(k);
    cases += fmt::format("  | map{0} ?f {1} => {2} constr:(at_map{0} f {3})\n", k, each(k, "?p#"),
                         each(k, "let a# := element i p# in"), each(k, "a#"));
  }
  return text + replace_all_copy(std::string(kElements), "$CASES", cases);
}

std::string type_library(Type atom, const std::string& name, bool with_equality, bool with_roots) {
  const bool is_ring = atom.is_in(kRings);
  const bool is_field = is_ring && atom.is_in(kFields);
  std::string text = "Variable $T : Type.\n";
  if (with_equality || is_field) text += kEquality;
  if (is_ring) text = text + kRing + (is_field ? kField : kWrapping);
  if (with_roots) text += kRoots;
  boost::replace_all(text, "$CHARACTERISTIC", characteristic_of(atom).to_string());
  return replace_all_copy(text, "$T", name);
}

std::set<std::string> library_names() {
  std::set<std::string> names;
  std::istringstream words(std::string(kPowerlists) + kElements);
  for (std::string word; words >> word;) {
    if ((word == "Definition" || word == "Fixpoint" || word == "Lemma") && words >> word) names.insert(word);
  }
  return names;
}

}  // namespace tiezip::coq
