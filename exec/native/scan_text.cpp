#include "exec/native/scan_text.hpp"

#include <fmt/core.h>

#include "exec/native/formula_text.hpp"
#include "exec/native/program.hpp"
#include "exec/passes/laws/law.hpp"
#include "exec/plan/formula.hpp"

namespace tiezip::native {
namespace {

using Names = RunningTotal::Names;

// Each lane takes in its neighbour, then the two before those, and so on, from this vector and the last,
// until it holds the total of as many elements as there are lanes. That is combined with the same lane of the
// last result, so no shuffle is in the chain from one turn to the next.
class RegroupedTotal : public RunningTotal {
 public:
  RegroupedTotal(KernelText& text, const Loop::Running& running, const std::string& prefix,
                 const Names& carry)
      : RunningTotal(text, *running.combine, prefix),
        is_bare_(carry.empty()       ? "true"
                 : running.is_seeded ? "false"
                                     : "block == 0"),
        is_costly_(is_costly(running)) {
    for (int distance = 1; distance < text.lanes(); distance *= 2)
      variables_.push_back(declare(fmt::format("last{}", distance), zeros()));
    variables_.push_back(declare(kState, carry.empty() ? zeros() : widened(carry)));
  }

  std::vector<Names> advance(std::vector<Names> vectors) override {
    std::vector<Names> last = variables_;
    for (Names& vector : vectors) vector = widened(vector);
    if (is_costly_) {
      vectors = by_pairs(last, vectors);
    } else {
      for (Names& vector : vectors) vector = next(last, vector, &vector == vectors.data());
    }
    for (std::size_t round = 0; round < last.size(); ++round) assign(variables_[round], last[round]);
    return vectors;
  }

 private:
  // Ladner and Fischer's scheme, down to one vector: the totals of pairs are scanned, and give the odd
  // places.
  std::vector<Names> by_pairs(std::vector<Names>& last, std::vector<Names> vectors) {
    if (vectors.size() == 1) return {next(last, vectors[0], true)};
    const int lanes = text().lanes();
    std::vector<Names> evens;
    std::vector<Names> pairs;
    for (std::size_t i = 0; i < vectors.size(); i += 2) {
      evens.push_back(picked(vectors[i], vectors[i + 1], [](int lane) { return 2 * lane; }));
      pairs.push_back(
          combined(evens.back(), picked(vectors[i], vectors[i + 1], [](int lane) { return 2 * lane + 1; })));
    }
    pairs = by_pairs(last, pairs);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto middle = pairs[i].begin() + std::ssize(atoms());
      const Names odd(pairs[i].begin(), middle);
      const Names before(middle, pairs[i].end());
      Names even = combined(before, evens[i]);
      if (i == 0)
        even = unless_first(
            even, picked(evens[0], even, [&](int lane) { return lane == 0 ? 0 : lanes + lane; }), is_bare_);
      for (const int half : {0, 1}) {
        vectors[2 * i + half] = picked(followed_by(even, before), followed_by(odd, even), [&](int lane) {
          return (half * lanes + lane) / 2 + lane % 2 * lanes;
        });
      }
    }
    return vectors;
  }

  // `last` has what the last vector was before each round, and then its result.
  Names next(std::vector<Names>& last, Names values, bool starts_turn) {
    const int lanes = text().lanes();
    const auto earlier = [&](Names& before, const Names& now, int distance) {
      return picked(std::exchange(before, now), now, [&](int lane) { return lanes + lane - distance; });
    };
    for (int round = 0, distance = 1; distance < lanes; ++round, distance *= 2) {
      const Names own = values;
      values = combined(earlier(last[round], own, distance), own);
      if (starts_turn)
        values = unless_first(
            values, picked(own, values, [&](int lane) { return lane < distance ? lane : lanes + lane; }),
            "true");
    }
    Names state = combined(last.back(), values);
    if (starts_turn) state = unless_first(state, values, is_bare_);
    return followed_by(state, earlier(last.back(), state, 1));
  }

  // `usual`, but `first` in the first turn of a run, if the condition holds.
  Names unless_first(Names usual, const Names& first, std::string_view condition) {
    for (std::size_t atom = 0; atom < usual.size(); ++atom) {
      usual[atom] = text().value(fmt::format("__builtin_expect({} == 0 && {}, 0) ? {} : {}",
                                             KernelText::kTurn, condition, first[atom], usual[atom]));
    }
    return usual;
  }

  std::string_view is_bare_;  // the condition that no state comes before the run
  bool is_costly_;
  std::vector<Names> variables_;
};

}  // namespace

RunningTotal::RunningTotal(KernelText& text, const Formula& combine, std::string prefix)
    : text_(text), combine_(combine), atoms_(output_types(combine)), prefix_(std::move(prefix)) {}

Names RunningTotal::variables(std::string_view name, std::string_view suffix) const {
  Names names;
  while (names.size() < atoms_.size())
    names.push_back(fmt::format("{}_{}_{}{}", prefix_, name, names.size(), suffix));
  return names;
}

Names RunningTotal::declare(std::string_view name, const Names& values) {
  Names names = variables(name);
  for (std::size_t atom = 0; atom < names.size(); ++atom)
    text_.statement(fmt::format("[[maybe_unused]] auto {} = {}", names[atom], values[atom]));
  return names;
}

// One of the values may be another of the variables.
void RunningTotal::assign(const Names& variables, const Names& values) {
  std::string copies;
  std::string assignments;
  for (std::size_t atom = 0; atom < values.size(); ++atom) {
    copies += fmt::format("const auto next{} = {}; ", atom, values[atom]);
    assignments += fmt::format("{} = next{}; ", variables[atom], atom);
  }
  text_.statement("{ " + copies + assignments + "}");
}

Names RunningTotal::zeros() {
  Names names;
  for (const Type atom : atoms_) names.push_back(class_of(atom) + "::V{}");
  return widened(names);
}

// A bool of the state is a mask as wide as its widest atom, so that no step has to resize it.
Names RunningTotal::widened(Names state) {
  long bytes = 1;
  for (const Type atom : atoms_) bytes = std::max(bytes, std::min(atom_bytes(atom), 8L));
  for (std::size_t atom = 0; atom < state.size(); ++atom) {
    if (atoms_[atom] == Base::Bool)
      state[atom] = text_.value(fmt::format("resize<i{}>({})", 8 * bytes, state[atom]));
  }
  return state;
}

Names RunningTotal::combined(const Names& a, const Names& b) {
  return widened(write_formula(text_, combine_, followed_by(a, b), {{0}}, {.leaves_masks_wide = true}));
}

Names RunningTotal::picked(const Names& a, const Names& b, const std::function<int(int)>& source) {
  std::vector<int> sources(text_.lanes());
  for (int lane = 0; lane < text_.lanes(); ++lane) sources[lane] = source(lane);
  Names names(a.size());
  for (std::size_t atom = 0; atom < a.size(); ++atom) names[atom] = text_.shuffle(a[atom], b[atom], sources);
  return names;
}

// One vector for all of them, in which each lane is the total of as many neighbours, as a tree.
Names RunningTotal::gathered(std::span<const Names> vectors) {
  if (vectors.size() == 1) return widened(vectors[0]);
  const Names a = gathered(vectors.first(vectors.size() / 2));
  const Names b = gathered(vectors.last(vectors.size() / 2));
  const Names evens = picked(a, b, [](int lane) { return 2 * lane; });
  return combined(evens, picked(a, b, [](int lane) { return 2 * lane + 1; }));
}

std::string RunningTotal::total(std::size_t atom) const {
  const std::string state = variables(kState)[atom];
  return atoms_[atom] == Base::Bool ? fmt::format("Bools::narrow({})", state) : state;
}

std::unique_ptr<RunningTotal> regrouped_total(KernelText& text, const Loop::Running& running,
                                              const std::string& prefix, const Names& carry) {
  return std::make_unique<RegroupedTotal>(text, running, prefix, carry);
}

}  // namespace tiezip::native
