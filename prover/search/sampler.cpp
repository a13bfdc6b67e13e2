#include "prover/search/sampler.hpp"

#include "prover/kernel/binding.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::search {
namespace {

constexpr std::uint64_t kWorkForOneValue = 60000;
constexpr std::uint64_t kLongestList = 256;
constexpr std::size_t kMostChoices = 4;

// The special worlds give hypotheses such as `p >= 0` and `sorted p` a chance.
enum class Style { Any, Positive, Rising, Tiny };
struct World {
  std::array<int, 3> levels;
  Style style = Style::Any;
};
constexpr std::array<World, Sampler::kWorlds> kWorldTable{{{{2, 1, 1}},
                                                           {{1, 2, 0}},
                                                           {{0, 0, 1}},
                                                           {{3, 0, 2}},
                                                           {{1, 1, 1}, Style::Positive},
                                                           {{2, 2, 0}, Style::Rising},
                                                           {{1, 0, 0}, Style::Rising},
                                                           {{0, 1, 0}, Style::Positive},
                                                           {{0, 0, 0}, Style::Tiny},
                                                           {{1, 1, 0}, Style::Tiny},
                                                           {{0, 2, 0}},
                                                           {{1, 0, 1}},
                                                           {{0, 0, 0}},
                                                           {{2, 0, 0}, Style::Tiny}}};

std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  constexpr std::uint64_t kMultiplier = 0x9E3779B97F4A7C15;
  std::uint64_t hash = (a * kMultiplier + b + 1) * kMultiplier;
  hash = (hash ^ hash >> 31) * kMultiplier;
  return hash ^ hash >> 29;
}

// Labels stand for the maps x -> a * x + b modulo kPrime, and 0 for the identity.
constexpr std::int64_t kPrime = 251;
std::int64_t composed(std::int64_t f, std::int64_t g) {
  const auto slope = [](std::int64_t map) { return map / kPrime + 1; };
  return (slope(f) * slope(g) + kPrime - 1) % kPrime * kPrime + (f % kPrime * slope(g) + g) % kPrime;
}

Value scalar_from(Type type, std::uint64_t hash, Style style, bool is_natural, std::size_t index = 0) {
  if (type.is_tuple()) {
    std::vector<Value> parts;
    for (const Type part : type.parts())
      parts.push_back(scalar_from(part, mix(hash, parts.size()), style, is_natural, index));
    return Value::of_items(std::move(parts));
  }
  if (type == Base::Bool) return Value::of(style == Style::Rising ? index > 0 : hash % 2 == 1);
  if (style == Style::Tiny) return number(type, hash % 2);
  if (style == Style::Rising) return number(type, 5 * index + hash % 6);
  if (is_natural || type.base() == Base::Abstract) return number(type, hash % (kPrime * (kPrime - 1)));
  return number(type, static_cast<int>(hash % 41) + (style == Style::Positive ? 1 : -20));
}

// From the one that obeys the fewest laws to those that obey more.
std::vector<Evaluator::Interpretation> meanings_for(const Function& function, bool is_natural) {
  const Type type = function.result;
  std::vector<Evaluator::Interpretation> meanings{[&function, is_natural](std::span<const Value> arguments) {
    std::uint64_t hash = std::hash<std::string>()(function.name);
    for (const Value& argument : arguments) hash = mix(hash, argument.hash());
    return scalar_from(function.result, hash, Style::Any, is_natural);
  }};
  const auto is_whole = [](Type atom) { return atom.is_in({Base::Int, Base::Abstract}); };
  if (!is_whole(type) || !std::ranges::all_of(function.parameters, is_whole) || function.parameters.empty())
    return meanings;
  const auto add = [&](auto operation) {
    meanings.emplace_back([operation](std::span<const Value> arguments) {
      return Value::of(Integer(operation(arguments.front().as<Integer>(), arguments.back().as<Integer>())));
    });
  };
  const auto label = [](const Integer& x) {
    return static_cast<std::int64_t>(x.low_bits() % (kPrime * kPrime));
  };
  add([=](const Integer& x, const Integer& y) { return composed(label(x), label(y)); });
  add(std::plus());
  add(std::multiplies());
  add(std::bit_or());
  add(std::bit_xor());
  add([](const Integer& x, const Integer& /*y*/) { return x; });
  return meanings;
}

}  // namespace

Sampler::Sampler(TermStore& store, std::span<const Term> terms, std::span<const Rule> laws, Budget& budget)
    : budget_(budget), evaluator_(store, evaluation_), is_natural_(!laws.empty()) {
  std::vector<const Function*> opaque = functions_of(terms);
  std::erase_if(opaque, [](const Function* function) { return !function->is_opaque; });
  FreeNames fixed;
  for (const Rule& law : laws) fixed.add(law);
  const std::vector<Term> constants(fixed.variables.begin(), fixed.variables.end());
  for (const Function* function : opaque)
    evaluator_.interpret(*function, meanings_for(*function, is_natural_).front());
  opaque.resize(std::min(opaque.size(), kMostChoices));
  has_model_ = laws.empty() || (constants.size() <= kMostChoices && find_model(opaque, constants, laws));
}

bool Sampler::find_model(std::span<const Function* const> functions, std::span<const Term> constants,
                         std::span<const Rule> laws) {
  if (!functions.empty()) {
    return std::ranges::any_of(meanings_for(*functions.front(), is_natural_), [&](const auto& meaning) {
      evaluator_.interpret(*functions.front(), meaning);
      return find_model(functions.subspan(1), constants, laws);
    });
  }
  if (!constants.empty()) {
    const Term constant = constants.front();
    constants_.erase(constant);
    if (find_model({}, constants.subspan(1), laws)) return true;
    return constant.type().is_in({kNumbers, Base::Abstract}) &&
           std::ranges::any_of(std::array{0, 1}, [&](int value) {
             constants_[constant] = number(constant.type(), value);
             return find_model({}, constants.subspan(1), laws);
           });
  }
  values_.clear();
  return std::ranges::none_of(laws, [&](const Rule& law) { return test(law) == Verdict::Fails; });
}

std::optional<Value> Sampler::sample(Term variable, std::size_t world) {
  if (const auto fixed = constants_.find(variable); fixed != constants_.end()) return fixed->second;
  const auto& [levels, style] = kWorldTable[world];
  const std::uint64_t seed = mix(std::hash<std::string>()(variable.name()), world);
  const Type type = variable.type();
  if (type.is_scalar()) return scalar_from(type, seed, style, is_natural_, seed % 3);
  const int level =
      type.level().offset + (type.level().is_constant() ? 0 : levels[type.level().variable % levels.size()]);
  if (!type.is_list() || level > std::countr_zero(kLongestList)) return std::nullopt;
  std::vector<Value> items;
  for (std::size_t i = 0; i < std::size_t{1} << level; ++i)
    items.push_back(scalar_from(type.element(), mix(seed, i), style, is_natural_, i));
  return Value::of_items(std::move(items));
}

std::optional<Value> Sampler::evaluate(Term term, const Assignment& assignment) {
  evaluation_ = budget_.limited_to(kWorkForOneValue);
  std::optional<Value> result;
  try {
    result = evaluator_.evaluate(term, assignment);
  } catch (const Stopped& stopped) {
    if (stopped.reason() != StopReason::Work) throw;
  } catch (const Error&) {
    result.reset();
  }
  budget_.spend(2 + evaluation_.spent() / 4);
  return result;
}

const std::optional<Value>& Sampler::value(Term term, std::size_t world) {
  const auto [entry, is_new] = values_.try_emplace({term, world});
  if (!is_new) return entry->second;
  if (term.is(Kind::Variable)) return entry->second = sample(term, world);
  Assignment assignment;
  for (const Term variable : variables_of(term)) {
    const std::optional<Value>& known = value(variable, world);
    if (!known) return entry->second;
    assignment[variable] = *known;
  }
  return entry->second = evaluate(term, assignment);
}

std::optional<bool> Sampler::is_true(const Rule& rule, std::size_t world) {
  for (const Rule& premise : rule.premises) {
    // One value says nothing of a premise about all.
    if (premise.is_quantified() || !is_true(premise, world).value_or(false)) return std::nullopt;
  }
  const std::optional<Value>& left = value(rule.left, world);
  const std::optional<Value>& right = value(rule.right, world);
  return left && right ? std::optional(same(*left, *right, rule.left.type())) : std::nullopt;
}

Sampler::Verdict Sampler::test(const Rule& rule) {
  Verdict verdict = Verdict::Untested;
  for (std::size_t world = 0; world < kWorlds; ++world) {
    const std::optional<bool> outcome = is_true(rule, world);
    if (outcome && !*outcome) return Verdict::Fails;
    if (outcome) verdict = Verdict::Holds;
  }
  return verdict;
}

}  // namespace tiezip::search
