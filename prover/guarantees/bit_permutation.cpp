#include "prover/guarantees/bit_permutation.hpp"

#include <bit>
#include <map>
#include <unordered_map>

#include "prover/guarantees/placement.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/base/nesting.hpp"
#include "rewriter/numbers/rational.hpp"
#include "rewriter/terms/level_match.hpp"

namespace tiezip {
namespace {

using Form = Placement::Form;
using Placements = std::vector<Placement>;

// Past these a result is Unknown. They keep scalars that differ in every call from making the work grow with
// the length.
constexpr std::size_t kLemmasOfOneFunctionAndLevel = 128;
constexpr std::size_t kLargestIntegerBits = 128;

// Proves, for each call that it meets, the lemma that arguments placed so give a result placed so. Each
// follows from the one clause that applies at those levels and from lemmas that were proved before it.
class Induction {
 public:
  // Empty if the levels do not fit the patterns.
  std::optional<Placement> enter(std::span<const Term> patterns, Term body, const std::vector<int>& levels,
                                 const Placements& arguments) {
    Frame frame;
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      if (patterns[i].type().is_list() &&
          !frame.levels.match(patterns[i].level(), Level::constant(levels[i])))
        return std::nullopt;
    }
    for (std::size_t i = 0; i < patterns.size(); ++i) bind(frame, patterns[i], arguments[i]);
    return place(frame, body);
  }

  Placement call(const Function& function, const std::vector<int>& levels, Placements arguments) {
    placement::Renaming renaming;
    for (Placement& argument : arguments) argument = renaming.apply(std::move(argument));
    Lemmas& lemmas = lemmas_[{&function, levels}];
    const auto known = std::ranges::find(lemmas.proved, arguments, &Lemma::arguments);
    if (known != lemmas.proved.end()) return renaming.undo(known->result);
    if (++lemmas.begun > kLemmasOfOneFunctionAndLevel * (function.is_scalar() ? limits::kLevel : 1))
      return {};
    for (const Clause& clause : function.clauses) {
      if (const std::optional<Placement> result = enter(clause.patterns, clause.body, levels, arguments)) {
        lemmas.proved.push_back({std::move(arguments), *result});
        return renaming.undo(*result);
      }
    }
    return {};
  }

 private:
  struct Frame {
    LevelMatch levels;
    std::unordered_map<Term, Placement> placed;

    int level_of(Term term) const { return term.type().is_list() ? levels(term.level()).offset : 0; }
  };
  struct Lemma {
    Placements arguments;
    Placement result;
  };
  struct Lemmas {
    std::vector<Lemma> proved;
    std::size_t begun = 0;
  };

  static void bind(Frame& frame, Term pattern, const Placement& value) {
    if (pattern.is(Kind::Single)) bind(frame, pattern[0], value);
    if (pattern.is(Kind::Join)) {
      for (const std::size_t side : {0, 1})
        bind(frame, pattern[side], placement::half(pattern.constructor(), side, value));
    }
    frame.placed[pattern] = value;
  }

  const Placement& place(Frame& frame, Term term) {
    if (const auto known = frame.placed.find(term); known != frame.placed.end()) return known->second;
    const Nesting nesting(depth_, limits::kNesting, "the induction");
    return frame.placed[term] = derive(frame, term);
  }

  Placement operand(Frame& frame, Term term, std::size_t index) {
    const Placement& placed = place(frame, term[index]);
    return term.is_lifted() && !term[index].type().is_list() ? placement::repeated(placed) : placed;
  }

  Placements operands(Frame& frame, Term term) {
    Placements all;
    for (std::size_t i = 0; i < term.operands().size(); ++i) all.push_back(operand(frame, term, i));
    return all;
  }

  Placement derive(Frame& frame, Term term) {
    const auto first = [&] { return operand(frame, term, 0); };
    switch (term.kind()) {
      case Kind::Constant: return {Form::Constant, term.value()};
      case Kind::Apply: return term.is(Op::If) ? choose(frame, term) : compute(term, operands(frame, term));
      case Kind::Call: {
        std::vector<int> levels;
        for (const Term each : term.operands()) levels.push_back(term.is_lifted() ? 0 : frame.level_of(each));
        return call(term.function(), levels, operands(frame, term));
      }
      case Kind::Tuple: return {.form = Form::Tuple, .parts = operands(frame, term)};
      case Kind::Field: return first().form == Form::Tuple ? first().parts[term.index()] : Placement();
      case Kind::Single: return placement::single(first());
      case Kind::Join: return placement::join(term.constructor(), first(), operand(frame, term, 1));
      case Kind::Half: return placement::half(term.constructor(), term.index(), first());
      case Kind::Fill: return placement::repeated(first());
      case Kind::Inv: return placement::inv(first());
      case Kind::First: return placement::end(0, first());
      case Kind::Last: return placement::end(1, first());
      case Kind::Len:
        return {Form::Constant, number(term.type(), shift_left(Integer(1), frame.level_of(term[0])))};
      default: return {};
    }
  }

  Placement choose(Frame& frame, Term choice) {
    const Placement condition = operand(frame, choice, 0);
    if (condition.form != Form::Constant) return {};
    return operand(frame, choice, condition.constant.as<bool>() ? 1 : 2);
  }

  // Only what conditions on lengths and counters need, and so nothing that can take long.
  static Placement compute(Term term, const Placements& operands) {
    std::vector<Type> types;
    std::vector<Value> values;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      types.push_back(term[i].type().element());
      if (operands[i].form != Form::Constant || !types[i].is_in({Base::Bool, Base::Int, kMachineIntegers}))
        return {};
      values.push_back(operands[i].constant);
      if (types[i] != Base::Int) continue;
      const bool is_exponent = term.is(Op::Power) && i == 1;
      if (values[i].as<Integer>().bit_length() > (is_exponent ? 8 : kLargestIntegerBits)) return {};
    }
    return {Form::Constant, apply(term.op(), types, values, term.type().element())};
  }

  std::map<std::pair<const Function*, std::vector<int>>, Lemmas> lemmas_;
  int depth_ = 0;
};

std::optional<BitPermutation> as_permutation(const Placement& list, int level) {
  if (list.form != Form::Moved || std::ssize(list.strides) != level) return std::nullopt;
  BitPermutation permutation;
  Placement::Address used = 0;
  for (const Placement::Address stride : list.strides) {
    if (!std::has_single_bit(stride) || (used & stride) != 0) return std::nullopt;
    used |= stride;
    if ((list.origin & stride) != 0) permutation.flips |= std::uint64_t{1} << permutation.source_bits.size();
    permutation.source_bits.push_back(std::countr_zero(stride));
  }
  return permutation;
}

// `run` is given levels and placements for the parameters: the list in order, and nothing of the scalars.
template <class Run>
std::optional<BitPermutation> examine(const std::vector<Type>& parameters, Type result, int level, Run run) {
  if (std::ranges::count_if(parameters, &Type::is_list) != 1 || !result.is_list()) return std::nullopt;
  Placements arguments(parameters.size());
  Placement& list = arguments[std::ranges::find_if(parameters, &Type::is_list) - parameters.begin()];
  list.form = Form::Moved;
  for (int bit = 0; bit < level; ++bit) list.strides.push_back(Placement::Address{1} << bit);
  std::vector<int> levels(parameters.size());
  std::ranges::transform(parameters, levels.begin(), [&](Type type) { return type.is_list() ? level : 0; });
  try {
    return as_permutation(run(levels, arguments), level);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<BitPermutation> bit_permutation_of(const Abstraction& function, int level) {
  std::vector<Type> parameters(function.parameters.size());
  std::ranges::transform(function.parameters, parameters.begin(), &Term::type);
  return examine(parameters, function.body.type(), level, [&](const auto& levels, const auto& arguments) {
    return Induction().enter(function.parameters, function.body, levels, arguments).value_or(Placement());
  });
}

std::optional<BitPermutation> bit_permutation_of(const Function& function, int level) {
  return examine(function.parameters, function.result, level, [&](const auto& levels, const auto& arguments) {
    return Induction().call(function, levels, arguments);
  });
}

}  // namespace tiezip
