#pragma once

#include <array>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "rewriter/values/value.hpp"

// What the writer and the reader of certificates share. docs/export.md describes the format.
namespace tiezip::certificate {

using Json = nlohmann::json;

inline constexpr std::string_view kFormat = "tiezip-certificate";
inline constexpr int kVersion = 1;

// Each in the order of its enumeration.
inline constexpr auto kKinds = std::to_array<std::string_view>(
    {"variable", "constant", "apply", "call", "tuple", "field", "single", "join", "half", "fill", "inv",
     "first", "last", "len", "iota", "roots", "twiddles"});
inline constexpr auto kConstructors = std::to_array<std::string_view>({"tie", "zip"});
inline constexpr auto kReasons =
    std::to_array<std::string_view>({"axiom", "definition", "fact", "arithmetic", "algebra", "evaluation"});
// In the order of Inference.
inline constexpr auto kInferences = std::to_array<std::string_view>(
    {"calculate", "congruence", "solver", "induction", "split", "cases", "have", "use", "cite", "decompose"});

std::string_view name_of(Op op);

// Throws Error, which starts with `subject`, if the text is not JSON or nests too deep.
Json parse_json(std::string_view text, const std::string& subject, const std::string& remedy);

// What nlohmann-json says, without the name of its exception.
std::string cause_of(const std::exception& fault);
// A message may quote the file, which must not reach a terminal as it is.
std::string printable(std::string message);

// An atom, exactly.
Json encode_atom(const Value& value, Type atom);
// Throws Rejected for anything that encode_atom() does not give.
Value decode_atom(const Json& json, Type atom);

}  // namespace tiezip::certificate
