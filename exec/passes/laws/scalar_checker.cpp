#include "exec/passes/laws/scalar_checker.hpp"

#include <random>

#include <fmt/core.h>

#include "prover/levels/normaliser.hpp"
#include "prover/smt/solver.hpp"
#include "prover/smt/validity.hpp"
#include "prover/smt/zero_one.hpp"
#include "rewriter/base/digest.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/files.hpp"

namespace tiezip {
namespace {

constexpr int kExamples = 24;
constexpr int kMostSplits = 6;
constexpr std::uint64_t kWork = 50000;
// After so many that Z3 did not prove, it is asked no more.
constexpr int kMostFailures = 4;

// Small numbers meet in comparisons, and large ones wrap around.
Value example(Type atom, bool is_small, std::mt19937_64& random) {
  if (atom == Base::Bool) return Value::of(random() % 2 == 0);
  const auto bits = static_cast<std::int64_t>(is_small || atom == Base::Int ? random() % 5 - 2 : random());
  return convert(Value::of(bits), Base::I64, atom);
}

// Whether machine integers are only compared and chosen. They then behave as the same numbers do in `int`,
// whose order Z3 finds far easier than bits.
bool only_orders(const std::vector<Term>& terms) {
  return std::ranges::all_of(terms, [](Term term) {
    if (!term.type().is_in({Base::Bool, kIntegers})) return false;
    if (!term.is(Kind::Apply)) return true;
    return term.is(Op::If) || is_comparator(term) || (term.type() == Base::Bool && !term.is(Op::Convert));
  });
}

Term with_exact_integers(TermStore& store, Term whole) {
  return transform(store, whole, [&](Term term) {
    if (!term.type().is_in(kMachineIntegers) || term.is(Kind::Apply)) return Term();
    if (term.is(Kind::Constant))
      return store.constant(convert(term.value(), term.type(), Base::Int), Base::Int);
    return store.variable(term.name() + ":" + term.type().to_string(), Base::Int);
  });
}

// Says all that the answer depends on.
std::string question_text(Term a, Term b) {
  std::string text = fmt::format("equation 1 {} {}\n", solver_version(), kScalarEffort);
  std::unordered_map<Term, std::size_t> places;
  for (const Term term : subterms(std::array{a, b})) {
    places.emplace(term, places.size());
    text += term.type().to_string() + " ";
    if (term.is(Kind::Constant)) text += "constant " + to_source(term.value(), term.type());
    if (term.is(Kind::Apply)) text += fmt::format("apply {}", describe(term.op()).name);
    for (const Term operand : term.operands()) text += fmt::format(" {}", places.at(operand));
    text += "\n";
  }
  return text + fmt::format("{} = {}\n", places.at(a), places.at(b));
}

}  // namespace

bool ScalarChecker::are_equal(const std::vector<Term>& a, const std::vector<Term>& b) {
  return std::ranges::equal(a, b, [&](Term left, Term right) { return are_equal(left, right); });
}

bool ScalarChecker::are_equal(Term a, Term b) {
  if (a == b || a.type() != b.type()) return a == b;
  const auto [answer, is_new] = answers_.try_emplace({a, b}, false);
  try {
    if (is_new) answer->second = pass_examples(a, b) && prove(a, b, kMostSplits);
  } catch (const Stopped&) {
    return false;
  } catch (const Error&) {  // an exact number passed its limit
    return false;
  }
  return answer->second;
}

bool ScalarChecker::pass_examples(Term a, Term b) {
  Budget budget = Budget().limited_to(kWork);
  Evaluator evaluator(store_, budget);
  const std::vector<Term> terms = subterms(std::array{a, b});
  std::mt19937_64 random(terms.size());
  for (int turn = 0; turn < kExamples; ++turn) {
    Assignment values;
    for (const Term term : terms) {
      if (term.is(Kind::Variable)) values[term] = example(term.type(), turn % 3 != 2, random);
    }
    if (!same(evaluator.evaluate(a, values), evaluator.evaluate(b, values), a.type())) return false;
  }
  return true;
}

bool ScalarChecker::prove(Term a, Term b, int splits) {
  if (have_one_normal_form(a, b)) return true;
  const std::vector<Term> terms = subterms(std::array{a, b});
  if (only_orders(terms)) return ask_solver(with_exact_integers(store_, a), with_exact_integers(store_, b));
  const auto flag = std::ranges::find_if(
      terms, [](Term term) { return term.is(Kind::Variable) && term.type() == Base::Bool; });
  if (flag == terms.end() || splits == 0) return ask_solver(a, b);
  return std::ranges::all_of(std::array{false, true}, [&](bool value) {
    const Substitution chosen{{*flag, store_.boolean(value)}};
    return prove(substitute(store_, a, chosen), substitute(store_, b, chosen), splits - 1);
  });
}

bool ScalarChecker::have_one_normal_form(Term a, Term b) {
  Budget budget = Budget().limited_to(kWork);
  const AssumedLaws none;
  ScalarNormaliser normal(store_, none, {.expands_products = true, .flattens_orders = true}, budget);
  return normal(a) == normal(b);
}

// An entry is the whole question and then the answer, so a damaged one is never taken for a proof.
bool ScalarChecker::ask_solver(Term a, Term b) {
  if (failed_questions_ >= kMostFailures) return false;
  const std::string question = question_text(a, b);
  const auto entry_for = [&](bool is_proved) { return question + (is_proved ? "proved\n" : "open\n"); };
  const std::optional<std::filesystem::path> folder = cache_folder("laws");
  const std::filesystem::path path = folder.value_or("") / digest(question);
  std::string entry;
  try {
    if (folder) entry = read_file(path, entry_for(true).size());
  } catch (const Error&) {
    entry.clear();
  }
  if (entry != entry_for(true) && entry != entry_for(false)) {
    Budget budget;
    entry = entry_for(is_valid(store_, {.left = a, .right = b}, {}, budget));
    try {
      if (folder) write_file(path, entry);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the answer holds though it is not kept
    }
  }
  failed_questions_ += entry == entry_for(true) ? 0 : 1;
  return entry == entry_for(true);
}

}  // namespace tiezip
