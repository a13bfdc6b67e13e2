#include "prover/export/certificate/format.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "prover/kernel/kernel.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip::certificate {
namespace {

constexpr std::size_t kMostSummands = 4096;

// nlohmann-json has no limit of its own, and copies and compares values by recursion.
bool nests_too_deep(std::string_view text) {
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size() && depth <= limits::kNesting; ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') is_quoted = !is_quoted;
    if (!is_quoted && (c == '[' || c == '{')) ++depth;
    if (!is_quoted && (c == ']' || c == '}')) --depth;
  }
  return depth > limits::kNesting;
}

Integer integer_from(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative) text.remove_prefix(1);
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos)
    throw Rejected("a number is misspelt");
  return is_negative ? -Integer::from_digits(text) : Integer::from_digits(text);
}

Rational fraction_from(const Json& json) {
  const std::string_view text = json.get_ref<const std::string&>();
  const std::size_t slash = text.find('/');
  return {integer_from(text.substr(0, slash)),
          slash == std::string_view::npos ? 1 : integer_from(text.substr(slash + 1))};
}

// A float is the bits of its real part, and of its imaginary part if it has one.
std::size_t parts_of(Type atom) { return atom.is_in(kComplexFloats) ? 2 : 1; }
std::size_t part_bytes(Type atom) { return storage_bytes(atom) / parts_of(atom); }

Value decode(const Json& json, Type atom) {
  if (atom == Base::Bool) return Value::of(json.get<bool>());
  if (atom.is_in(kFloats)) {
    Value value = Value::zero(atom);
    for (std::size_t i = 0; i < parts_of(atom); ++i) {
      const std::uint64_t bits = fraction_from(json.at(i)).numerator().low_bits();
      std::memcpy(static_cast<char*>(value.data()) + i * part_bytes(atom), &bits, part_bytes(atom));
    }
    return value;
  }
  if (atom != Base::Complex) return convert(Value::of(fraction_from(json)), Base::Rat, atom);
  if (json.size() > kMostSummands) throw Rejected("a complex number has too many summands");
  Cyclotomic sum;
  for (const Json& summand : json) {
    const Cyclotomic root = Cyclotomic::root(63, fraction_from(summand.at(1)).numerator().low_bits() / 2);
    sum = sum + Cyclotomic(fraction_from(summand.at(0))) * root;
  }
  return Value::of(sum);
}

}  // namespace

std::string_view name_of(Op op) {
  return op == Op::Negate ? "negate" : op == Op::Convert ? "convert" : describe(op).name;
}

Json parse_json(std::string_view text, const std::string& subject, const std::string& remedy) {
  if (nests_too_deep(text))
    throw Error(fmt::format("{} nests deeper than the limit of {}", subject, limits::kNesting), remedy);
  try {
    return Json::parse(text);
  } catch (const Json::exception& fault) {
    throw Error(subject + " is not JSON: " + printable(cause_of(fault)), remedy);
  }
}

std::string cause_of(const std::exception& fault) {
  const std::string message = fault.what();
  return message.substr(message.find("] ") + 2);
}

std::string printable(std::string message) {
  constexpr std::size_t kLongestMessage = 2000;
  message.resize(std::min(message.size(), kLongestMessage));
  std::ranges::replace_if(message, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return message;
}

Json encode_atom(const Value& value, Type atom) {
  if (atom == Base::Bool) return value.as<bool>();
  Json parts = Json::array();
  if (atom == Base::Complex) {
    const auto number = value.as<Cyclotomic>();
    for (const auto& [angle, coefficient] : number.summands())
      parts.push_back(Json::array({coefficient.to_string(), std::to_string(angle)}));
  } else if (atom.is_in(kFloats)) {
    for (std::size_t i = 0; i < parts_of(atom); ++i) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, static_cast<const char*>(value.data()) + i * part_bytes(atom), part_bytes(atom));
      parts.push_back(std::to_string(bits));
    }
  } else {
    return to_source(value, atom);
  }
  return parts;
}

Value decode_atom(const Json& json, Type atom) {
  if (!atom.is_in({Base::Bool, kNumbers})) throw Rejected("a constant is neither a bool nor a number");
  Value value = decode(json, atom);
  if (encode_atom(value, atom) != json) throw Rejected("a constant is not in its one form");
  return value;
}

}  // namespace tiezip::certificate
